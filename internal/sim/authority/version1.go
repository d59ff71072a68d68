package authority

import (
	"sync"

	"github.com/gaitnet/gait/level"
)

// UseVersion1 has the room step, and guess spawns, as in a recording of version 1, on this level and any that follow.
func (w *World) UseVersion1() {
	w.Version1 = true
	w.useRevision()
}

func (w *World) useRevision() {
	if w.Version1 {
		w.Step.Controller.UseVersion1()
	}
	w.spawner.points = sync.OnceValue(func() []level.Spawn { return findSpawns(&w.Stage, w.Version1, w.Warn) })
}
