package settings

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/gaitnet/gait/geom"
)

// userInfo is the password or token in a URL.
var userInfo = regexp.MustCompile(`(?s)^(\w+://)?.*@`)

// TOML returns the settings as a file, with no secret in it. A comment says where each came from, unless it is a default.
func (l *Loaded) TOML() string {
	var b strings.Builder
	table := ""
	for _, s := range all {
		in, key := s.split()
		if in != table {
			table = in
			fmt.Fprintf(&b, "\n[%s]\n", table)
		}
		l.print(&b, s, key, s.Key, s.in(&l.Settings))
	}
	for _, name := range slices.Sorted(maps.Keys(l.Rooms)) {
		fmt.Fprintf(&b, "\n[rooms.%s]\n", quote(name))
		for _, s := range roomSettings {
			l.print(&b, s, s.Key, RoomTable(name)+"."+s.Key, s.in(new(l.Rooms[name])))
		}
	}
	return b.String()
}

func (l *Loaded) print(b *strings.Builder, s Setting, key, path string, v reflect.Value) {
	switch {
	case s.isSecret() && v.IsZero():
		fmt.Fprintf(b, "# %s is not set", key)
	case s.isSecret():
		fmt.Fprintf(b, "# %s is set, and hidden", key)
	case s.tag.Get("url") != "":
		fmt.Fprintf(b, "%s = %s", key, quote(userInfo.ReplaceAllString(v.String(), "${1}hidden@")))
	default:
		fmt.Fprintf(b, "%s = %s", key, literal(v))
	}
	if source := l.overridden[path]; source != "" {
		fmt.Fprintf(b, "  # from %s", source)
	} else if l.file.Written(path) {
		b.WriteString("  # from the file")
	}
	b.WriteByte('\n')
}

// literal returns a field's value in TOML.
func literal(v reflect.Value) string {
	var items []string
	switch value := v.Interface().(type) {
	case string:
		return quote(value)
	case geom.Vec3:
		return "[" + strings.ReplaceAll(plain(v), ",", ", ") + "]"
	case []string:
		for _, item := range value {
			items = append(items, quote(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case map[string]string:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			items = append(items, quote(name)+" = "+quote(value[name]))
		}
		return "{" + strings.Join(items, ", ") + "}"
	}
	return plain(v)
}

// quote differs from Go's, some of whose escapes TOML lacks.
func quote(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case r < ' ' || r == 0x7f:
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}
