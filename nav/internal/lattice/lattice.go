// Package lattice has polygons with integer corners, so that tests of side and overlap are exact.
package lattice

import (
	"math"
	"slices"
)

const (
	// MaxCorners is the most corners that a polygon has.
	MaxCorners = 12
	// MaxCoordinate keeps products of differences within an int64.
	MaxCoordinate = 1<<30 - 1
	// PerMetre is how many units of height there are to the metre.
	PerMetre = 1024
)

// Point is a corner. X and Z are in cells, whose size the caller chooses.
type Point struct{ X, Y, Z int32 }

// Units converts metres to the units of [Point.Y].
func Units(metres float64) int32 { return int32(math.Round(metres * PerMetre)) }

// Turn is twice the area of a triangle on the map. It is positive if c is to the
// left of the line from a to b, where +Z is to the left of +X.
func Turn(a, b, c Point) int64 {
	return int64(b.X-a.X)*int64(c.Z-a.Z) - int64(b.Z-a.Z)*int64(c.X-a.X)
}

// Polygon lists its corners with the inside on the left.
type Polygon []Point

// Edge returns the ends of the edge that starts at corner i.
func (p Polygon) Edge(i int) (from, to Point) { return p[i], p[(i+1)%len(p)] }

// Around returns corner i between its neighbours.
func (p Polygon) Around(i int) (before, at, after Point) {
	return p[(i+len(p)-1)%len(p)], p[i], p[(i+1)%len(p)]
}

// Convex reports whether p goes once round a convex area. Corners may be straight.
func (p Polygon) Convex() bool {
	hasArea := false
	for i := range p {
		a, b := p.Edge(i)
		for j, c := range p {
			turn := Turn(a, b, c)
			if turn < 0 || j != i && c.X == a.X && c.Z == a.Z {
				return false
			}
			hasArea = hasArea || turn > 0
		}
	}
	return hasArea
}

// IsEar reports whether corner i can be cut off a simple polygon, leaving a
// simple polygon inside it.
func (p Polygon) IsEar(i int) bool {
	a, b, c := p.Around(i)
	return Turn(a, b, c) > 0 && !slices.ContainsFunc(p, func(q Point) bool {
		return q != a && q != b && q != c && Turn(a, b, q) >= 0 && Turn(b, c, q) >= 0 && Turn(c, a, q) >= 0
	})
}

// Split cuts a simple polygon into few convex ones, after Hertel and Mehlhorn:
// into triangles first, which are then joined wherever the result is convex.
func (p Polygon) Split() []Polygon {
	var parts []Polygon
	rest := slices.Clone(p)
	for ear := rest.shortestEar(); ear >= 0; ear = rest.shortestEar() {
		a, b, c := rest.Around(ear)
		parts = append(parts, Polygon{c, a, b})
		rest = slices.Delete(rest, ear, ear+1)
	}
	// The last cuts are the longest, so undoing those first leaves no slivers.
	for i := len(parts) - 2; i >= 0; i-- {
		for j := i + 1; j < len(parts); j++ {
			if joined := parts[j].join(parts[i]); joined != nil {
				parts[j], parts[i] = joined, nil
				break
			}
		}
	}
	return slices.DeleteFunc(parts, func(part Polygon) bool { return part == nil })
}

// shortestEar returns the corner that comes off with the shortest cut, or -1.
func (p Polygon) shortestEar() int {
	best, shortest := -1, int64(math.MaxInt64)
	for i := range p {
		a, _, c := p.Around(i)
		dx, dz := int64(c.X-a.X), int64(c.Z-a.Z)
		if length := dx*dx + dz*dz; length < shortest && p.IsEar(i) {
			best, shortest = i, length
		}
	}
	return best
}

// join returns p with a triangle added along the triangle's first edge, or nil
// if p lacks that edge or would not stay convex.
func (p Polygon) join(triangle Polygon) Polygon {
	for i := range p {
		if a, b := p.Edge(i); a == triangle[1] && b == triangle[0] && len(p) < MaxCorners {
			if joined := slices.Insert(slices.Clone(p), i+1, triangle[2]); joined.Convex() {
				return joined
			}
		}
	}
	return nil
}

// HeightAt returns a convex polygon's height in metres over a point, if that is within it or on its edge.
func (p Polygon) HeightAt(x, z int32) (metres float64, inside bool) {
	at := Point{X: x, Z: z}
	for i := 2; i < len(p); i++ {
		a, b, c := p[0], p[i-1], p[i]
		u, v, w := Turn(b, c, at), Turn(c, a, at), Turn(a, b, at)
		if area := u + v + w; area > 0 && min(u, v, w) >= 0 {
			rise := float64(float64(v)*float64(b.Y-a.Y)) + float64(float64(w)*float64(c.Y-a.Y))
			return float64((float64(a.Y) + rise/float64(area)) / PerMetre), true
		}
	}
	return 0, false
}
