package world

import "slices"

// A trait that is RoomOnly is in no row and no set of Traits, so snapshots, steps and clients never carry it.
// The room keeps its value on only those entities that have it.
const (
	// FirstRoomOnly is the index of the first, just past those that a set can hold.
	FirstRoomOnly = 64

	maxRoomOnly      = 1024
	maxRoomOnlyWords = 1 << 14
)

// AddTrait declares a trait, and returns its index. Call it within [Rules.Declare].
func (r *Rules) AddTrait(t *Trait) int {
	if !t.RoomOnly {
		r.Traits = append(r.Traits, t)
		return FirstTrait + len(r.Traits) - 1
	}
	l := &r.Layout
	t.place, l.RoomOnly = FirstTrait+len(r.Traits)+len(l.RoomOnly), append(l.RoomOnly, t)
	return FirstRoomOnly + len(l.RoomOnly) - 1
}

// declaredTraits returns the game's traits of both sorts, in the order in which it declared them.
func (r *Rules) declaredTraits() []*Trait {
	all := slices.Clone(r.Traits)
	for _, t := range r.Layout.RoomOnly {
		all = slices.Insert(all, t.place-FirstTrait, t)
	}
	return all
}

// orderTraits fills in Declared.
func (l *Layout) orderTraits() {
	for i := range l.Traits {
		l.Declared = append(l.Declared, i)
	}
	for i, t := range l.RoomOnly {
		l.Declared = slices.Insert(l.Declared, t.place, FirstRoomOnly+i)
	}
}

// Trait returns the trait of either sort that has an index.
func (l *Layout) Trait(i int) *Trait {
	if i >= FirstRoomOnly {
		return l.RoomOnly[i-FirstRoomOnly]
	}
	return l.Traits[i]
}

// IsGames reports whether any number is the index of a trait that the game declared.
func (l *Layout) IsGames(i int) bool {
	return i >= 0 && l.Games.Has(i) || i >= FirstRoomOnly && i < FirstRoomOnly+len(l.RoomOnly)
}

func (r *Rules) checkTraitSize(what string, t *Trait) {
	if !t.RoomOnly {
		r.checkSize(what, "value", t.Layout, min(t.MaxSize, MaxEntitySize))
	} else if t.Len() > maxRoomOnlyWords {
		r.fault(what, "its value holds %d numbers, over the limit of %d", t.Len(), maxRoomOnlyWords)
	}
}
