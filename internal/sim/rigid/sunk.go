package rigid

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/rigid/convex"
	"github.com/gaitnet/gait/level"
)

// IsCutBy reports whether any triangle of a solid is more than some depth into the body.
func (b *Body) IsCutBy(solid *level.Level, at geom.Frame, depth float64) bool {
	var turn convex.Matrix
	var piece convex.Convex
	var g ground
	turn.SetRotation(b.Rot)
	for i := range b.Shape.pieces {
		piece.Place(&b.Shape.pieces[i], &turn, b.Pos, nil)
		reach := g.list(&piece, &path{}, solid, at, 0)
		for j := range g.near {
			if _, near := g.load(&g.near[j], at, piece.Centre, reach); !near {
				continue
			}
			var s convex.Separation
			s.Find(&piece, &g.triangle.Convex, 0)
			if s.Gap < -depth {
				return true
			}
		}
	}
	return false
}

// Middles returns a point well inside each of the body's convex pieces.
func (b *Body) Middles() []geom.Vec3 {
	middles := make([]geom.Vec3, len(b.Shape.pieces))
	for i := range middles {
		middles[i] = b.Rot.Rotate(b.Shape.pieces[i].Centre).Add(b.Pos)
	}
	return middles
}
