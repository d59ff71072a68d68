package wasm

import (
	"errors"
	"maps"
	"math"
	"slices"
)

// A game's values cross as the plain values of package schema, each after its
// kind. web/sdk/plain.ts is the twin of this file.
const (
	kindNone = iota
	kindBool
	kindNumber
	kindText
	kindBytes
	kindList
	kindRecord
)

const maxDepth = 32

func (r *reader) plain(depth int) any {
	if depth > maxDepth {
		r.err = errors.New("a value is nested too deeply")
		return nil
	}
	switch r.integer(kindRecord) {
	case kindBool:
		return r.flag()
	case kindNumber:
		return r.number()
	case kindText:
		return string(r.bytes())
	case kindBytes:
		return r.bytes()
	case kindList:
		var items []any
		for n := r.integer(math.MaxInt32); n > 0 && r.err == nil; n-- {
			items = append(items, r.plain(depth+1))
		}
		return items
	case kindRecord:
		fields := map[string]any{}
		for n := r.integer(math.MaxInt32); n > 0 && r.err == nil; n-- {
			key := string(r.bytes())
			fields[key] = r.plain(depth + 1)
		}
		return fields
	}
	return nil
}

func (w *writer) plain(value any) {
	switch v := value.(type) {
	case bool:
		w.numbers(kindBool)
		w.flag(v)
	case float64:
		w.numbers(kindNumber, v)
	case string:
		w.numbers(kindText)
		w.text(v)
	case []byte:
		w.numbers(kindBytes)
		w.bytes(v)
	case []any:
		w.numbers(kindList, float64(len(v)))
		for _, item := range v {
			w.plain(item)
		}
	case map[string]any:
		w.numbers(kindRecord, float64(len(v)))
		// One order gives JavaScript one shape of object.
		for _, key := range slices.Sorted(maps.Keys(v)) {
			w.text(key)
			w.plain(v[key])
		}
	default:
		w.numbers(kindNone)
	}
}
