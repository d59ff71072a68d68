package solids

import (
	"errors"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
)

// The ID of what a player builds follows from its entity and its call, so its client knows the ID before the room has the call.
// The room's own count from 1. All fit in a field of a trait.
const (
	builtByPlayer         = 1 << 49
	entityBits            = 24
	callBits, perCallBits = 19, 6

	// PerCall is how many solids one call may build or demolish.
	PerCall = 1 << perCallBits
)

func builtID(entity, call int64, nth int) int64 {
	return builtByPlayer | entity&(1<<entityBits-1)<<(callBits+perCallBits) | call&(1<<callBits-1)<<perCallBits | int64(nth)
}

// Build adds a solid to a step's edits. It is solid from the next tick.
func (s *Set) Build(step *world.Step, solid world.Solid) (int64, error) {
	nth, err := editsOfCall(step)
	if err != nil {
		return 0, err
	}
	solid.ID, solid.Builder = builtID(step.Entity, step.Call.ID, nth), step.Entity
	if err := normalize(&solid, s.world.Level); err != nil {
		return 0, err
	}
	// A client that has the solid already is replaying the step that built it.
	if replay := s.picture != nil && s.entries[solid.ID] != nil; !replay {
		if err := s.admit(step, &solid); err != nil {
			return 0, err
		}
	}
	step.Built = append(step.Built, world.SolidEdit{Solid: solid, Call: step.Call})
	return solid.ID, nil
}

// Demolish adds the removal of one of the character's own solids to a step's edits.
func (s *Set) Demolish(step *world.Step, id int64) error {
	if _, err := editsOfCall(step); err != nil {
		return err
	}
	e := s.entries[id]
	if e == nil || e.Builder != step.Entity || !e.exists(step.Tick) || demolishes(step, id) {
		return Missing
	}
	step.Built = append(step.Built, world.SolidEdit{Solid: e.Solid, Demolished: true, Call: step.Call})
	return nil
}

// editsOfCall counts those of the running call, having dropped those of calls that were refused.
func editsOfCall(step *world.Step) (count int, err error) {
	if step.Call == nil || !step.Call.Command.Builds {
		return 0, invalid(errors.New("only the handler of a predicted command with the option gait.Builds may build or demolish"))
	}
	dropRefused(step)
	for i := range step.Built {
		if step.Built[i].Call.ID == step.Call.ID {
			count++
		}
	}
	if count == PerCall {
		return 0, TooMany
	}
	return count, nil
}

func dropRefused(step *world.Step) {
	step.Built = slices.DeleteFunc(step.Built, func(e world.SolidEdit) bool { return e.Call.Refusal != "" })
}

func demolishes(step *world.Step, id int64) bool {
	return slices.ContainsFunc(step.Built, func(e world.SolidEdit) bool { return e.Demolished && e.ID == id })
}

// admit applies the limits, and gives a place to whoever's step the room runs first.
func (s *Set) admit(step *world.Step, solid *world.Solid) error {
	more := 1
	for i := range step.Built {
		switch edit := &step.Built[i]; {
		case edit.Demolished:
			more--
		case s.collides(solid, &edit.Solid):
			return Occupied
		default:
			more++
		}
	}
	if s.standing[solid.Builder]+more > s.rules.PerPlayer || !s.hasRoomFor(more) || s.entries[solid.ID] != nil {
		return TooMany
	}
	box := swept(boundsOf(&solid.SolidForm, s.world.Level), solid.Placement, solid.Placement)
	s.found = s.index.within(s.found, &box)
	for _, e := range s.found {
		// Those that are still to come count too, as the builder's steps are behind the room.
		if other, _ := e.at(step.Tick + 1); e.gone > step.Tick+1 && !demolishes(step, e.ID) && s.collides(solid, &world.Solid{Placement: other, SolidForm: e.SolidForm}) {
			return Occupied
		}
	}
	return nil
}

func (s *Set) hasRoomFor(more int) bool {
	return s.total+more <= s.rules.Most && len(s.entries) < mostKept
}

// collides reports whether the middle of either solid is inside the other's box. So two cannot share a place, but walls may meet at a corner.
func (s *Set) collides(a, b *world.Solid) bool {
	const margin = -0.002
	holdsMiddle := func(a, b *world.Solid) bool {
		box, middle := boundsOf(&a.SolidForm, s.world.Level), b.World(boundsOf(&b.SolidForm, s.world.Level).Center())
		return box.Grow(geom.Vec3{X: margin, Y: margin, Z: margin}).Contains(a.Local(middle))
	}
	return a.Placement == b.Placement && a.Prefab == b.Prefab || holdsMiddle(a, b) || holdsMiddle(b, a)
}

// Commit implements [world.Building].
func (s *Set) Commit(step *world.Step) {
	dropRefused(step)
	s.commit(step)
}
