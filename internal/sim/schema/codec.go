package schema

import (
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/gaitnet/gait/geom"
)

// Struct is the layout of a Go struct, and where each field lives in it.
type Struct struct {
	Layout
	Type         reflect.Type
	slots, quats []slot
	// unnamed is the fields that wait for AllowNames, which sets names.
	unnamed []nameField
	names   []string
}

// slot ties a struct's field to a word of the row. Reflection runs once, at start-up, and then a field costs one switch.
type slot struct {
	offset uintptr
	kind   reflect.Kind
	word   int
	// These are set on the first slot of a group whose zero value packs to zeros, so that it can
	// be skipped in one go. span is its number of fields, and size its length in 8-byte units.
	span, size int32
}

// Codec moves values of T into and out of rows.
type Codec[T any] struct{ Struct }

// Pack rounds v into row. A number outside its range is clamped, NaN counts as zero, and text is cut to its limit.
// It returns a field to which one of those happened, or nil: cut text if there is any, and otherwise the first.
func (c *Codec[T]) Pack(v *T, row Row) *Field { return c.pack(unsafe.Pointer(v), row) }

// Unpack sets v from row.
func (c *Codec[T]) Unpack(row Row, v *T) { c.unpack(row, unsafe.Pointer(v)) }

// Blend sets v to a point between two rows. Floats, angles and rotations are interpolated by t. Other fields come from from.
func (c *Codec[T]) Blend(from, to Row, t float64, v *T) { c.blend(from, to, t, unsafe.Pointer(v)) }

func (c *Struct) pack(v unsafe.Pointer, row Row) (misfit *Field) {
	for i := 0; i < len(c.slots); i++ {
		s := &c.slots[i]
		f, p := &c.Fields[s.word], unsafe.Add(v, s.offset)
		if s.span > 0 && allZero(unsafe.Slice((*int64)(p), s.size)) {
			clear(row[s.word:][:s.span])
			i += int(s.span) - 1
			continue
		}
		word, fits := int64(0), true
		switch s.kind {
		case reflect.Float64:
			word, fits = f.round(*(*float64)(p)), geom.Finite(*(*float64)(p))
		case reflect.Float32:
			word, fits = f.round(float64(*(*float32)(p))), geom.Finite(float64(*(*float32)(p)))
		case reflect.Bool, reflect.Uint8:
			word = int64(*(*uint8)(p))
		case reflect.Uint16:
			word = int64(*(*uint16)(p))
		case reflect.Uint32:
			word = int64(*(*uint32)(p))
		case reflect.Uint64:
			word = int64(min(*(*uint64)(p), math.MaxInt64))
		case reflect.Int8:
			word = int64(*(*int8)(p))
		case reflect.Int16:
			word = int64(*(*int16)(p))
		case reflect.Int32:
			word = int64(*(*int32)(p))
		case nameKind:
			word = int64(slices.Index(c.names, *(*string)(p)))
		case reflect.String, reflect.Slice:
			if !packText(p, s.kind, f, row[s.word:]) {
				misfit = f
			}
			continue
		default:
			word = *(*int64)(p)
		}
		row[s.word] = min(max(word, f.Min), f.Max)
		if misfit == nil && (!fits || row[s.word] != word) {
			misfit = f
		}
	}
	return misfit
}

func (c *Struct) unpack(row Row, v unsafe.Pointer) {
	for i := 0; i < len(c.slots); i++ {
		s := &c.slots[i]
		word, p := row[s.word], unsafe.Add(v, s.offset)
		if s.span > 0 && allZero(row[s.word:][:s.span]) {
			clear(unsafe.Slice((*int64)(p), s.size))
			i += int(s.span) - 1
			continue
		}
		switch s.kind {
		case reflect.Float64, reflect.Float32:
			setFloat(p, s.kind, float64(word)/c.Fields[s.word].Scale)
		case reflect.Bool, reflect.Uint8, reflect.Int8:
			*(*uint8)(p) = uint8(word)
		case reflect.Uint16, reflect.Int16:
			*(*uint16)(p) = uint16(word)
		case reflect.Uint32, reflect.Int32:
			*(*uint32)(p) = uint32(word)
		case nameKind:
			*(*string)(p) = c.names[word]
		case reflect.String, reflect.Slice:
			unpackText(row[s.word:], s.kind, p)
		default:
			*(*int64)(p) = word
		}
	}
}

func allZero(words []int64) bool {
	for ; len(words) >= 4; words = words[4:] {
		if words[0]|words[1]|words[2]|words[3] != 0 {
			return false
		}
	}
	var all int64
	for _, word := range words {
		all |= word
	}
	return all == 0
}

func setFloat(p unsafe.Pointer, kind reflect.Kind, x float64) {
	if kind == reflect.Float32 {
		*(*float32)(p) = float32(x)
	} else {
		*(*float64)(p) = x
	}
}

func (c *Struct) blend(from, to Row, t float64, v unsafe.Pointer) {
	c.unpack(from, v)
	if t == 0 {
		return
	}
	for _, s := range c.slots {
		if f := &c.Fields[s.word]; f.Scale != 0 {
			x := (float64(from[s.word]) + float64(float64(f.wrap(to[s.word]-from[s.word]))*t)) / f.Scale
			if f.Wraps {
				x = geom.WrapAngle(x)
			}
			setFloat(unsafe.Add(v, s.offset), s.kind, x)
		}
	}
	for _, s := range c.quats {
		quat := func(row Row) geom.Quat {
			w := row[s.word:]
			return geom.Quat{X: float64(w[0]), Y: float64(w[1]), Z: float64(w[2]), W: float64(w[3])}
		}
		*(*geom.Quat)(unsafe.Add(v, s.offset)) = quat(from).Lerp(quat(to), t)
	}
}

func (f *Field) round(x float64) int64 {
	if f.Wraps {
		x = geom.WrapAngle(x)
	}
	if math.IsNaN(x) {
		return 0
	}
	// Clamping first matters: converting a float that is too large differs by processor.
	return f.wrap(int64(math.Floor(geom.Clamp(float64(x*f.Scale), -wordLimit, wordLimit) + 0.5)))
}
