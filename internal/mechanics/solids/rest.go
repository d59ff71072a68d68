package solids

import (
	"iter"
	"maps"
	"slices"

	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// AtRest returns a solid as it is placed, if it exists at a tick and is not on the move.
func AtRest(stage *world.Stage, id, tick int64) (world.Solid, bool) {
	set := Of(stage)
	if set == nil || set.entries[id] == nil {
		return world.Solid{}, false
	}
	e := set.entries[id]
	_, carrier := e.at(tick)
	return e.solidAt(timeline.Moment{Tick: tick}), e.exists(tick) && carrier == 0
}

// AllAtRest yields every solid that AtRest would, in order of ID.
func AllAtRest(stage *world.Stage, tick int64) iter.Seq[world.Solid] {
	return func(yield func(world.Solid) bool) {
		if Of(stage) == nil {
			return
		}
		for _, e := range Of(stage).ordered {
			if solid, ok := AtRest(stage, e.ID, tick); ok && !yield(solid) {
				return
			}
		}
	}
}

// Standing yields every solid that exists at a tick, in order of ID. The stage must have a set, which must not change meanwhile.
func Standing(stage *world.Stage, tick int64) iter.Seq[world.Solid] {
	return func(yield func(world.Solid) bool) {
		for _, e := range Of(stage).ordered {
			if e.exists(tick) && !yield(e.solidAt(timeline.Moment{Tick: tick})) {
				return
			}
		}
	}
}

// GoneParts returns the indices of those for which PartGone is true, in order. The stage must have a set.
func GoneParts(stage *world.Stage, tick int64) []int {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(Of(stage).parts)), func(index int) bool { return !PartGone(stage, index, tick) })
}

// PartGone reports whether the part with an index in the level's pieces is gone at a tick.
func PartGone(stage *world.Stage, index int, tick int64) bool {
	set := Of(stage)
	return set != nil && set.partGone(index, tick)
}
