package level

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

// tolerance is the distance that counts as touching. It is far above the
// rounding error of a coordinate, and far below anything a game can see.
const tolerance = 1e-7

// Normal returns the unit normal on the side from which the corners run
// anticlockwise, or zero if the triangle has no area.
func (t Triangle) Normal() geom.Vec3 { return t.cross().Unit() }

// Area returns the area in square metres.
func (t Triangle) Area() float64 { return float64(t.cross().Len() / 2) }

func (t *Triangle) cross() geom.Vec3 { return t[1].Sub(t[0]).Cross(t[2].Sub(t[0])) }

func (t *Triangle) box() geom.Box { return geom.BoxAt(t[0]).Include(t[1]).Include(t[2]) }

// HasArea is false for what [Bake] drops: points, lines, and slivers so thin that
// their normal would be rounding noise.
func (t Triangle) HasArea() bool {
	const thinnest = 1e-9
	a, b := t[1].Sub(t[0]), t[2].Sub(t[0])
	cross := a.Cross(b)
	// Nearly all pass the first test, which is stricter and far cheaper.
	return cross.Dot(cross) > 10*thinnest*thinnest*(a.Dot(a)+b.Dot(b)) || cross.Len() > thinnest*t.box().Size().Len()
}

// covers reports whether p lies over the triangle, seen along its normal.
// Edges count, with tolerance, so that nothing slips between neighbours.
func (t *Triangle) covers(p, normal geom.Vec3) bool {
	from := &t[2]
	for i := range t {
		edge := t[i].Sub(*from)
		inside := edge.Cross(p.Sub(*from)).Dot(normal)
		if inside < 0 && inside*inside > tolerance*tolerance/100*edge.Dot(edge) {
			return false
		}
		from = &t[i]
	}
	return true
}

// axis is the upright segment at the core of a capsule.
type axis struct {
	base   geom.Vec3
	length float64
}

// separation is the shortest way between an axis and a triangle.
type separation struct {
	// distance is negative if the axis pierces the triangle.
	distance float64
	point    geom.Vec3 // the nearest, on the triangle
	normal   geom.Vec3 // towards the axis
}

// side returns the triangle's normal on the side where most of the axis is, the
// end of the axis that is least far along it, and that end's height over the plane.
func (a axis) side(t *Triangle, normal geom.Vec3) (facing, end geom.Vec3, height float64) {
	bottom := a.base.Sub(t[0]).Dot(normal)
	top := bottom + float64(a.length*normal.Y)
	if bottom+top < 0 {
		normal, bottom, top = normal.Scale(-1), -bottom, -top
	}
	if top < bottom {
		return normal, geom.Vec3{X: a.base.X, Y: a.base.Y + a.length, Z: a.base.Z}, top
	}
	return normal, a.base, bottom
}

// separation finds the nearest points of the axis and a triangle.
func (a axis) separation(t *Triangle, normal geom.Vec3) separation {
	facing, end, height := a.side(t, normal)
	point := end.Sub(facing.Scale(height))
	if height < 0 {
		point = geom.Vec3{X: end.X, Y: end.Y - height/facing.Y, Z: end.Z}
	}
	if t.covers(point, normal) {
		return separation{height, point, facing}
	}

	// The point of the axis nearest the plane is not over the face, so an edge is nearest.
	var away geom.Vec3
	least := math.Inf(1)
	from := &t[2]
	for i := range t {
		onEdge, offset := a.nearestOnEdge(*from, t[i])
		if square := offset.Dot(offset); square < least {
			least, point, away = square, onEdge, offset
		}
		from = &t[i]
	}
	distance := math.Sqrt(least)
	if distance < tolerance {
		return separation{distance, point, facing}
	}
	return separation{distance, point, away.Scale(1 / distance)}
}

// nearestOnEdge returns the point of an edge that is nearest the axis, and the
// shortest way from there to the axis.
func (a axis) nearestOnEdge(from, to geom.Vec3) (point, offset geom.Vec3) {
	edge, start := to.Sub(from), a.base.Sub(from)
	along, square := start.Ground().Dot(edge.Ground()), edge.Ground().Dot(edge.Ground())
	s := clampedRatio(along, square)

	// That is the answer seen from above. It is right unless it is past an end of the axis.
	if y := float64(edge.Y*s) - start.Y; y < 0 || y > a.length {
		if y > 0 {
			start.Y += a.length
		}
		s = clampedRatio(along+float64(start.Y*edge.Y), square+float64(edge.Y*edge.Y))
		return from.Add(edge.Scale(s)), start.Sub(edge.Scale(s))
	}
	offset = start.Sub(edge.Scale(s))
	offset.Y = 0
	return from.Add(edge.Scale(s)), offset
}

// clampedRatio returns part/whole, clamped to 0..1.
func clampedRatio(part, whole float64) float64 {
	if part <= 0 {
		return 0
	}
	if part >= whole {
		return 1
	}
	return part / whole
}
