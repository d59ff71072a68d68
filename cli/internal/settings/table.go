package settings

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/tomlfile"
)

const prefix = "GAIT_"

// Setting is one field of [Settings], under each of its names.
type Setting struct {
	// Key is its path in a file, such as limits.rooms.
	Key string
	// Flag has no dashes before it. A secret has none, as any user of a machine can read a command line.
	Flag     string
	Variable string

	tag   reflect.StructTag
	index []int
}

// all is every setting but those of named rooms, which only a file has.
var all = list(reflect.TypeFor[Settings](), "", nil)

func list(t reflect.Type, path string, index []int) (settings []Setting) {
	for _, f := range tomlfile.Fields(t) {
		s := Setting{Key: tomlfile.Join(path, f.Key), tag: f.Tag, index: slices.Concat(index, f.Index)}
		switch {
		case f.Type.Kind() == reflect.Struct && f.Type != reflect.TypeFor[geom.Vec3]():
			settings = append(settings, list(f.Type, s.Key, s.index)...)
		case f.Tag.Get("help") != "":
			s.Variable = prefix + strings.ToUpper(strings.ReplaceAll(s.Key, ".", "_"))
			if !s.isSecret() {
				s.Flag = cmp.Or(f.Tag.Get("flag"), strings.NewReplacer(".", "-", "_", "-").Replace(s.Key))
			}
			settings = append(settings, s)
		}
	}
	return settings
}

func (s Setting) isSecret() bool { return s.tag.Get("secret") != "" }

// in returns the setting's field of the struct that v points to.
func (s Setting) in(v any) reflect.Value { return reflect.ValueOf(v).Elem().FieldByIndex(s.index) }

// split returns the table that the setting is in, and its key there.
func (s Setting) split() (table, key string) {
	dot := strings.LastIndexByte(s.Key, '.')
	return s.Key[:max(dot, 0)], s.Key[dot+1:]
}

// parse sets a field from a variable's or a flag's text. Commas separate the items of a list, and the pairs of a table.
func parse(texts []string, to reflect.Value, key string) error {
	var items []string
	for item := range strings.SplitSeq(strings.Join(texts, ","), ",") {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	switch to.Kind() {
	case reflect.Slice:
		to.Set(reflect.ValueOf(items))
	case reflect.Struct:
		if len(items) != to.NumField() {
			return tomlfile.BadKey(key, "is %q, but takes three numbers such as 0,-20,0", strings.Join(items, ","))
		}
		for i, item := range items {
			if err := tomlfile.Set(scalar(item, to.Field(i)), to.Field(i), key); err != nil {
				return err
			}
		}
	case reflect.Map:
		for _, item := range items {
			name, value, ok := strings.Cut(item, "=")
			if !ok {
				return tomlfile.BadKey(key, "has %q, but takes pairs such as mode=duel", item)
			}
			to.SetMapIndex(reflect.ValueOf(name), reflect.ValueOf(value))
		}
	default:
		return tomlfile.Set(scalar(texts[len(texts)-1], to), to, key)
	}
	return nil
}

// scalar returns what a file would hold for some text, if that suits the field.
func scalar(text string, to reflect.Value) any {
	switch to.Kind() {
	case reflect.String:
		return text
	case reflect.Bool:
		if on, err := strconv.ParseBool(text); err == nil {
			return on
		}
	default:
		if x, err := strconv.ParseFloat(text, 64); err == nil {
			return x
		}
	}
	return text
}

// plain returns a field's value as a flag would take it.
func plain(v reflect.Value) string {
	switch value := v.Interface().(type) {
	case time.Duration:
		return strconv.FormatFloat(value.Seconds(), 'f', -1, 64)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case geom.Vec3:
		return plain(v.Field(0)) + "," + plain(v.Field(1)) + "," + plain(v.Field(2))
	case int, bool, string:
		return fmt.Sprint(value)
	case []string:
		return strings.Join(value, ",")
	}
	return ""
}
