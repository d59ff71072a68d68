package schema

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gaitnet/gait/geom"
)

// wordLimit bounds a field that declares no range. A float64 holds such a word exactly.
const wordLimit = 1 << 50

// Of works out the codec of a struct from its `gait` tags:
//
//	lo..hi      the range of an integer or a float
//	step=S      what a float is rounded to, such as 0.01 or 1/4096
//	angle=N     a float in radians, with N steps to the turn
//	max=N       the most bytes in a string or a byte slice
//
// A tag on a nested struct or an array applies to all that is inside it. Gait's own
// structs tag one that seldom changes `wire:"group"`, which then costs a single bit,
// and a field of the body that version 1 did not have `since:"2"`.
func Of[T any]() (*Codec[T], error) {
	t := reflect.TypeFor[T]()
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%s is not a struct", t)
	}
	var b builder
	if err := b.add(t, "", 0, ""); err != nil {
		return nil, err
	}
	b.Type = t
	return &Codec[T]{b.Struct}, nil
}

// Must is Of for Gait's own structs, whose tags are covered by tests.
func Must[T any]() *Codec[T] {
	c, err := Of[T]()
	if err != nil {
		panic(err)
	}
	return c
}

// maxFields stops a huge array early. Only a trait that stays in the room can hold so many.
const maxFields = 1 << 14

type builder struct{ Struct }

func (b *builder) add(t reflect.Type, name string, offset uintptr, tag string) error {
	if b.Len() > maxFields {
		return fmt.Errorf("field %s is past the %d numbers that a value may hold", name, maxFields)
	}
	if t == reflect.TypeFor[geom.Quat]() {
		b.quats, tag = append(b.quats, slot{offset: offset, word: b.Len()}), "-1..1,step=1/4096"
	}
	switch {
	case isText(t):
		if err := b.addText(t, name, offset, tag); err != nil {
			return fmt.Errorf("field %s: %w", name, err)
		}
	case t.Kind() == reflect.Struct:
		for i := range t.NumField() {
			f := t.Field(i)
			path := strings.TrimPrefix(name+"."+f.Name, ".")
			if !f.IsExported() {
				return fmt.Errorf("field %s is not exported, so it would not be sent", path)
			}
			for j := range i {
				if other := t.Field(j).Name; folded(other) == folded(f.Name) {
					return fmt.Errorf("field %s is too like %s: files and JavaScript could not tell them apart", path, other)
				}
			}
			inner, ok := f.Tag.Lookup("gait")
			if !ok {
				inner = tag
			}
			if f.Tag.Get("wire") == "name" {
				b.unnamed = append(b.unnamed, nameField{path, offset + f.Offset})
				continue
			}
			start := b.Len()
			if err := b.add(f.Type, path, offset+f.Offset, inner); err != nil {
				return err
			}
			for j := start; j < b.Len() && f.Tag.Get("since") != ""; j++ {
				b.Fields[j].Later = true
			}
			if f.Tag.Get("wire") == "group" && b.Len() > start {
				b.group(start, f.Type)
			}
		}
	case t.Kind() == reflect.Array:
		for i := range t.Len() {
			if err := b.add(t.Elem(), fmt.Sprintf("%s[%d]", name, i), offset+uintptr(i)*t.Elem().Size(), tag); err != nil {
				return err
			}
		}
	default:
		f, err := fieldFor(t, tag)
		if err != nil {
			return fmt.Errorf("field %s: %w", name, err)
		}
		f.Name = name
		if width := bits.Len64(uint64(f.Max - f.Min)); width <= 4 {
			f.width = width
		}
		b.slots = append(b.slots, slot{offset: offset, kind: sized(t), word: b.Len()})
		b.addField(f)
	}
	return nil
}

// group marks the fields from start on, which make up a value of type t, as sharing one "changed" bit.
func (b *builder) group(start int, t reflect.Type) {
	span := b.Len() - start
	b.Fields[start].group = span
	hasText := slices.ContainsFunc(b.Fields[start:], func(f Field) bool { return f.Text })
	if t.Align() == 8 && !hasText && allZero(b.Zero[start:]) {
		first := &b.slots[len(b.slots)-span]
		first.span, first.size = int32(span), int32(t.Size()/8)
	}
}

func (b *builder) addField(f Field) {
	b.Fields, b.Zero = append(b.Fields, f), append(b.Zero, min(max(0, f.Min), f.Max))
}

