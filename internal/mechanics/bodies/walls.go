package bodies

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/level"
)

// walls is what a character cannot reach through: the level, its platforms, and some of the bodies near it.
type walls struct {
	solids *collide.World
	tick   int64
	near   []*contact.Member
	counts func(*Body) bool
}

func (w *walls) view() *collide.View { return w.solids.At(timeline.Moment{Tick: w.tick}) }

func (w *walls) bodies(yield func(*Body) bool) {
	for _, m := range w.near {
		if b := bodyOf(m); w.counts(b) && !yield(b) {
			return
		}
	}
}

func (w *walls) between(from, to geom.Vec3) bool {
	_, hit := w.view().Ray(from, to)
	for b := range w.bodies {
		if !hit {
			_, hit = b.Ray(from, to)
		}
	}
	return hit
}

func (w *walls) overlap(c level.Capsule) bool {
	_, sunk := w.view().Overlap(c)
	for b := range w.bodies {
		if !sunk {
			_, sunk = b.Overlap(c)
		}
	}
	return sunk
}

// sweep returns the share of a move that is clear.
func (w *walls) sweep(c level.Capsule, delta geom.Vec3) float64 {
	share := 1.0
	if hit, ok := w.view().Sweep(c, delta); ok {
		share = hit.Fraction
	}
	for b := range w.bodies {
		if hit, ok := b.Sweep(c, delta); ok {
			share = min(share, hit.Fraction)
		}
	}
	return share
}
