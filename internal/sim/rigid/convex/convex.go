// Package convex is the geometry of the rigid-body solver: balls, capsules, hulls and
// triangles, how far apart two of them are, and where they touch.
package convex

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
)

type vec = geom.Vec3

// Convex is all that is within Radius of a core: a point, a segment or, with no radius, a polyhedron.
type Convex struct {
	Points []vec
	// Centre is the middle of a ball of radius Inner that it holds, and of one of radius Outer that holds it.
	Centre vec
	// normals has one for each face. A box's are in opposite pairs.
	normals []vec
	*Mesh
}

// Mesh is the part of a [Convex] that stays the same as it moves.
type Mesh struct {
	Radius, Inner, Outer float64
	// faces lists each face's corners, anticlockwise from outside. Only the first wide of them have any area.
	faces [][]uint8
	wide  int
	edges []edge
	// half is a box's half sides, and zero for all else.
	half vec
}

// edge joins two corners, and lies between two faces.
type edge struct{ from, to, left, right uint8 }

// Round returns the ball round one point, or the capsule round two.
func Round(radius float64, points ...geom.Vec3) Convex {
	centre := points[0].Lerp(points[len(points)-1], 0.5)
	return Convex{Points: points, Centre: centre, Mesh: &Mesh{Radius: radius, Inner: radius, Outer: radius + points[0].Sub(centre).Len()}}
}

// Triangle is a prism with no thickness, so that it needs no code of its own.
type Triangle struct {
	Convex
	store [8]vec
}

var prism = Mesh{
	faces: [][]uint8{{0, 1, 2}, {0, 2, 1}, {0, 1}, {1, 2}, {2, 0}},
	wide:  2,
	edges: []edge{{0, 1, 0, 2}, {1, 2, 0, 3}, {2, 0, 0, 4}, {0, 1, 1, 2}, {1, 2, 1, 3}, {2, 0, 1, 4}},
}

// Set gives the triangle its corners and its normal. It reports false, and
// may leave the work undone, if the triangle is surely not within reach of a point.
func (t *Triangle) Set(corners *[3]geom.Vec3, normal, near geom.Vec3, reach float64) bool {
	if math.Abs(near.Sub(corners[0]).Dot(normal)) > reach {
		return false
	}
	for i := range 3 {
		out := corners[(i+1)%3].Sub(corners[i]).Cross(normal)
		out = out.Scale(1 / out.Len())
		if near.Sub(corners[i]).Dot(out) > reach {
			return false
		}
		t.store[i], t.store[5+i] = corners[i], out
	}
	t.store[3], t.store[4] = normal, normal.Scale(-1)
	t.Points, t.normals, t.Mesh = t.store[:3], t.store[3:], &prism
	return true
}

// Place makes c a copy of another, turned and then moved. It appends what it needs to store, and returns that.
func (c *Convex) Place(from *Convex, turn *Matrix, move geom.Vec3, store []geom.Vec3) []geom.Vec3 {
	first, middle := len(store), len(store)+len(from.Points)
	store = slices.Grow(store, len(from.Points)+len(from.normals))[:middle+len(from.normals)]
	c.Points, c.normals, c.Centre, c.Mesh = store[first:middle], store[middle:], turn.Apply(from.Centre).Add(move), from.Mesh
	if c.half.X > 0 {
		c.placeBox(from, turn)
		return store
	}
	for i := range from.Points {
		c.Points[i] = turn.Apply(from.Points[i]).Add(move)
	}
	for i := range from.normals {
		c.normals[i] = turn.Apply(from.normals[i])
	}
	return store
}

// Bounds sets a box to the least that holds c.
func (c *Convex) Bounds(b *geom.Box) { c.TurnedBounds(b, &identity) }

var identity = Matrix{vec{X: 1}, vec{Y: 1}, vec{Z: 1}}

// TurnedBounds sets a box to the least that holds c after a turn about the origin.
func (c *Convex) TurnedBounds(b *geom.Box, turn *Matrix) {
	centre, half := turn.Apply(c.Centre), vec{X: c.Radius, Y: c.Radius, Z: c.Radius}
	switch {
	case c.half.X > 0:
		for i, side := range [3]float64{c.half.X, c.half.Y, c.half.Z} {
			half = half.Add(abs(turn.Apply(c.normals[2*i])).Scale(side))
		}
	case c.wide == 0:
		half = half.Add(abs(turn.Apply(c.Points[0]).Sub(centre)))
	}
	b.Min, b.Max = centre.Sub(half), centre.Add(half)
	for i := 0; i < len(c.Points) && half.X == 0; i++ {
		p := turn.Apply(c.Points[i])
		b.Min = vec{X: Min(b.Min.X, p.X), Y: Min(b.Min.Y, p.Y), Z: Min(b.Min.Z, p.Z)}
		b.Max = vec{X: Max(b.Max.X, p.X), Y: Max(b.Max.Y, p.Y), Z: Max(b.Max.Z, p.Z)}
	}
}

// Triangles returns a polyhedron's surface, as indices of its points.
func (c *Convex) Triangles() (all [][3]int) {
	for _, f := range c.faces {
		for i := 2; i < len(f); i++ {
			all = append(all, [3]int{int(f[0]), int(f[i-1]), int(f[i])})
		}
	}
	return all
}

// Face returns the normal of the face that looks most nearly in a direction. If c is round, that is the direction itself.
func (c *Convex) Face(direction geom.Vec3) geom.Vec3 {
	if c.wide == 0 {
		return direction
	}
	return c.normals[c.facing(direction)]
}

func (c *Convex) facing(direction vec) (face int) {
	most := -math.MaxFloat64
	for i := range c.normals[:c.wide] {
		if d := c.normals[i].Dot(direction); d > most {
			most, face = d, i
		}
	}
	return face
}

// lowest returns the point of the core that is least far along a direction, and how far that is.
func (c *Convex) lowest(direction vec) (point int, least float64) {
	least = math.MaxFloat64
	for i := range c.Points {
		if d := c.Points[i].Dot(direction); d < least {
			least, point = d, i
		}
	}
	return point, least
}

// height returns how far a point is above a face's plane.
func (c *Convex) height(face int, p vec) float64 {
	return p.Sub(c.Points[c.faces[face][0]]).Dot(c.normals[face])
}

// covers reports whether a point lies over a face.
func (c *Convex) covers(face int, p vec) bool {
	corners, normal := c.faces[face], c.normals[face]
	from := c.Points[corners[len(corners)-1]]
	for _, i := range corners {
		to := c.Points[i]
		if to.Sub(from).Cross(normal).Dot(p.Sub(from)) > 0 {
			return false
		}
		from = to
	}
	return true
}
