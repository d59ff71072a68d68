package courtyard

import (
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/level"
)

// Haste is on a character that has been in a spring, until it wears off.
type Haste struct {
	Until gait.Tick
}

// addHaste speeds up whoever wades into a marker named "spring". The room alone decides
// that, but it schedules each change a round trip ahead, so the player predicts it.
func addHaste(g *gait.Game) *gait.Trait[Haste] {
	hastes := gait.NewTrait(g, "haste", Haste{})
	g.Trigger("spring", gait.Trigger{Markers: "spring", Outcome: func(r *gait.Room, e gait.Entity, _ level.Marker) {
		if hastes.Set(r, e, Haste{Until: r.Now() + r.Ticks(8*time.Second)}) == nil {
			r.Ahead(func() { r.SetSpeed(e, 1.5) })
		}
	}})
	g.EachTick(gait.BeforeSteps, "tire", func(r *gait.Room) {
		for e, haste := range hastes.All(r) {
			if r.Now() >= haste.Until {
				hastes.Remove(r, e)
				r.Ahead(func() { r.SetSpeed(e, 1) })
			}
		}
	})
	return hastes
}
