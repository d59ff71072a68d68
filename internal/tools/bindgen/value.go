package bindgen

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"unicode/utf8"

	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/tools/binding"
)

// Value moves one of a game's structs between rows and C's memory.
type Value struct {
	layout *schema.Struct
	shape  *shape
}

// Size returns the C struct's sizeof.
func (v *Value) Size() int { return v.shape.size }

// Store fills memory of that size with the value a fraction of the way between two rows.
func (v *Value) Store(memory []byte, from, to schema.Row, fraction float64) {
	clear(memory)
	v.shape.store(memory, v.layout.Reflect(from, to, fraction))
}

// Load returns the row for memory of that size, or says what does not fit.
func (v *Value) Load(memory []byte) (schema.Row, error) {
	loaded := reflect.New(v.layout.Type)
	if err := v.shape.load(memory, loaded.Elem()); err != nil {
		return nil, err
	}
	return v.layout.RowAt(loaded)
}

// Every processor that Gait runs on is little-endian, so a narrow number is the first bytes of a wide one.
var order = binary.LittleEndian

func (s *shape) store(memory []byte, v reflect.Value) {
	var word uint64
	switch {
	case s.parts != nil:
		word = uint64(s.parts.ID(binding.Part, v.String()))
	case s.kind == reflect.Struct:
		for _, f := range s.fields {
			f.store(memory[f.offset:], v.Field(f.index))
		}
		return
	case s.kind == reflect.Array:
		for i := range s.length {
			s.item.store(memory[i*s.item.size:], v.Index(i))
		}
		return
	case s.kind == reflect.String:
		copy(memory[:s.length], v.String())
		return
	case s.kind == reflect.Slice:
		order.PutUint32(memory, uint32(copy(memory[4:][:s.length], v.Bytes())))
		return
	case s.kind == reflect.Float32:
		word = uint64(math.Float32bits(float32(v.Float())))
	case s.kind == reflect.Float64:
		word = math.Float64bits(v.Float())
	case v.CanInt():
		word = uint64(v.Int())
	case v.CanUint():
		word = v.Uint()
	case v.Bool():
		word = 1
	}
	var wide [8]byte
	order.PutUint64(wide[:], word)
	copy(memory, wide[:s.size])
}

func (s *shape) load(memory []byte, v reflect.Value) error {
	switch s.kind {
	case reflect.Struct:
		for _, f := range s.fields {
			if err := f.load(memory[f.offset:], v.Field(f.index)); err != nil {
				return fmt.Errorf("field %s: %w", f.name, err)
			}
		}
	case reflect.Array:
		for i := range s.length {
			if err := s.item.load(memory[i*s.item.size:], v.Index(i)); err != nil {
				return fmt.Errorf("item %d: %w", i, err)
			}
		}
	case reflect.String:
		text, _, ends := bytes.Cut(memory[:s.size], []byte{0})
		if !ends {
			return fmt.Errorf("it has no NUL within its limit of %d bytes", s.length)
		} else if !utf8.Valid(text) {
			return errors.New("it is not UTF-8")
		}
		v.SetString(string(text))
	case reflect.Slice:
		n := int32(order.Uint32(memory))
		if n < 0 || int(n) > s.length {
			return fmt.Errorf("its length is %d, and must be from 0 to %d", n, s.length)
		}
		v.SetBytes(memory[4:][:n])
	default:
		return s.loadNumber(memory, v)
	}
	return nil
}

func (s *shape) loadNumber(memory []byte, v reflect.Value) error {
	var wide [8]byte
	copy(wide[:], memory[:s.size])
	word, spare := order.Uint64(wide[:]), 64-8*s.size
	switch signed := int64(word<<spare) >> spare; {
	case s.parts != nil:
		d, err := s.parts.Find(int32(signed), binding.Part)
		if err == nil {
			v.SetString(d.Name)
		} else if word != 0 {
			return err
		}
	case s.kind == reflect.Bool:
		v.SetBool(word != 0)
	case s.kind == reflect.Float32:
		v.SetFloat(float64(math.Float32frombits(uint32(word))))
	case s.kind == reflect.Float64:
		v.SetFloat(math.Float64frombits(word))
	case v.CanInt() && !v.OverflowInt(signed):
		v.SetInt(signed)
	case v.CanUint() && !v.OverflowUint(word):
		v.SetUint(word)
	default:
		return errors.New("it is too large for Go's int on this processor")
	}
	return nil
}
