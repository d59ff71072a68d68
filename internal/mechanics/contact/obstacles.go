package contact

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/level"
)

// obstacles is the members in one character's way: a [motor.Obstacles].
type obstacles struct {
	scene *Scene
	self  *Member
	// wallsOnly leaves out all that can move.
	wallsOnly bool
	// near holds those that may be in box, if listed is set.
	near   []*Member
	box    geom.Box
	listed bool
}

func (o *obstacles) of(m *Member) *obstacles {
	o.self, o.listed, o.wallsOnly = m, false, false
	return o
}

// within returns the obstacles that may be in a box, and perhaps others.
func (o *obstacles) within(box *geom.Box) []*Member {
	// One list serves a whole step. It also has a rider that its platform is about to bring closer.
	const margin, carried = 0.5, 1
	if o.listed && o.box.Contains(box.Min) && o.box.Contains(box.Max) {
		return o.near
	}
	o.box, o.listed = Grown(*box, margin), true
	all := o.scene.Near(o.near[:0], Grown(o.box, carried))
	o.near = all[:0]
	for _, m := range all {
		if o.stops(m) {
			o.near = append(o.near, m)
		}
	}
	return o.near
}

// mayBeIn is false if an obstacle is certainly outside a box.
func (*obstacles) mayBeIn(m *Member, box *geom.Box) bool {
	return overlap(&m.Bounds, box) || m.Body == nil && m.Character.Platform != 0
}

func (o *obstacles) stops(m *Member) bool {
	if o.wallsOnly {
		return m.Body != nil && m.Body.Walls(o.self.ID)
	}
	if m.Body == nil {
		return o.scene.Blocks(o.self, m)
	}
	solid, _ := m.Body.Stops(o.self.ID)
	return solid
}

func (o *obstacles) Sweep(c level.Capsule, delta geom.Vec3) (first level.Hit, step, found bool) {
	box := collide.SweptBox(c, delta)
	for _, m := range o.within(&box) {
		var hit level.Hit
		var ok, low bool
		switch {
		case !o.mayBeIn(m, &box):
		case m.Body == nil:
			hit, ok = sweepCapsule(c, delta, o.scene.Capsule(m))
		default:
			hit, ok = m.Body.Sweep(c, delta)
			_, low = m.Body.Stops(o.self.ID)
		}
		if ok && (!found || hit.Fraction < first.Fraction) {
			first, step, found = hit, low, true
		}
	}
	return first, step, found
}

// Ray leaves out characters, as nobody's shoulder is a stair.
func (o *obstacles) Ray(from, to geom.Vec3) (first level.Hit, found bool) {
	box := geom.BoxAt(from).Include(to)
	for _, m := range o.within(&box) {
		if m.Body == nil || !overlap(&m.Bounds, &box) {
			continue
		}
		if hit, ok := m.Body.Ray(from, to); ok && (!found || hit.Fraction < first.Fraction) {
			first, found = hit, true
		}
	}
	return first, found
}

// apart returns the way from one upright capsule's axis to the nearest point of another's.
func apart(from, to level.Capsule) geom.Vec3 {
	way := to.Feet.Sub(from.Feet)
	way.Y = max(way.Y+to.Radius-(from.Height-from.Radius), 0) + min(way.Y+(to.Height-to.Radius)-from.Radius, 0)
	return way
}

// sweepCapsule is [level.Level.Sweep] against another upright capsule.
func sweepCapsule(c level.Capsule, delta geom.Vec3, other level.Capsule) (level.Hit, bool) {
	// The distance is convex along the way, so Newton's method closes in on the first touch and never passes it.
	const rounds, touching, grazing = 16, 1e-7, 1e-9
	start, fraction := c.Feet, 0.0
	for round := 1; ; round++ {
		way := apart(other, c)
		normal := way.Unit()
		gap, closing := way.Len()-c.Radius-other.Radius, -delta.Dot(normal)
		if closing <= grazing {
			return level.Hit{}, false
		}
		if gap < touching || round == rounds {
			axis := other.Feet
			axis.Y = geom.Clamp(c.Feet.Y+c.Radius, axis.Y+other.Radius, axis.Y+math.Max(other.Height-other.Radius, other.Radius))
			return level.Hit{Fraction: fraction, Point: axis.Add(normal.Scale(other.Radius)), Normal: normal, Face: normal}, true
		}
		fraction += gap / closing
		if fraction > 1 {
			return level.Hit{}, false
		}
		c.Feet = start.Add(delta.Scale(fraction))
	}
}

// overlap is geom.Box.Overlaps without the copies, which wasm makes slowly.
func overlap(a, b *geom.Box) bool {
	return a.Min.X <= b.Max.X && b.Min.X <= a.Max.X && a.Min.Z <= b.Max.Z && b.Min.Z <= a.Max.Z && a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y
}