// sized returns the kind of t, with int and uint named by their size.
func sized(t reflect.Type) reflect.Kind {
	switch k := t.Kind(); {
	case k == reflect.Int && t.Size() == 4:
		return reflect.Int32
	case k == reflect.Uint && t.Size() == 4:
		return reflect.Uint32
	case k == reflect.Int:
		return reflect.Int64
	case k == reflect.Uint:
		return reflect.Uint64
	default:
		return k
	}
}

func fieldFor(t reflect.Type, text string) (Field, error) {
	tag, err := parseTag(text)
	if err != nil {
		return Field{}, err
	}
	switch k := t.Kind(); {
	case tag.max != 0:
		return Field{}, errors.New("max is for strings and byte slices; a number takes lo..hi")
	case k == reflect.Slice:
		return Field{}, errors.New("a slice cannot be sent, unless it is of bytes: use an array")
	case k == reflect.Bool:
		return Field{Max: 1, isBool: true}, nil
	case k == reflect.Float32 || k == reflect.Float64:
		return tag.float()
	case k >= reflect.Int && k <= reflect.Int64:
		half := int64(1) << min(t.Bits()-1, 50)
		return tag.integer(-half, half-1)
	case k >= reflect.Uint && k <= reflect.Uint64:
		return tag.integer(0, 1<<min(t.Bits(), 50)-1)
	}
	return Field{}, fmt.Errorf("a %s cannot be sent", t.Kind())
}

type tag struct {
	ranged       bool
	lo, hi       float64
	scale, angle float64
	max          float64
}

func parseTag(text string) (t tag, err error) {
	number := func(s string) float64 {
		x, bad := strconv.ParseFloat(strings.TrimSpace(s), 64)
		if bad != nil || !geom.Finite(x) {
			err = fmt.Errorf("%q in the tag is not a number", s)
		}
		return x
	}
	for part := range strings.SplitSeq(text, ",") {
		key, value, _ := strings.Cut(strings.TrimSpace(part), "=")
		lo, hi, ranged := strings.Cut(key, "..")
		over, under, fraction := strings.Cut(value, "/")
		switch {
		case key == "":
		case ranged:
			t.ranged, t.lo, t.hi = true, number(lo), number(hi)
		case key == "step" && fraction:
			t.scale = number(under) / number(over)
		case key == "step":
			t.scale = 1 / number(value)
		case key == "angle":
			t.angle = number(value)
		case key == "max":
			t.max = number(value)
		default:
			err = fmt.Errorf("unknown %q in the tag: use lo..hi, step=S, angle=N or max=N", part)
		}
	}
	if err == nil && t.ranged && t.lo >= t.hi {
		err = fmt.Errorf("the range %g..%g must rise", t.lo, t.hi)
	}
	return t, err
}

func (t tag) integer(lo, hi int64) (Field, error) {
	switch {
	case t.scale != 0 || t.angle != 0:
		return Field{}, errors.New("step and angle are for floats")
	case !t.ranged:
		return Field{Min: lo, Max: hi, order: 2}, nil
	case t.lo < float64(lo) || t.hi > float64(hi) || t.lo != math.Floor(t.lo) || t.hi != math.Floor(t.hi):
		return Field{}, fmt.Errorf("the range must be whole numbers within %d..%d", lo, hi)
	}
	return Field{Min: int64(t.lo), Max: int64(t.hi), order: 2}, nil
}

// float returns a float's field. Its code order is chosen for a typical change of about one unit, or a few degrees.
func (t tag) float() (Field, error) {
	if t.angle != 0 {
		if t.angle < 4 || t.angle > 1<<32 || math.Mod(t.angle, 2) != 0 || t.ranged || t.scale != 0 {
			return Field{}, errors.New("an angle takes an even number of steps, 4 or more, and no range or step")
		}
		half := int64(t.angle / 2)
		return Field{Min: -half, Max: half - 1, Scale: t.angle / (2 * math.Pi), Wraps: true, order: max(0, bits.Len64(uint64(half))-6)}, nil
	}
	if !(t.scale > 0 && t.scale <= 1e9) {
		return Field{}, errors.New("a float needs a positive step to be rounded to, such as `gait:\"step=0.01\"`")
	}
	f := Field{Min: -wordLimit, Max: wordLimit, Scale: t.scale, order: max(0, bits.Len64(uint64(t.scale))-1)}
	if t.ranged {
		f.Min, f.Max = f.round(t.lo), f.round(t.hi)
		if f.Min == f.Max {
			return Field{}, errors.New("the step is wider than the range")
		}
	}
	return f, nil
}
