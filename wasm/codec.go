package wasm

import (
	"encoding/binary"
	"errors"
	"math"
	"reflect"
	"time"
	"unsafe"

	"github.com/gaitnet/gait/level"
)

// Messages are coded by their Go types, from which the SDK's half is generated: see typescript_test.go.
//
//   - A number of any type, or a bool, is a little-endian float64. A duration is in milliseconds.
//   - A string or a slice is its length and then its items.
//   - A terrain's samples and holes are two bytes and one byte each.
//   - A pointer is whether it is set, and then what it points to.
//   - A struct is its fields in order.
//   - An interface is a plain value: see plain.go.
//
// Inlining the helpers here at their many calls would make the download larger.

var (
	errMalformed = errors.New("the SDK sent a malformed request")

	durationType = reflect.TypeFor[time.Duration]()
)

// copiedWhole reports whether a slice of a type is coded just as it lies in memory. Types that
// hold only float64s are, and copying the numerous ones is many times faster than visiting each field.
func copiedWhole(item reflect.Type) bool {
	return item == reflect.TypeFor[byte]() || item == reflect.TypeFor[uint16]() || item == reflect.TypeFor[bool]() ||
		item == reflect.TypeFor[character]() || item == reflect.TypeFor[body]() || item == reflect.TypeFor[level.Triangle]()
}

// writer builds a reply.
type writer []byte

//go:noinline
func (w *writer) number(x float64) { *w = binary.LittleEndian.AppendUint64(*w, math.Float64bits(x)) }

//go:noinline
func (w *writer) text(s string) {
	w.number(float64(len(s)))
	*w = append(*w, s...)
}

// put writes any message.
//
//go:noinline
func (w *writer) put(message any) { w.value(reflect.ValueOf(message)) }

func (w *writer) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Float64:
		w.number(v.Float())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			w.value(v.Field(i))
		}
	case kind == reflect.Bool:
		w.number(float64(flagOf(v.Bool())))
	case v.Type() == durationType:
		w.number(float64(v.Int()) / float64(time.Millisecond))
	case v.CanInt():
		w.number(float64(v.Int()))
	case v.CanUint():
		w.number(float64(v.Uint()))
	case kind == reflect.String:
		w.text(v.String())
	case kind == reflect.Interface:
		w.plain(v.Interface())
	case kind == reflect.Pointer:
		w.put(!v.IsNil())
		if !v.IsNil() {
			w.value(v.Elem())
		}
	case kind == reflect.Slice && copiedWhole(v.Type().Elem()):
		w.number(float64(v.Len()))
		*w = append(*w, unsafe.Slice((*byte)(v.UnsafePointer()), v.Len()*int(v.Type().Elem().Size()))...)
	default:
		w.number(float64(v.Len()))
		for i := range v.Len() {
			w.value(v.Index(i))
		}
	}
}

// reader reads a request. Its first error sticks.
type reader struct {
	rest []byte
	err  error
}

//go:noinline
func (r *reader) take(n int) []byte {
	if n > len(r.rest) {
		r.err = errMalformed
	}
	if r.err != nil {
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) number() float64 {
	if b := r.take(8); b != nil {
		return math.Float64frombits(binary.LittleEndian.Uint64(b))
	}
	return 0
}

// upTo reads a number from 0 to a limit, which is then safe to convert to an integer.
func (r *reader) upTo(most float64) float64 { return r.within(0, most) }

//go:noinline
func (r *reader) within(lo, hi float64) float64 {
	x := r.number()
	if x >= lo && x <= hi {
		return x
	}
	r.err = errors.New("a number is not finite, or is out of range")
	return 0
}

func (r *reader) length() int { return int(r.upTo(math.MaxInt32)) }

func (r *reader) bytes() []byte { return r.take(r.length()) }

// get reads any message, given a pointer to a zero one. Its bytes are the request's, and not a copy.
//
//go:noinline
func (r *reader) get(message any) { r.value(reflect.ValueOf(message).Elem()) }

func (r *reader) value(v reflect.Value) {
	const century = 100 * 365 * 24 * 3600e3
	switch kind := v.Kind(); {
	case kind == reflect.Float64:
		v.SetFloat(r.number())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			r.value(v.Field(i))
		}
	case kind == reflect.Bool:
		v.SetBool(r.number() != 0)
	case v.Type() == durationType:
		v.SetInt(int64(r.within(-century, century) * float64(time.Millisecond)))
	case v.CanInt():
		v.SetInt(int64(r.upTo(1 << 53)))
	case v.CanUint():
		v.SetUint(uint64(r.upTo(float64(uint64(1)<<v.Type().Bits() - 1))))
	case kind == reflect.String:
		v.SetString(string(r.bytes()))
	case kind == reflect.Interface:
		if value := r.plain(0); value != nil {
			v.Set(reflect.ValueOf(value))
		}
	case kind == reflect.Pointer:
		if r.number() != 0 {
			v.Set(reflect.New(v.Type().Elem()))
			r.value(v.Elem())
		}
	case v.Type().Elem().Kind() == reflect.Uint8:
		v.Set(reflect.ValueOf(r.bytes()))
	default:
		for left := r.length(); left > 0 && r.err == nil; left-- {
			v.Grow(1)
			v.SetLen(v.Len() + 1)
			r.value(v.Index(v.Len() - 1))
		}
	}
}
