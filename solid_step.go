package gait

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/solids"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

// Builds lets a predicted command's handler call [Solids.Build] and [Solids.Demolish], and return their refusals.
// A call that is on its way when the level changes is [Late].
func Builds() CommandOption {
	return anyCommand(func(c *world.Command) {
		c.Builds, c.Refusals = true, append(c.Refusals, BadSolid, TooManySolids, Occupied, NoSuchSolid)
	})
}

// Build adds a solid from the handler of a predicted command, with the stepping player as its Builder. The player
// sees it at once, and it is solid from the next tick. If either end refuses the command, the solid is taken back.
// Both ends give it the same ID. One call may build or demolish up to 64.
//
// It fails with Occupied if its middle is inside another solid's box, or the other's middle inside its own.
// Any other rule, such as the player's reach, is for the handler to check.
func (*Solids) Build(s *Step, solid Solid) (SolidID, error) {
	set := solids.Of(s.open().Stage)
	if set == nil {
		return 0, errNoSolids
	}
	id, err := set.Build(s.open(), solid.inner())
	return SolidID(id), err
}

// Demolish removes one of the stepping player's own solids, as Build adds one. To remove any other, use [Solids.Remove] in an outcome.
func (*Solids) Demolish(s *Step, id SolidID) error {
	set := solids.Of(s.open().Stage)
	if set == nil {
		return errNoSolids
	}
	return set.Demolish(s.open(), int64(id))
}

// Around returns the solids whose bounds meet a box as of a step's tick, in order of ID.
func (*Solids) Around(s *Step, box geom.Box) []Solid {
	return solidsWithin(s.open().Stage, box, timeline.Moment{Tick: s.open().Tick}, true)
}

func solidsWithin(stage *world.Stage, box geom.Box, at timeline.Moment, step bool) (found []Solid) {
	if set := solids.Of(stage); set != nil {
		for _, s := range set.Within(box, at, step) {
			found = append(found, solidOf(s))
		}
	}
	return found
}

// Ray returns where a ray first meets anything solid, but not a character or a body. The ID is 0 unless that is one of these solids.
// Use it to find what a player points at, or what a shot has hit.
func (*Solids) Ray(w World, from, to geom.Vec3) (hit level.Hit, id SolidID, ok bool) {
	stage := w.store().Stage()
	if stage.Hz == 0 || !from.Finite() || !to.Finite() {
		return hit, 0, false
	}
	found, ok := stage.Solids.At(w.store().Platforms()).Ray(from, to)
	if ok && stage.Building != nil {
		id = SolidID(stage.Building.Identify(found.Solid))
	}
	return found.Hit, id, ok
}
