package collide

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

const (
	// TopY is the least upward part of the normal at which a one-way solid stops anything: a slope of 60°.
	TopY = 0.5
	// TopDepth is how far something may have sunk into the top of a one-way solid, and still be held.
	TopDepth = 0.02
)

// sweepOntoTop sweeps only the ball at a capsule's foot, so that the rest of it is never caught.
// A ball that is passing through the solid is narrowed to its lowest point, which may still land on another part of it.
func (s *Solid) sweepOntoTop(c level.Capsule, delta geom.Vec3) (level.Hit, bool) {
	// A ball is the same at any tilt, so this works in the solid's own frame.
	toBall := geom.Vec3{Y: c.Radius}
	ball := level.Capsule{Feet: s.Local(c.Feet.Add(toBall)).Sub(toBall), Radius: c.Radius}
	hit, ok := s.Shape.Sweep(ball, s.Unrotate(delta))
	if !ok {
		return hit, false
	}
	hit.Point, hit.Normal, hit.Face = s.World(hit.Point), s.Rotate(hit.Normal), s.Rotate(hit.Face)
	if at, _ := s.Shape.Overlap(ball); at.Depth <= TopDepth && s.OnTop(hit) {
		return hit, true
	}
	return s.rayOntoTop(c.Feet, c.Feet.Add(delta))
}

func (s *Solid) rayOntoTop(from, to geom.Vec3) (level.Hit, bool) {
	const maxFaces, past = 16, 1e-6
	length := to.Sub(from).Len()
	for passed, faces := 0.0, 0; passed < 1 && faces < maxFaces; faces++ {
		hit, ok := s.placed().Ray(from.Lerp(to, passed), to)
		if !ok {
			break
		}
		hit.Fraction = geom.Lerp(passed, 1, hit.Fraction)
		if s.OnTop(hit) {
			return hit, true
		}
		passed = hit.Fraction + past/length
	}
	return level.Hit{}, false
}

// OnTop reports whether a hit on the solid is from above, and not on the inside of its bottom.
func (s *Solid) OnTop(hit level.Hit) bool {
	if hit.Normal.Y < TopY {
		return false
	}
	if hit.Face.Y > 0 {
		return true
	}
	// This is a bottom, unless it is only a sheet that is wound the wrong way, or a top's edge.
	const gap = 1e-3
	above := hit.Point.Add(geom.Vec3{Y: gap})
	roof, covered := s.placed().Ray(above, above.Ground().AtHeight(s.Reach.Max.Y+gap))
	return !covered || roof.Face.Y < 0
}
