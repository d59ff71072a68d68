package rigid

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/rigid/convex"
	"github.com/gaitnet/gait/level"
)

// Ray is [level.Level.Ray] for the body's surface. From inside, it meets the surface on the way out.
func (b *Body) Ray(from, to geom.Vec3) (level.Hit, bool) {
	return b.cast(convex.Probe{Ends: [2]vec{from, from}}, to.Sub(from))
}

// Sweep is [level.Level.Sweep] for the body. At an edge, Face is of the face that is nearest to Normal.
func (b *Body) Sweep(c level.Capsule, delta geom.Vec3) (level.Hit, bool) {
	return b.cast(probeOf(&c), delta)
}

// Overlap is [level.Level.Overlap] for the body, however deep the capsule is.
func (b *Body) Overlap(c level.Capsule) (deepest level.Contact, ok bool) {
	var turn convex.Matrix
	probe := probeOf(&c)
	if !b.localize(&probe, vec{}, &turn) {
		return deepest, false
	}
	for i := range b.Shape.pieces {
		var s convex.Separation
		probe.Separate(&s, vec{}, &b.Shape.pieces[i])
		if -s.Gap > max(convex.Tolerance, deepest.Depth) {
			deepest, ok = level.Contact{Depth: -s.Gap, Point: turn.Apply(s.Point).Add(b.Pos), Normal: turn.Apply(s.Normal)}, true
		}
	}
	return deepest, ok
}

func probeOf(c *level.Capsule) convex.Probe {
	return convex.Probe{Ends: [2]vec{c.Feet.Add(vec{Y: c.Radius}), c.Feet.Add(vec{Y: max(c.Height-c.Radius, c.Radius)})}, Radius: c.Radius}
}

// localize takes a probe into the body's frame, unless it is too far away to meet the body as it moves by delta.
func (b *Body) localize(p *convex.Probe, delta vec, turn *convex.Matrix) bool {
	to := b.Pos.Sub(p.Ends[0].Lerp(p.Ends[1], 0.5))
	miss := to.Sub(delta.Scale(convex.Clamp(to.Dot(delta)/delta.Dot(delta), 0, 1))).Len()
	reach := b.Shape.radius + p.Radius + float64((p.Ends[1].Y-p.Ends[0].Y)/2) + 1e-6
	if !(miss <= reach) || !geom.Finite(reach) {
		return false
	}
	turn.SetRotation(b.Rot)
	p.Ends[0], p.Ends[1] = turn.Undo(p.Ends[0].Sub(b.Pos)), turn.Undo(p.Ends[1].Sub(b.Pos))
	return true
}

func (b *Body) cast(probe convex.Probe, delta vec) (first level.Hit, ok bool) {
	var turn convex.Matrix
	if !b.localize(&probe, delta, &turn) {
		return first, false
	}
	delta = turn.Undo(delta)
	for i := range b.Shape.pieces {
		if hit, met := castPiece(&probe, delta, &b.Shape.pieces[i]); met && (!ok || hit.Fraction < first.Fraction) {
			first, ok = hit, true
		}
	}
	if ok {
		first.Point, first.Normal, first.Face = turn.Apply(first.Point).Add(b.Pos), turn.Apply(first.Normal), turn.Apply(first.Face)
	}
	return first, ok
}

func castPiece(probe *convex.Probe, delta vec, piece *convex.Convex) (level.Hit, bool) {
	var s convex.Separation
	if probe.Radius == 0 {
		probe.Separate(&s, vec{}, piece)
	}
	if s.Gap >= -convex.Tolerance {
		fraction, ok := probe.Cast(&s, delta, piece)
		face := piece.Face(s.Normal)
		if probe.Radius == 0 && face.Dot(delta) < 0 {
			s.Normal = face
		}
		return level.Hit{Fraction: fraction, Point: s.Point, Normal: s.Normal, Face: face}, ok
	}
	// A ray leaves where the opposite ray enters.
	end := probe.Ends[0].Add(delta)
	back := convex.Probe{Ends: [2]vec{end, end}}
	fraction, ok := back.Cast(&s, delta.Scale(-1), piece)
	face := piece.Face(s.Normal)
	return level.Hit{Fraction: 1 - fraction, Point: s.Point, Normal: face.Scale(-1), Face: face}, ok && s.Gap >= -convex.Tolerance
}
