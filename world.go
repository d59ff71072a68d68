package gait

import (
	"iter"

	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

// World is what can be read on either end. A [*Room] holds the truth, and a
// [*View] what one client has been sent.
type World interface {
	// Now returns the room's tick or, on a client, the predicted one.
	Now() Tick
	// Level returns the level that is being played.
	Level() *level.Level
	// Entities yields every entity in order, the room's own included.
	Entities() iter.Seq[Entity]
	// Pose returns a character's pose: the latest one, or on a client the one drawn.
	Pose(Entity) (Pose, bool)

	store() world.Store
}

func entities(ids iter.Seq[int64]) iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		for id := range ids {
			if !yield(Entity(id)) {
				return
			}
		}
	}
}

func poseOf(w World, e Entity) (Pose, bool) {
	p, ok := w.store().Pose(int64(e))
	return Pose(p), ok
}

// handle ties a trait, command or event to its declaration.
type handle struct {
	rules *world.Rules
	// index counts among the declarations of its kind, or -1 if the declaration failed.
	index int
}

// in reports whether the handle may be used with a stage, which may belong to
// another copy of the same game.
func (h handle) in(s *world.Stage) bool {
	return h.index >= 0 && (h.rules == s.Rules || h.rules.Seal() == nil && h.rules.Hash == s.Rules.Hash)
}
