package bindgen

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"

	"github.com/gaitnet/gait/internal/tools/binding"
)

// cReserved is the keywords of C and C++ that are in lower case, and common macros.
const cReserved = `alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept const
	const_cast consteval constexpr constinit continue decltype default delete do double dynamic_cast else enum explicit export
	extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq
	private protected public register reinterpret_cast requires restrict return short signed sizeof static static_assert
	static_cast struct switch template this thread_local throw true try typedef typeid typename typeof union unsigned using
	virtual void volatile while xor xor_eq
	complex errno far interface linux near small stderr stdin stdout unix`

// C returns gait_game.h: the game's structs, and its ids.
func (c *Catalog) C() []byte {
	g := cWriter{prefix: snakeCase(c.Game.Rules.Name) + "_", names: map[*shape]string{}, taken: scope{}}
	if strings.HasPrefix(g.prefix, "gait_") {
		g.prefix = "game_"
	}
	fmt.Fprintf(&g, "/* %s */\n#ifndef GAIT_GAME_H\n#define GAIT_GAME_H\n\n#include \"gait.h\"\n", generated)
	for _, s := range c.shapes.all {
		g.declare(s)
	}
	for _, kind := range binding.Kinds {
		var lines []string
		for _, d := range c.ofKind(kind) {
			lines = append(lines, fmt.Sprintf("  %s = %#08x,%s\n", g.taken.take(strings.ToUpper(g.prefix+snakeCase(string(kind)+" "+d.Name))), d.ID, g.comment(d)))
		}
		if len(lines) > 0 {
			fmt.Fprintf(&g, "\nenum {\n%s};\n", strings.Join(lines, ""))
		}
	}
	g.WriteString("\n#endif\n")
	return g.Bytes()
}

type cWriter struct {
	bytes.Buffer
	prefix string
	names  map[*shape]string
	taken  scope
}

func (g *cWriter) declare(s *shape) {
	var members string
	switch {
	case s.builtIn:
		g.names[s] = "gait_" + snakeCase(s.name)
		return
	case s.kind == reflect.Slice:
		g.names[s], members = g.taken.take(g.prefix+s.signature), fmt.Sprintf("  int32_t length;\n  uint8_t bytes[%d];\n", s.length)
	case s.kind == reflect.Struct:
		g.names[s] = g.taken.take(g.prefix + snakeCase(s.name))
		taken := newScope(cReserved)
		for _, f := range s.fields {
			members += "  " + g.member(f.shape, taken.take(snakeCase(f.name))) + ";\n"
		}
	default:
		return
	}
	fmt.Fprintf(g, "\ntypedef struct %[1]s {\n%[2]s} %[1]s;\n", g.names[s], members)
}

func (g *cWriter) member(s *shape, name string) string {
	if s.parts != nil {
		return "gait_id " + name
	}
	switch s.kind {
	case reflect.Array:
		return g.member(s.item, fmt.Sprintf("%s[%d]", name, s.length))
	case reflect.String:
		return fmt.Sprintf("char %s[%d]", name, s.size)
	case reflect.Struct, reflect.Slice:
		return g.names[s] + " " + name
	case reflect.Bool:
		return "bool " + name
	case reflect.Float32:
		return "float " + name
	case reflect.Float64:
		return "double " + name
	}
	return s.kind.String() + "_t " + name
}

// comment says which structs go with an id.
func (g *cWriter) comment(d *Declaration) string {
	nameOf := func(v *Value) string {
		if v.Size() == 0 {
			return "no value"
		}
		return g.names[v.shape]
	}
	if d.Value == nil {
		return ""
	}
	text := nameOf(d.Value)
	if d.Targeted {
		text += " and a target"
	}
	if d.Reply != nil {
		text += ", answered with " + nameOf(d.Reply)
	}
	if d.Owned {
		text += ", which the owner writes"
	}
	return " /* " + text + " */"
}
