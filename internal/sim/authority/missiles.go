package authority

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// maskedRow returns an entity's row as it is to be sent, which is valid until the next call.
func maskedRow(w *World, e *Entity) schema.Row {
	for _, m := range w.Rules.Missiles {
		if w.Hiding() && e.Traits.Has(m.Trait) {
			copy(w.row, e.Row)
			m.Mask(&w.Game, e.ID, w.Rules.Layout.Traits[m.Trait].In(w.row))
			return w.row
		}
	}
	return e.Row
}

// WithholdsMissile reports whether an entity with some traits is one of which a viewer is to know
// nothing yet. Once it has been sent it stays, so it does not vanish as it flies out of sight.
func (w *World) WithholdsMissile(viewer, entity int64, traits world.Traits) bool {
	for _, m := range w.Rules.Missiles {
		if traits.Has(m.Trait) && w.Hiding() {
			p := w.Player(viewer)
			return p != nil && !w.Network.View(p).Knows(entity, 0) && m.Withheld(&w.Game, viewer, entity)
		}
	}
	return false
}

// CouldSee reports whether a viewer might see any of a small thing on its way along a line.
func (w *World) CouldSee(viewer int64, from, to geom.Vec3) bool {
	const size, spacing, mostBalls = 0.15, 0.6, 8 // metres
	if !w.Hiding() || w.Player(viewer) == nil {
		return true
	}
	length := to.Sub(from).Len()
	balls := geom.Clamp(math.Ceil(length/spacing), 1, mostBalls)
	for i := 0.5; i < balls; i++ {
		if w.Veil.CouldSee(viewer, from.Lerp(to, i/balls), size+float64(length/balls/2)) {
			return true
		}
	}
	return false
}
