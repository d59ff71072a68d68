package level

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

// Capsule is an upright cylinder with round ends. One whose height is at most
// twice its radius is a sphere.
type Capsule struct {
	Feet           geom.Vec3 // the lowest point
	Radius, Height float64
}

// Hit is where a ray or a sweep first meets the level.
type Hit struct {
	// Fraction is how much of the ray or sweep comes before the hit, from 0 to 1.
	Fraction float64
	// Point is on the triangle.
	Point geom.Vec3
	// Normal points from there towards what was cast. Where a capsule meets an
	// edge or a corner, it is not the triangle's normal.
	Normal geom.Vec3
	// Face is the [Triangle.Normal] of the triangle, whichever side was hit.
	Face geom.Vec3
}

// Contact is where a capsule penetrates a triangle.
type Contact struct {
	// Depth is how far along Normal the capsule must move to be clear of it.
	Depth float64
	// Point is on the triangle.
	Point  geom.Vec3
	Normal geom.Vec3
}

// Ray returns the first triangle between two points.
func (l *Level) Ray(from, to geom.Vec3) (Hit, bool) {
	if l.chunks != nil {
		return l.chunks.ray(from, to)
	}
	q := rayQuery{earliest: nothingYet, level: l, from: from, delta: to.Sub(from)}
	if q.delta.Finite() {
		l.along(geom.BoxAt(from).Grow(padding), q.delta, q.try)
		l.terrain.ray(&q)
	}
	return q.result()
}

// Sweep returns the first triangle that a capsule meets as it moves by delta. If it starts
// inside a triangle, that stops it at once if it moves deeper, and is otherwise ignored.
func (l *Level) Sweep(c Capsule, delta geom.Vec3) (Hit, bool) {
	if l.chunks != nil {
		return l.chunks.sweep(c, delta)
	}
	q := sweepQuery{earliest: nothingYet, level: l, axis: c.axis(), radius: c.Radius, delta: delta}
	if c.finite() && delta.Finite() {
		l.along(c.box(), delta, q.try)
		l.terrain.sweep(&q, &c)
	}
	return q.result()
}

// Overlap returns the deepest contact between a capsule and the level.
func (l *Level) Overlap(c Capsule) (Contact, bool) {
	if l.chunks != nil {
		return l.chunks.overlap(c)
	}
	q := overlapQuery{level: l, axis: c.axis(), radius: c.Radius}
	if box := c.box(); c.finite() {
		l.within(&box, q.try)
		l.terrain.overlap(&q, &box)
	}
	return q.contact, q.contact.Depth > 0
}

// padding widens the boxes of queries, so that they miss nothing within tolerance.
var padding = geom.Vec3{X: 4 * tolerance, Y: 4 * tolerance, Z: 4 * tolerance}

func (c *Capsule) finite() bool { return c.Feet.Finite() && geom.Finite(c.Radius+c.Height) }

func (c *Capsule) axis() axis {
	length := c.Height - c.Radius - c.Radius
	if length < 0 {
		length = 0
	}
	return axis{geom.Vec3{X: c.Feet.X, Y: c.Feet.Y + c.Radius, Z: c.Feet.Z}, length}
}

func (c *Capsule) box() geom.Box {
	a, r := c.axis(), c.Radius+padding.X
	return geom.Box{
		Min: geom.Vec3{X: a.base.X - r, Y: a.base.Y - r, Z: a.base.Z - r},
		Max: geom.Vec3{X: a.base.X + r, Y: a.base.Y + a.length + r, Z: a.base.Z + r},
	}
}

// earliest keeps the first of the hits that it is offered. Ties go to the lowest
// triangle, so that the order of the search does not matter.
type earliest struct {
	hit      Hit
	triangle int32
}

var nothingYet = earliest{Hit{Fraction: 1}, math.MaxInt32}

func (e *earliest) offer(h Hit, triangle int32) {
	if h.Fraction < e.hit.Fraction || h.Fraction == e.hit.Fraction && triangle < e.triangle {
		e.hit, e.triangle = h, triangle
	}
}

func (e *earliest) result() (Hit, bool) {
	if e.triangle == nothingYet.triangle {
		return Hit{}, false
	}
	return e.hit, true
}

type rayQuery struct {
	earliest
	level       *Level
	from, delta geom.Vec3
	spare       Triangle
}

// try tests one triangle, and returns the fraction of the ray that is still free.
func (q *rayQuery) try(i int32) float64 {
	t, normal := q.level.triangle(i, &q.spare)
	return q.test(t, normal, i)
}

// test is try for any triangle.
func (q *rayQuery) test(t *Triangle, normal geom.Vec3, i int32) float64 {
	closing := q.delta.Dot(normal)
	fraction := t[0].Sub(q.from).Dot(normal) / closing
	if fraction >= 0 && fraction <= q.hit.Fraction {
		point := q.from.Add(q.delta.Scale(fraction))
		if t.covers(point, normal) {
			q.offer(Hit{math.Abs(fraction), point, normal.Scale(math.Copysign(1, -closing)), normal}, i)
		}
	}
	return q.hit.Fraction
}

type sweepQuery struct {
	earliest
	level  *Level
	axis   axis
	radius float64
	delta  geom.Vec3
	spare  Triangle
}

// try tests one triangle, and returns the fraction of the sweep that is still free.
func (q *sweepQuery) try(i int32) float64 {
	t, normal := q.level.triangle(i, &q.spare)
	return q.test(t, normal, i)
}

// test is try for any triangle.
//
// The distance between two convex shapes is convex along a straight path, so
// Newton's method closes in on the first touch and never passes it. A face takes
// one round, an edge a few.
func (q *sweepQuery) test(t *Triangle, normal geom.Vec3, i int32) float64 {
	const (
		maxRounds = 32
		parallel  = 1e-10 // closing by less than this is rounding noise
	)

	// Nothing touches the triangle before it touches its plane.
	fraction := 0.0
	facing, _, height := q.axis.side(t, normal)
	if gap := height - q.radius; gap > tolerance {
		closing := -q.delta.Dot(facing)
		if closing < parallel {
			return q.hit.Fraction
		}
		fraction = gap / closing
	}

	for round := 1; fraction <= q.hit.Fraction; round++ {
		s := axis{q.axis.base.Add(q.delta.Scale(fraction)), q.axis.length}.separation(t, normal)
		gap, closing := s.distance-q.radius, -q.delta.Dot(s.normal)
		if closing < parallel {
			break
		}
		if gap <= tolerance || round == maxRounds {
			q.offer(Hit{fraction, s.point, s.normal, normal}, i)
			break
		}
		fraction += gap / closing
	}
	return q.hit.Fraction
}

type overlapQuery struct {
	level   *Level
	axis    axis
	radius  float64
	contact Contact
	spare   Triangle
}

// try tests one triangle. Triangles come in rising order, so ties go to the lowest.
func (q *overlapQuery) try(i int32) bool {
	q.test(q.level.triangle(i, &q.spare))
	return true
}

func (q *overlapQuery) test(t *Triangle, normal geom.Vec3) {
	if _, _, height := q.axis.side(t, normal); height < q.radius {
		s := q.axis.separation(t, normal)
		if depth := q.radius - s.distance; depth > tolerance && depth > q.contact.Depth {
			q.contact = Contact{depth, s.point, s.normal}
		}
	}
}
