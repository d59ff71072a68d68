package lab

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/room"
)

// decoder fills structs from parsed TOML. Unlike the parser's own, it takes 60
// and 60.0 alike, reads arrays as vectors, and words its errors for a person.
type decoder struct{ written map[string]bool }

func (d decoder) decode(from any, to reflect.Value, path string) error {
	d.written[path] = true
	switch to.Interface().(type) {
	case geom.Vec2, geom.Vec3:
		return d.decodeVector(from, to, path)
	case *move.Params:
		to.Set(reflect.ValueOf(new(move.DefaultParams())))
	case *room.Replication:
		to.Set(reflect.ValueOf(new(room.DefaultReplication())))
	case *room.InputRules:
		to.Set(reflect.ValueOf(new(room.DefaultInputRules())))
	}
	switch to.Kind() {
	case reflect.Pointer:
		if to.IsNil() {
			to.Set(reflect.New(to.Type().Elem()))
		}
		return d.decode(from, to.Elem(), path)
	case reflect.Struct:
		return d.decodeTable(from, to, path)
	case reflect.Slice:
		list, ok := from.([]any)
		if !ok {
			return badKey(path, "must be a list of tables, each headed [[%s]]", path)
		}
		to.Set(reflect.MakeSlice(to.Type(), len(list), len(list)))
		for i, item := range list {
			if err := d.decode(item, to.Index(i), element(path, i)); err != nil {
				return err
			}
		}
		return nil
	case reflect.Map:
		if _, ok := from.(map[string]any); !ok {
			return badKey(path, "is %s, but must be a table", describe(from))
		}
		to.Set(reflect.ValueOf(from))
		return nil
	case reflect.Bool, reflect.String:
		if reflect.TypeOf(from) == to.Type() {
			to.Set(reflect.ValueOf(from))
			return nil
		} else if to.Kind() == reflect.Bool {
			return badKey(path, "is %s, but must be true or false", describe(from))
		}
		return badKey(path, "is %s, but must be text in quotes", describe(from))
	}
	return decodeNumber(from, to, path)
}

func decodeNumber(from any, to reflect.Value, path string) error {
	x, isNumber := from.(float64)
	whole, isWhole := from.(int64)
	if isWhole {
		x = float64(whole)
	}
	switch isDuration := to.Type() == reflect.TypeFor[time.Duration](); {
	case !isNumber && !isWhole:
		return badKey(path, "is %s, but must be a number", describe(from))
	case to.CanFloat():
		to.SetFloat(x)
	case isDuration && math.Abs(x) < 1e6:
		to.SetInt(int64(seconds(x)))
	case isDuration:
		return badKey(path, "is %g, which is too many seconds", x)
	case isWhole:
		to.SetInt(whole)
	case x == math.Floor(x) && math.Abs(x) < 1<<53:
		to.SetInt(int64(x))
	default:
		return badKey(path, "is %g, but must be a whole number", x)
	}
	return nil
}

func (d decoder) decodeVector(from any, to reflect.Value, path string) error {
	list, ok := from.([]any)
	if !ok || len(list) != to.NumField() {
		return badKey(path, "is %s, but must be a list of %d numbers", describe(from), to.NumField())
	}
	for i, item := range list {
		if err := decodeNumber(item, to.Field(i), element(path, i)); err != nil {
			return err
		}
	}
	return nil
}

func (d decoder) decodeTable(from any, to reflect.Value, path string) error {
	table, ok := from.(map[string]any)
	if !ok {
		return badKey(path, "is %s, but must be a table", describe(from))
	}
	known := keysOf(to.Type())
	for _, key := range slices.Sorted(maps.Keys(table)) {
		i := slices.IndexFunc(known, func(k keyed) bool { return k.key == key })
		if i < 0 {
			nearest := slices.MinFunc(known, func(a, b keyed) int { return editDistance(key, a.key) - editDistance(key, b.key) })
			return badKey(join(path, key), "is an unknown key: the nearest known one is %q", nearest.key)
		}
		if err := d.decode(table[key], to.FieldByIndex(known[i].Index), join(path, key)); err != nil {
			return err
		}
	}
	return nil
}

func describe(v any) string {
	switch v := v.(type) {
	case string:
		return fmt.Sprintf("%q", v)
	case []any:
		return fmt.Sprintf("a list of %d", len(v))
	case map[string]any:
		return "a table"
	}
	return fmt.Sprint(v)
}

// editDistance counts the characters to add, drop or change to turn a into b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
