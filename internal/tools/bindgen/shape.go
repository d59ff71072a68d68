package bindgen

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"

	"github.com/gaitnet/gait/internal/sim/schema"
)

// shape is how a Go type is laid out in C: in order, with each number aligned to its size.
//
// An int is 64 bits. A string is max+1 chars that end in a NUL. A byte
// slice is a 32-bit length and then max bytes. What has no size is left out.
type shape struct {
	kind        reflect.Kind
	size, align int
	// length is an array's, or the most bytes of a string or a byte slice.
	length int
	item   *shape
	fields []field
	// name is a struct's, in words. One that is builtIn is declared by gait.h and the binding.
	name    string
	builtIn bool
	// signature is the same for shapes that are interchangeable.
	signature string
	// parts is set for the name of a rig's part, which C knows by its id.
	parts *Catalog
}

type field struct {
	name          string
	index, offset int
	*shape
}

const module = "github.com/gaitnet/gait"

var builtIn = map[string]bool{module + "/geom.Vec3": true, module + ".Aim": true, module + ".Hit": true}

// shapes gives one shape to each distinct type.
type shapes struct {
	// all has each after those that it holds.
	all     []*shape
	seen    map[identity]*shape
	catalog *Catalog
}

type identity struct {
	// A string's limit may come from an outer struct's tag, so one Go type can have several shapes.
	structure reflect.Type
	signature string
}

// value lays out a declaration's struct. A struct with no name of its own takes the one given.
func (all *shapes) value(s *schema.Struct, name string) *Value {
	limits := map[string]int{}
	for _, f := range s.Fields {
		if f.Text {
			limits[f.Name] = int(f.Max)
		}
	}
	return &Value{s, all.of(s.Type, name, "", limits)}
}

// of returns the shape of the type at a path, which is as package schema names fields.
func (all *shapes) of(t reflect.Type, name, path string, limits map[string]int) *shape {
	s, id := &shape{kind: t.Kind(), align: 1}, identity{}
	switch s.kind {
	case reflect.String:
		s.length = limits[path]
		s.size, s.signature = s.length+1, fmt.Sprint("text", s.length)
	case reflect.Slice:
		s.length, s.align = limits[path], 4
		s.size, s.signature = roundUp(4+s.length, 4), fmt.Sprint("bytes", s.length)
	case reflect.Array:
		s.length = t.Len()
		if s.length == 0 {
			return s
		}
		s.item = all.of(t.Elem(), name, path+"[0]", limits)
		s.size, s.align, s.signature = s.length*s.item.size, s.item.align, fmt.Sprintf("[%d]%s", s.length, s.item.signature)
		id.structure = t
	case reflect.Struct:
		plain, _, _ := strings.Cut(t.Name(), "[") // without its type arguments
		s.name, s.builtIn, id.structure = cmp.Or(plain, name), builtIn[t.PkgPath()+"."+t.Name()], t
		for i := range t.NumField() {
			f := t.Field(i)
			switch {
			case f.Tag.Get("wire") != "name":
				s.append(f.Name, i, all.of(f.Type, s.name+" "+f.Name, strings.TrimPrefix(path+"."+f.Name, "."), limits))
			case all.catalog.Game.Rules.Rigs != nil:
				// gait_hit never grows, so a game whose hits name a part has a struct of its own.
				s.append(f.Name, i, &shape{kind: reflect.Int32, size: 4, align: 4, signature: "part", parts: all.catalog})
				s.builtIn = false
			}
		}
		s.size, s.signature = roundUp(s.size, s.align), "{"+s.signature+"}"
	case reflect.Int:
		return all.of(reflect.TypeFor[int64](), name, path, limits)
	case reflect.Uint:
		return all.of(reflect.TypeFor[uint64](), name, path, limits)
	default:
		s.size, s.align, s.signature = int(t.Size()), int(t.Size()), s.kind.String()
		return s
	}
	if s.size == 0 {
		return s
	}
	id.signature = s.signature
	if all.seen[id] == nil {
		all.all, all.seen[id] = append(all.all, s), s
	}
	return all.seen[id]
}

func (s *shape) append(name string, index int, inner *shape) {
	if inner.size == 0 {
		return
	}
	offset := roundUp(s.size, inner.align)
	s.fields = append(s.fields, field{name, index, offset, inner})
	s.size, s.align = offset+inner.size, max(s.align, inner.align)
	s.signature += name + " " + inner.signature + ";"
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }
