package authority

import (
	"slices"

	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// RoomOnlyValue is an entity's value of a trait that never leaves the room.
type RoomOnlyValue struct {
	Trait int
	// Sum is a hash of the value, so that what runs on every tick need not read it.
	Sum uint64

	row schema.Row
	// These are as in Entity.
	given, written bool
}

func (v *RoomOnlyValue) set(row schema.Row) {
	v.row, v.Sum = append(v.row[:0], row...), 1
	for _, word := range row {
		v.Sum = (v.Sum ^ v.Sum>>29 ^ uint64(word)) * 0x9e3779b97f4a7c15
	}
}

// findRoomOnly returns the place that a trait has in RoomOnly, or would have.
func (e *Entity) findRoomOnly(trait int) (place int, found bool) {
	return slices.BinarySearchFunc(e.RoomOnly, trait, func(v RoomOnlyValue, trait int) int { return v.Trait - trait })
}

// Value returns the entity's value of a trait of either sort, or nil if it has none.
func (e *Entity) Value(l *world.Layout, trait int) schema.Row {
	if e.Traits.Has(trait) {
		return l.Traits[trait].In(e.Row)
	}
	if i, found := e.findRoomOnly(trait); found {
		return e.RoomOnly[i].row
	}
	return nil
}

// putRoomOnly sets a value, which counts as given if it is new and given is set.
func (es *Entities) putRoomOnly(e *Entity, trait int, row schema.Row, given bool) *RoomOnlyValue {
	i, found := e.findRoomOnly(trait)
	if !found {
		e.RoomOnly = slices.Insert(e.RoomOnly, i, RoomOnlyValue{Trait: trait, row: schema.Row{}, given: given})
		if given {
			es.given[trait]++
		}
	}
	e.RoomOnly[i].set(row)
	return &e.RoomOnly[i]
}

func (es *Entities) takeRoomOnly(e *Entity, place int) {
	if v := &e.RoomOnly[place]; v.given {
		es.given[v.Trait]--
	}
	e.RoomOnly = slices.Delete(e.RoomOnly, place, place+1)
}

// writeRoomOnly is a [Write] of such a trait.
func (es *Entities) writeRoomOnly(e *Entity, trait int, value schema.Row) error {
	i, found := e.findRoomOnly(trait)
	switch {
	case value == nil && found:
		es.takeRoomOnly(e, i)
	case value == nil:
	case !found && es.isFull(trait):
		return es.errFull(trait)
	default:
		es.putRoomOnly(e, trait, value, true).written = true
	}
	return nil
}

// roomOnlyWritten is for [world.Host.Written]. One that is gone has been written by going.
func (e *Entity) roomOnlyWritten(trait int) bool {
	i, found := e.findRoomOnly(trait)
	if !found {
		return true
	}
	written := e.RoomOnly[i].written
	e.RoomOnly[i].written = false
	return written
}

// startingRoomOnly returns the indexes of those that the room, or else a character, starts with.
func (es *Entities) startingRoomOnly(e *Entity) (traits []int) {
	for i, t := range es.layout.RoomOnly {
		if isRoom := e.ID == world.TheRoom; isRoom && t.OnRoom || !isRoom && t.OnCharacters {
			traits = append(traits, world.FirstRoomOnly+i)
		}
	}
	return traits
}

// furnish gives the room, or a new character, all the traits that it starts with.
func (es *Entities) furnish(e *Entity) {
	e.Traits = es.layout.OnCharacters
	if e.ID == world.TheRoom {
		e.Traits = es.layout.OnRoom
	}
	for _, i := range es.startingRoomOnly(e) {
		es.putRoomOnly(e, i, es.layout.Trait(i).Initial, false)
	}
}

// DeclaredRow appends an entity's true row as version 1 laid it out, with all its traits in the order of their
// declarations, and returns which it has by that order. It leaves out one that it lacks, if no row could have held that.
func (w *World) DeclaredRow(to schema.Row, e *Entity) (_ schema.Row, has world.Traits) {
	layout, row := &w.Rules.Layout, w.TrueRow(e)
	for place, i := range layout.Declared {
		t, value := layout.Trait(i), e.Value(layout, i)
		if value != nil {
			has ^= 1 << (place % 64)
		}
		switch {
		case !t.RoomOnly:
			to = append(to, t.In(row)...)
		case value != nil:
			to = append(to, value...)
		case t.Len() <= 8*world.MaxEntitySize:
			to = append(to, t.Initial...)
		}
	}
	return to, has
}
