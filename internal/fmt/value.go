package fmt

import (
	"reflect"
	"strconv"
)

// spec is a verb, and its precision or -1.
type spec struct {
	verb      byte
	precision int
}

// append adds one argument. Only the argument's own String method is used, and none of its
// parts': asking reflect for those would link in all that it takes to call a method.
func (s spec) append(dst []byte, arg any) []byte {
	if s.verb != 'd' && s.verb != 'g' && s.verb != 't' {
		switch named := arg.(type) {
		case error:
			return s.appendText(dst, named.Error())
		case interface{ String() string }:
			return s.appendText(dst, named.String())
		}
	}
	return s.appendValue(dst, reflect.ValueOf(arg))
}

func (s spec) appendText(dst []byte, text string) []byte {
	if runes := []rune(text); s.precision >= 0 && s.precision < len(runes) {
		text = string(runes[:s.precision])
	}
	if s.verb == 'q' {
		return strconv.AppendQuote(dst, text)
	}
	return append(dst, text...)
}

// appendValue gives a map, a pointer or a function as its type alone.
func (s spec) appendValue(dst []byte, v reflect.Value) []byte {
	switch kind := v.Kind(); {
	case kind == reflect.Invalid:
		return append(dst, "<nil>"...)
	case kind == reflect.Bool:
		return strconv.AppendBool(dst, v.Bool())
	case kind == reflect.String:
		return s.appendText(dst, v.String())
	case v.CanInt():
		return strconv.AppendInt(dst, v.Int(), 10)
	case v.CanUint():
		return strconv.AppendUint(dst, v.Uint(), 10)
	case v.CanFloat():
		return strconv.AppendFloat(dst, v.Float(), 'g', s.precision, v.Type().Bits())
	case kind == reflect.Interface:
		return s.appendValue(dst, v.Elem())
	case kind == reflect.Struct:
		return append(s.appendParts(append(dst, '{'), v, v.NumField(), reflect.Value.Field), '}')
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8 && (s.verb == 's' || s.verb == 'q'):
		return s.appendText(dst, string(v.Bytes()))
	case kind == reflect.Slice, kind == reflect.Array:
		return append(s.appendParts(append(dst, '['), v, v.Len(), reflect.Value.Index), ']')
	}
	return append(dst, v.Type().String()...)
}

func (s spec) appendParts(dst []byte, v reflect.Value, count int, part func(reflect.Value, int) reflect.Value) []byte {
	for i := range count {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = s.appendValue(dst, part(v, i))
	}
	return dst
}
