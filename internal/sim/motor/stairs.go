package motor

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/level"
)

// A capsule's round end meets the edge of a step much as it meets a steep slope,
// so the contact alone cannot tell them apart. Rays dropped just before and just
// beyond it can, and they measure the step itself, whatever the speed or heading.

const (
	// probeInset is how far from a contact those rays fall.
	probeInset = 0.02
	// upright is the upward part of a normal that still counts as a plain wall's.
	upright = 1e-6
)

// onEdge reports whether a capsule met an edge or a corner, rather than a face.
func onEdge(hit level.Hit) bool { return math.Abs(hit.Normal.Dot(hit.Face)) < 1-upright }

// stepUp lifts the body enough to go on by move, if what it hit is a step.
// Lifting no more than that rolls the capsule over the edge, with no jump ahead.
func (b *body) stepUp(hit level.Hit, move geom.Vec2, base *float64) bool {
	top, ok := b.step(hit, *base)
	if !ok {
		return false
	}
	lift := top - b.pos.Y
	if hit.Normal.Y > upright {
		lift = min(lift, gradeOf(hit.Normal).Dot(move)+skin)
	}
	if lift < skin/2 {
		return false
	}
	from := b.pos.Y
	above, _, blocked := b.advance(geom.Vec3{Y: lift})
	if blocked && !b.walkable(above.Normal.Scale(-1)) {
		// A wall that leans over the stairs only pushes the body aside.
		rest := from + lift - b.pos.Y
		aside := above.Normal.Ground()
		b.advance(aside.Scale(-rest * above.Normal.Y / aside.Dot(aside)).AtHeight(rest))
	}
	if b.pos.Y-from < skin/4 {
		return false
	}
	*base = max(*base, top)
	return true
}

// step returns the height of the step that a steep contact belongs to, if it
// is one that a body which has stood as high as base can climb.
func (b *body) step(hit level.Hit, base float64) (top float64, ok bool) {
	if hit.Normal.Y < -upright {
		return 0, false
	}
	if top, ok = b.tread(hit); !ok {
		return 0, false
	}
	return top, top <= base+b.params.StepHeight+skin || b.floorBefore(hit, top-b.params.StepHeight)
}

// straddles reports whether a steep contact holds a body that has just walked by
// move, because it is part of the way up or down a step, rather than off a cliff.
func (b *body) straddles(hit level.Hit, move geom.Vec2, base float64) bool {
	top, ok := b.step(hit, base)
	leaving := move.Dot(hit.Normal.Ground()) > negligible
	return ok && (!leaving || b.floorBefore(hit, top-b.params.SnapDistance))
}

// onStairs reports whether a steep contact holds a body that was put there.
func (b *body) onStairs(hit level.Hit) bool { return b.straddles(hit, hit.Normal.Ground(), b.pos.Y) }

// tread returns the height of the ground beyond a steep contact, if there is
// any with room to stand on it.
func (b *body) tread(hit level.Hit) (top float64, ok bool) {
	p := &b.params
	inward := geom.Vec3{X: -hit.Normal.X, Z: -hit.Normal.Z}.Unit()
	// The side of a capsule touches a wall at no height in particular.
	contact := min(hit.Point.Y, b.pos.Y+p.Radius)

	// Only an edge can stand above what is beyond it, as a rail does.
	lowest := contact - skin
	if onEdge(hit) {
		lowest = contact - p.StepHeight
	}
	beyond, ok := b.drop(hit.Point.Add(inward.Scale(probeInset)), contact+b.height, lowest)
	if ok && !b.walkable(beyond.Normal) {
		// A bevelled or sloping riser has its tread further in.
		beyond, ok = b.drop(hit.Point.Add(inward.Scale(p.Radius/2)), contact+b.height, contact-skin)
	}
	return max(beyond.Point.Y, contact), ok && b.walkable(beyond.Normal)
}

// floorBefore reports whether there is ground no lower than lowest on the body's
// side of a steep contact: at its foot, or else under the body.
func (b *body) floorBefore(hit level.Hit, lowest float64) bool {
	outward := geom.Vec3{X: hit.Normal.X, Z: hit.Normal.Z}.Unit()
	from := b.pos.Y + b.params.Radius
	for _, at := range [...]geom.Vec3{hit.Point.Add(outward.Scale(probeInset)), b.pos} {
		if floor, ok := b.drop(at, from, lowest-skin); ok && b.walkable(floor.Normal) {
			return true
		}
	}
	return false
}

// drop casts a ray straight down through a point, from one height to a lower one.
func (b *body) drop(through geom.Vec3, from, to float64) (collide.Hit, bool) {
	if to >= from {
		return collide.Hit{}, false
	}
	hit, ok := b.ray(through.Ground().AtHeight(from), through.Ground().AtHeight(to))
	if ok && hit.Point.Y > b.pos.Y+b.params.StepHeight+skin && b.view.Surface(hit.Solid).OneWay {
		return b.drop(through, hit.Point.Y-probeInset, to) // it is overhead, and so not in the way
	}
	return hit, ok
}
