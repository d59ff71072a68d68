// Package world holds a game's declarations, lays an entity's traits out in one
// row, and steps characters. The room and the client share it, which is why
// they agree. Package gait is its typed face.
package world

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/gaitnet/gait/internal/sim/schema"
)

// Traits is a set of traits, by their place in a Layout.
type Traits uint64

// Has reports whether the set holds trait i.
func (t Traits) Has(i int) bool { return t>>i&1 == 1 }

// All yields the traits in the set, in order.
func (t Traits) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; t != 0 && yield(bits.TrailingZeros64(uint64(t))); t &= t - 1 {
			continue
		}
	}
}

// Writer says who may change a trait.
type Writer uint8

// The writers.
const (
	ByRoom Writer = iota
	ByPrediction
	ByOwner
)

// Trait is one part of an entity's row.
type Trait struct {
	Name string
	*schema.Layout
	// Struct is nil for a trait that is not the game's.
	Struct  *schema.Struct
	Initial schema.Row
	Writer  Writer

	// BuiltIn marks a mechanic's own, which the bindings to other languages leave out.
	BuiltIn             bool
	OwnerOnly, RoomOnly bool
	// Visible, if set, says who is sent the trait.
	Visible func(r *Room, viewer, subject int64) bool
	// HiddenWithPose withholds it from those who are not sent its character's pose.
	HiddenWithPose bool

	OnCharacters, OnRoom bool
	Interpolated         bool
	MaxCount, MaxSize    int

	// These are for a trait that its owner writes.
	Rate     Rate
	WithPose bool
	Policy   func(r *Room, entity int64, current, candidate schema.Row) bool

	// offset is where it is in a row. One that is RoomOnly has its place in Layout.Declared instead.
	offset, place int
	// Flush copies a step's typed value back into its row.
	Flush func(value any, row schema.Row)
}

// In returns the trait's part of an entity's row.
func (t *Trait) In(row schema.Row) schema.Row { return row[t.offset : t.offset+t.Len()] }

// Offset returns where that part starts.
func (t *Trait) Offset() int { return t.offset }

// Layout says where each trait lies in a row, and sorts the traits into sets.
type Layout struct {
	Traits []*Trait
	Words  int
	// RoomOnly is the traits that are in no row, and Declared the indexes of all in the order of their declarations.
	RoomOnly []*Trait
	Declared []int
	// Initial is a row with every trait at its first value.
	Initial schema.Row

	// Predicted traits are stepped by both ends, and OwnerWritten ones come from a client.
	Predicted, OwnerWritten, WithPose Traits
	// Owner and Others are what an entity's owner and everyone else are always
	// sent. Ruled traits are sent to more, by the game's rule.
	Owner, Others, Ruled Traits
	// HiddenWithPose traits are left out of those while a character is hidden.
	HiddenWithPose Traits
	// OnCharacters and OnRoom are the traits that those start with.
	OnCharacters, OnRoom Traits
	// Games is the traits that the game declared, and Interpolated those of them that glide.
	Games, Interpolated Traits
}

func (l *Layout) add(t *Trait) {
	bit := Traits(1) << len(l.Traits)
	put := func(set *Traits, in bool) {
		if in {
			*set |= bit
		}
	}
	put(&l.Predicted, t.Writer == ByPrediction)
	put(&l.OwnerWritten, t.Writer == ByOwner)
	put(&l.WithPose, t.WithPose)
	put(&l.Owner, bit != PoseTrait && (t.Visible == nil || t.Writer != ByRoom))
	put(&l.Others, t.Visible == nil && !t.OwnerOnly)
	put(&l.Ruled, t.Visible != nil)
	put(&l.HiddenWithPose, t.HiddenWithPose)
	put(&l.OnCharacters, t.OnCharacters || t.Writer != ByRoom)
	put(&l.OnRoom, t.OnRoom)
	put(&l.Games, t.Struct != nil)
	put(&l.Interpolated, t.Interpolated)

	t.offset = l.Words
	l.Traits, l.Words, l.Initial = append(l.Traits, t), l.Words+t.Len(), append(l.Initial, t.Initial...)
}

// HiddenTraits names the predicted state of Gait's own, as no game can name a trait.
var HiddenTraits = [...]string{"(limits)", "(triggers)"}

// addHidden adds predicted state of Gait's own, unless it has no words.
func (l *Layout) addHidden(name string, fields *schema.Layout) *Trait {
	if fields.Len() == 0 {
		return nil
	}
	t := &Trait{Name: name, Layout: fields, Initial: fields.Zero, Writer: ByPrediction, OwnerOnly: true}
	l.add(t)
	return t
}

// AppendVersion1 appends the words of a row that version 1 had.
func (l *Layout) AppendVersion1(to, row schema.Row) schema.Row {
	for i, word := range row {
		if i >= bodies.Len() || !bodies.Fields[i].Later {
			to = append(to, word)
		}
	}
	return to
}

// LaterWords yields the place and the value of each other word, unless it is zero.
func (l *Layout) LaterWords(row schema.Row) iter.Seq2[int, int64] {
	return func(yield func(int, int64) bool) {
		for i := range bodies.Fields {
			if bodies.Fields[i].Later && row[i] != 0 && !yield(i, row[i]) {
				return
			}
		}
	}
}

// Equal reports whether two rows agree in the given traits.
func (l *Layout) Equal(traits Traits, a, b schema.Row) bool {
	for i := range traits.All() {
		if t := l.Traits[i]; !slices.Equal(t.In(a), t.In(b)) {
			return false
		}
	}
	return true
}

// Copy copies the given traits from one row to another.
func (l *Layout) Copy(traits Traits, to, from schema.Row) {
	for i := range traits.All() {
		copy(l.Traits[i].In(to), l.Traits[i].In(from))
	}
}

// Size returns the most bytes that the given traits take on the wire. What the body has
// gained since version 1 comes out of the packet's spare bytes, and not out of a game's.
func (l *Layout) Size(traits Traits) (bytes int) {
	if traits&BodyTrait != 0 {
		bytes = version1Bodies.MaxBytes()
	}
	for i := range (traits &^ BodyTrait).All() {
		bytes += l.Traits[i].MaxBytes()
	}
	return bytes
}
