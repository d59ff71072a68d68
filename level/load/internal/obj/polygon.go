package obj

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
)

// testsPerTriangle scales the limit on the work of cutting up concave faces,
// which grows at least with the square of their corners.
const testsPerTriangle = 64

var errTangled = errors.New("the face crosses itself")

// corner is a polygon's vertex, seen in its plane and linked to its neighbours.
type corner struct {
	at         geom.Vec2
	prev, next int
}

// earClipper splits polygons into triangles by clipping ears.
type earClipper struct {
	corners []corner
	reflex  []int // the corners that are not convex: only they can be inside an ear
	budget  int64
}

// triangulate appends the len(polygon)-2 triangles that cover polygon, wound
// like it, as the indices of their corners. With errTangled they are still there, but may stray outside it.
func (c *earClipper) triangulate(dst [][3]int32, polygon []geom.Vec3, indices []int32) ([][3]int32, error) {
	if len(polygon) == 3 {
		return append(dst, [3]int32(indices)), nil
	}
	c.flatten(polygon)
	var err error
	// Starting at 1 makes a convex polygon a fan around its first corner, so a
	// bent quad gets the diagonal that renderers give it.
	i, misses := 1, 0
	for left := len(polygon); left > 2; {
		c.budget -= int64(len(c.reflex))
		if c.budget < 0 {
			return nil, fmt.Errorf("a concave face of %d corners is too intricate; triangulate it on export", len(polygon))
		}
		prev, next := c.corners[i].prev, c.corners[i].next
		if left > 3 && err == nil && !c.isEar(i) {
			misses++
			if misses < left {
				i = next
				continue
			}
			err = errTangled
		}
		if left == 3 && c.turn(i) < -c.tolerance(i) {
			err = errTangled
		}
		dst = append(dst, [3]int32{indices[prev], indices[i], indices[next]})
		c.clip(i)
		i, misses, left = next, 0, left-1
	}
	return dst, err
}

// flatten views the polygon along the axis it faces most, from the side where
// it runs anticlockwise. Measuring from its first corner keeps the precision.
func (c *earClipper) flatten(polygon []geom.Vec3) {
	var normal geom.Vec3
	for i := 2; i < len(polygon); i++ {
		normal = normal.Add(polygon[i-1].Sub(polygon[0]).Cross(polygon[i].Sub(polygon[0])))
	}
	x, y, z := math.Abs(normal.X), math.Abs(normal.Y), math.Abs(normal.Z)
	c.corners, c.reflex = c.corners[:0], c.reflex[:0]
	for i, p := range polygon {
		p = p.Sub(polygon[0])
		at, facing := geom.Vec2{X: p.X, Y: p.Y}, normal.Z
		if y >= x && y >= z {
			at, facing = geom.Vec2{X: p.Z, Y: p.X}, normal.Y
		} else if x >= z {
			at, facing = geom.Vec2{X: p.Y, Y: p.Z}, normal.X
		}
		if facing < 0 {
			at.X = -at.X
		}
		c.corners = append(c.corners, corner{at: at, prev: (i + len(polygon) - 1) % len(polygon), next: (i + 1) % len(polygon)})
	}
	for i := range c.corners {
		if c.turn(i) <= c.tolerance(i) {
			c.reflex = append(c.reflex, i)
		}
	}
}

func (c *earClipper) clip(i int) {
	prev, next := c.corners[i].prev, c.corners[i].next
	c.corners[prev].next, c.corners[next].prev = next, prev
	c.reflex = slices.DeleteFunc(c.reflex, func(d int) bool { return d == i || d == prev || d == next })
	for _, neighbour := range [2]int{prev, next} {
		if c.turn(neighbour) <= c.tolerance(neighbour) {
			c.reflex = append(c.reflex, neighbour)
		}
	}
}

func (c *earClipper) around(i int) (a, b, d geom.Vec2) {
	return c.corners[c.corners[i].prev].at, c.corners[i].at, c.corners[c.corners[i].next].at
}

// turn is positive at a convex corner.
func (c *earClipper) turn(i int) float64 { return side(c.around(i)) }

// tolerance is how far rounding may put side from zero for points in a line
// near corner i.
func (c *earClipper) tolerance(i int) float64 {
	a, b, d := c.around(i)
	return float64(1e-9 * max(a.Sub(b).Dot(a.Sub(b)), d.Sub(b).Dot(d.Sub(b))))
}

// isEar reports whether cutting off corner i removes only what is inside the polygon.
func (c *earClipper) isEar(i int) bool {
	turn, tolerance := c.turn(i), c.tolerance(i)
	if turn <= tolerance {
		return turn >= -tolerance // a straight corner has no area to get wrong
	}
	a, b, d := c.around(i)
	for _, index := range c.reflex {
		p := c.corners[index].at
		if p == a || p == b || p == d {
			continue // the two sides of a bridge to a hole share their ends
		}
		if min(side(a, b, p), side(b, d, p), side(d, a, p)) >= -tolerance {
			return false
		}
	}
	return true
}

// side is positive if p is to the left of the line from a to b.
func side(a, b, p geom.Vec2) float64 {
	u, v := b.Sub(a), p.Sub(a)
	return float64(u.X*v.Y) - float64(u.Y*v.X)
}
