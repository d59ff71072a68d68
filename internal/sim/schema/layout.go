// Package schema turns plain structs into rows of integers, once, at start-up.
//
// A row is the form in which state is stored, compared, hashed and sent. Each
// of its words is one rounded field, so two ends that hold equal rows hold the
// same state to the bit.
package schema

import (
	"errors"
	"fmt"
	mathbits "math/bits"
	"slices"
	"strings"

	"github.com/gaitnet/gait/internal/net/bits"
)

// Row holds one word for each field of a layout.
type Row = []int64

// Field describes one word of a row.
type Field struct {
	Name     string
	Min, Max int64
	// Scale is the number of steps per unit of a float, and 0 for other types.
	Scale float64
	// Wraps is set if the value goes from Max round to Min, as an angle does.
	Wraps bool
	// Text is set if this word is the length of a string or byte slice, whose bytes are in the following words.
	Text bool
	// Later is set if version 1 did not have the field, so that its hashes must leave it out.
	Later bool

	isBool bool
	group  int // how many fields, from this one on, share a flag for having changed
	order  int // of the exponential-Golomb code for a change
	width  int // in bits, if the whole value is sent because that is cheaper than a change
}

// Layout is the fields of a struct, in order.
type Layout struct {
	Fields []Field
	// Zero is the row nearest to all zeros: the baseline of a full state.
	Zero Row
	// Names has, for each word that is a place in a list of the game's names, that list. Its first is empty.
	Names map[int][]string
}

// Len returns the number of words in a row.
func (l *Layout) Len() int { return len(l.Fields) }

// String describes everything on which two ends must agree.
func (l *Layout) String() string {
	var b strings.Builder
	for _, f := range l.Fields {
		fmt.Fprintf(&b, "%s %d..%d %g %t %d;", f.Name, f.Min, f.Max, f.Scale, f.Wraps, f.group)
	}
	return b.String()
}

// Version1 returns the layout without the fields that have been added since.
func (l *Layout) Version1() *Layout {
	old := new(Layout)
	for i, f := range l.Fields {
		for _, member := range l.Fields[i:][:f.group] {
			if member.Later {
				f.group--
			}
		}
		if !f.Later {
			old.Fields, old.Zero = append(old.Fields, f), append(old.Zero, l.Zero[i])
		}
	}
	return old
}

// Integers returns a layout of non-negative integers, with each of them for every name.
func Integers(names []string, each int) *Layout {
	l := &Layout{Zero: make(Row, len(names)*each)}
	for i := range l.Zero {
		l.Fields = append(l.Fields, Field{Name: names[i/each], Max: wordLimit, order: 8})
	}
	return l
}

// Holds reports whether a row has the layout's length, and each word is in range.
func (l *Layout) Holds(row Row) bool {
	for i, word := range row[:min(len(row), l.Len())] {
		if word < l.Fields[i].Min || word > l.Fields[i].Max {
			return false
		}
	}
	return len(row) == l.Len()
}

// Append adds another layout's fields after l's own.
func (l *Layout) Append(other *Layout) {
	l.Fields, l.Zero = append(l.Fields, other.Fields...), append(l.Zero, other.Zero...)
}

// MaxBytes returns the size of the largest delta.
func (l *Layout) MaxBytes() int {
	n := 1
	for _, f := range l.Fields {
		n += 1 + min(f.group, 1) + f.width
		if f.width == 0 {
			n += 2*mathbits.Len64(uint64(2*(f.Max-f.Min))>>f.order+1) - 1 + f.order
		}
	}
	return (n + 7) / 8
}

// WriteDelta writes row as its difference from base. Equal rows take one bit.
func (l *Layout) WriteDelta(w *bits.Writer, base, row Row) {
	if w.Bool(!slices.Equal(base, row)) {
		l.WriteChanges(w, base, row)
	}
}

// WriteChanges is WriteDelta for rows that are known to differ.
func (l *Layout) WriteChanges(w *bits.Writer, base, row Row) {
	for i := 0; i < len(l.Fields); i++ {
		f := &l.Fields[i]
		switch {
		case f.group > 0 && !w.Bool(!slices.Equal(base[i:i+f.group], row[i:i+f.group])):
			i += f.group - 1
		case !w.Bool(row[i] != base[i]), f.width == 1:
		case f.width > 0:
			w.Bits(uint64(row[i]-f.Min), f.width)
		default:
			w.Int(f.wrap(row[i]-base[i]), f.order)
		}
	}
}

var errRange = errors.New("a field is outside its range")

// ReadDelta fills row from what WriteDelta wrote. Row may be base itself.
func (l *Layout) ReadDelta(r *bits.Reader, base, row Row) {
	copy(row, base)
	if r.Bool() {
		l.ReadChanges(r, row)
	}
}

// ReadChanges applies what WriteChanges wrote to a row.
func (l *Layout) ReadChanges(r *bits.Reader, row Row) {
	for i := 0; i < len(l.Fields); i++ {
		f := &l.Fields[i]
		switch {
		case f.group > 0 && !r.Bool():
			i += f.group - 1
			continue
		case !r.Bool():
			continue
		case f.width == 1:
			row[i] = f.Min + f.Max - row[i]
		case f.width > 0:
			row[i] = f.Min + int64(r.Bits(f.width))
		default:
			row[i] = f.wrap(row[i] + r.Int(f.order))
		}
		if row[i] < f.Min || row[i] > f.Max {
			r.Fail(errRange)
			row[i] = f.Min
		}
	}
}

// wrap brings v into the range of a field that wraps. Such a range is centred
// on zero, so this also gives the short way round for a difference.
func (f *Field) wrap(v int64) int64 {
	if !f.Wraps || (v >= f.Min && v <= f.Max) {
		return v
	}
	span := f.Max - f.Min + 1
	return ((v-f.Min)%span+span)%span + f.Min
}
