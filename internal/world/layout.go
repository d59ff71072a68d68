// Package world lays an entity's traits out in one row, and steps characters.
// The room and the client share it, which is why they agree.
package world

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/gaitnet/gait/internal/schema"
)

// Traits is a set of traits, by their place in a Layout.
type Traits uint64

// Has reports whether the set holds trait i.
func (t Traits) Has(i int) bool { return t>>i&1 == 1 }

// Trait is one part of an entity's row.
type Trait struct {
	Name string
	*schema.Layout
	offset int
}

// In returns the trait's part of an entity's row.
func (t *Trait) In(row schema.Row) schema.Row { return row[t.offset : t.offset+t.Len()] }

// Layout says where each trait lies in a row, and who is sent it.
type Layout struct {
	Traits []Trait
	Words  int
	// Predicted traits are stepped by both ends. Owner and Others are what
	// an entity's owner and everyone else are sent.
	Predicted, Owner, Others Traits
}

// NewLayout returns the layout of the built-in traits.
func NewLayout() *Layout {
	l := &Layout{}
	body := l.add("body", &bodies.Layout)
	pose := l.add("pose", &poses.Layout)
	l.Predicted, l.Owner, l.Others = body, body, pose
	return l
}

func (l *Layout) add(name string, fields *schema.Layout) Traits {
	l.Traits = append(l.Traits, Trait{name, fields, l.Words})
	l.Words += fields.Len()
	return 1 << (len(l.Traits) - 1)
}

// Hash sums up everything about the layout on which two ends must agree.
func (l *Layout) Hash() [8]byte {
	text := fmt.Appendf(nil, "%d %d %d input{%s}", l.Predicted, l.Owner, l.Others, &Inputs.Layout)
	for _, t := range l.Traits {
		text = fmt.Appendf(text, " %s{%s}", t.Name, t.Layout)
	}
	sum := sha256.Sum256(text)
	return [8]byte(sum[:8])
}

// Equal reports whether two rows agree in the given traits.
func (l *Layout) Equal(traits Traits, a, b schema.Row) bool {
	for i := range l.Traits {
		if t := &l.Traits[i]; traits.Has(i) && !slices.Equal(t.In(a), t.In(b)) {
			return false
		}
	}
	return true
}
