package occlusion

import (
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

const (
	// squeeze is how near to walls all of an opening must be to count as narrow: one that can be seen through, but not walked through.
	squeeze = 0.12
	// LeastRadius is that of the smallest ball that is sure to pass no narrow opening.
	LeastRadius = 2 * squeeze
)

// Wall is a triangle that can be neither seen nor walked through.
type Wall struct {
	level.Triangle
	// Builder, unless 0, is a player who may take it away at any moment, so that it hides nothing from that one.
	Builder int64
}

// slab is a wall with some thickness.
type slab struct {
	plane   plane
	builder int64
	// thin and fat are the sides of the wall when it is thickened by a seam, and by a squeeze. Box holds the cell's part of both.
	thin, fat []plane
	box       geom.Box
}

func newSlab(w Wall, within geom.Box) *slab {
	s := &slab{plane: planeThrough(w.Triangle[0], w.Normal()), builder: w.Builder, box: within.Grow(geom.Vec3{X: 2 * squeeze, Y: 2 * squeeze, Z: 2 * squeeze})}
	edges := polygon(w.Triangle[:]).edges()
	sides := append([]plane{s.plane, s.plane.flipped()}, edges...)
	// A sharp corner is cut off, or it would grow far more than the edges do.
	for i, edge := range edges {
		if next := edges[(i+1)%len(edges)]; edge.normal.Dot(next.normal) < 0 {
			sides = append(sides, planeThrough(w.Triangle[i], edge.normal.Add(next.normal).Unit()))
		}
	}
	s.thin, s.fat = sides, slices.Clone(sides)
	for i := range sides {
		s.thin[i].offset += seam
		s.fat[i].offset += squeeze
	}
	return s
}

func (s *slab) holds(p geom.Vec3) bool {
	return !slices.ContainsFunc(s.fat, func(side plane) bool { return side.height(p) > 0 })
}

// narrow reports whether all of a polygon is within a squeeze of walls that nobody can take away.
func narrow(g polygon, walls []*slab) bool {
	box := g.bounds()
	near := make([]*slab, 0, 32)
	for _, w := range walls {
		if w.builder != 0 || !w.box.Overlaps(box) || g.outside(w.fat) {
			continue
		}
		if !slices.ContainsFunc(w.fat, func(side plane) bool { return !g.within(side) }) {
			return true
		}
		near = append(near, w)
	}
	free := func(p geom.Vec3) bool {
		return !slices.ContainsFunc(near, func(w *slab) bool { return w.holds(p) })
	}
	if free(g[0].Lerp(g[len(g)/2], 0.5)) || slices.ContainsFunc(g, free) {
		return false
	}
	left := []polygon{g}
	for i := 0; i < len(near) && len(left) > 0; i++ {
		left, _ = subtract(left, near[i].fat)
	}
	return len(left) == 0
}
