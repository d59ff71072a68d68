package schema

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/gaitnet/gait/geom"
)

// Codec moves values of T into and out of rows.
type Codec[T any] struct {
	Layout
	slots []slot
}

// slot is where a field lives in its struct. Reflection finds it once, and
// after that a field costs one switch.
type slot struct {
	offset uintptr
	kind   reflect.Kind
}

// Pack rounds v into row. Values outside a field's range take the nearest end
// of it, and NaN counts as zero.
func (c *Codec[T]) Pack(v *T, row Row) {
	for i, s := range c.slots {
		f, p := &c.Fields[i], unsafe.Add(unsafe.Pointer(v), s.offset)
		var word int64
		switch s.kind {
		case reflect.Float64:
			word = f.round(*(*float64)(p))
		case reflect.Float32:
			word = f.round(float64(*(*float32)(p)))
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
		default:
			word = *(*int64)(p)
		}
		row[i] = min(max(word, f.Min), f.Max)
	}
}

// Unpack sets v from row.
func (c *Codec[T]) Unpack(row Row, v *T) {
	for i, s := range c.slots {
		word, p := row[i], unsafe.Add(unsafe.Pointer(v), s.offset)
		switch s.kind {
		case reflect.Float64:
			*(*float64)(p) = float64(word) / c.Fields[i].Scale
		case reflect.Float32:
			*(*float32)(p) = float32(float64(word) / c.Fields[i].Scale)
		case reflect.Bool, reflect.Uint8, reflect.Int8:
			*(*uint8)(p) = uint8(word)
		case reflect.Uint16, reflect.Int16:
			*(*uint16)(p) = uint16(word)
		case reflect.Uint32, reflect.Int32:
			*(*uint32)(p) = uint32(word)
		default:
			*(*int64)(p) = word
		}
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
