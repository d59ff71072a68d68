package authority

import (
	"fmt"
	"slices"

	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
)

func storeEntity(w *World, a *checkpoint.Archive, e *Entity) {
	es, layout := &w.Entities, &w.Rules.Layout
	has := slices.Collect((e.Traits & layout.Games).All())
	for _, v := range e.RoomOnly {
		has = append(has, v.Trait)
	}
	a.TraitList(&has, func(i int) { storeTrait(es, a, e, i) })
	e.Source.SetAlways(a.Bool(e.Source.Always()))
	if a.Bool(e.Character != nil) {
		storeCharacter(w, a, e)
	}
	storeStartingTraits(es, a, e)
	if !a.Reading {
		return
	}
	for i := range (e.Traits & layout.Games & layout.Predicted).All() {
		if e.Character == nil {
			a.Fail(fmt.Errorf("trait %q is now predicted, and entity %d is no character", layout.Traits[i].Name, e.ID))
		}
	}
	if layout.Size(e.Traits) > world.MaxEntitySize {
		a.Fail(fmt.Errorf("with the game's new traits and fields, entity %d could take over %d bytes", e.ID, world.MaxEntitySize))
	}
}

func storeTrait(es *Entities, a *checkpoint.Archive, e *Entity, trait int) {
	t := es.layout.Trait(trait)
	switch {
	case !t.RoomOnly:
		a.Trait(t, e.Row)
		e.Traits |= 1 << trait
		if a.Bool(e.given.Has(trait)) {
			es.give(e, trait)
		}
	case a.Reading:
		row := slices.Clone(t.Initial)
		a.Value(t, row)
		es.putRoomOnly(e, trait, row, a.Bool(false))
	default:
		i, _ := e.findRoomOnly(trait)
		a.Value(t, e.RoomOnly[i].row)
		a.Bool(e.RoomOnly[i].given)
	}
}

// storeStartingTraits has a trait that was once taken away stay so. One that is new to the game is given to all that start with it.
func storeStartingTraits(es *Entities, a *checkpoint.Archive, e *Entity) {
	var starts []int
	if e.ID == world.TheRoom {
		starts = append(slices.Collect(es.layout.OnRoom.All()), es.startingRoomOnly(e)...)
	} else if c := e.Character; c != nil && c.Kind != world.Prop && e.inGame() {
		starts = append(slices.Collect(es.layout.OnCharacters.All()), es.startingRoomOnly(e)...)
	}
	lacks := slices.DeleteFunc(starts, func(i int) bool { return e.Value(es.layout, i) != nil })
	var taken []int
	if !a.Reading {
		taken = slices.DeleteFunc(lacks, func(i int) bool { return !es.layout.IsGames(i) })
	}
	a.TraitList(&taken, func(int) {})
	if !a.Reading {
		return
	}
	for _, i := range lacks {
		switch t := es.layout.Trait(i); {
		case t.Writer == world.ByRoom && slices.Contains(taken, i):
		case t.RoomOnly:
			es.putRoomOnly(e, i, t.Initial, false)
		default:
			e.Traits |= 1 << i
		}
	}
}
