package authority

import (
	"sync"

	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

// UseVersion1 has the room step, and guess spawns, as in a recording of version 1, on this level and any that follow.
func (w *World) UseVersion1() {
	w.Version1 = true
	w.useRevision()
}

// fromVersion1Traits returns a set of version 1, which counted traits in the order of their declarations, RoomOnly or not.
func fromVersion1Traits(l *world.Layout, old world.Traits) (traits world.Traits) {
	for place, i := range l.Declared {
		if old.Has(place) {
			traits |= 1 << i
		}
	}
	return traits
}

func (w *World) useRevision() {
	if w.Version1 {
		w.Step.Controller.UseVersion1()
	}
	w.spawner.points = sync.OnceValue(func() []level.Spawn { return findSpawns(&w.Stage, w.Version1, w.Warn) })
}
