package convex

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
)

// MaxVertices is the most corners that a hull may have.
const MaxVertices = 64

const (
	// cells is the width of the lattice to which a cloud is snapped. On it, a triple product is exact in a float64.
	cells = 1 << 17
	// flat is how many cells a point may be from a plane and still count as on it.
	flat = 4
)

var errFlat = errors.New("the hull's points lie in one plane")

// Hull returns the convex hull of some points. The hull of its own Points is the same, bit for bit.
func Hull(points []geom.Vec3) (Convex, error) {
	for {
		var w wrapping
		if err := w.wrap(points); err != nil {
			return Convex{}, err
		}
		var corners []vec
		for i, p := range points {
			if slices.ContainsFunc(w.facets, func(f facet) bool { return slices.Contains(f.corners[:], i) }) {
				corners = append(corners, p)
			}
		}
		if len(corners) > MaxVertices {
			return Convex{}, errTooMany()
		}
		if len(corners) == len(points) {
			return w.polyhedron(corners), nil
		}
		points = corners
	}
}

func errTooMany() error {
	return fmt.Errorf("the hull has over %d vertices; simplify it", MaxVertices)
}

// wrapping is a hull of triangles, grown by the point that is furthest outside it.
type wrapping struct {
	points []vec // on the lattice
	facets []facet
}

type facet struct {
	corners [3]int
	cross   vec
	area    float64 // twice over
}

func (w *wrapping) add(a, b, c int) {
	cross := w.points[b].Sub(w.points[a]).Cross(w.points[c].Sub(w.points[a]))
	w.facets = append(w.facets, facet{[3]int{a, b, c}, cross, cross.Len()})
}

func (w *wrapping) height(f *facet, p vec) float64 {
	return p.Sub(w.points[f.corners[0]]).Dot(f.cross) / f.area
}

// furthest returns the point with the greatest distance, or -1 if all are near. Of
// points that tie, as those along an edge do, it takes the outermost, which is a corner.
func (w *wrapping) furthest(distance func(vec) float64) int {
	best, most := -1, 0.0
	for i, p := range w.points {
		if d := distance(p); d > flat {
			if d += p.Dot(p) / (50 * cells); d > most {
				best, most = i, d
			}
		}
	}
	return best
}

func (w *wrapping) wrap(points []vec) error {
	box := geom.BoxAt(points[0])
	for _, p := range points {
		box = box.Include(p)
	}
	size := box.Size()
	for _, p := range points {
		p = p.Sub(box.Center()).Scale(cells / max(size.X, size.Y, size.Z, 1e-9))
		w.points = append(w.points, vec{X: math.Floor(p.X + 0.5), Y: math.Floor(p.Y + 0.5), Z: math.Floor(p.Z + 0.5)})
	}
	a := max(w.furthest(vec.Len), 0)
	b := max(w.furthest(func(p vec) float64 { return p.Sub(w.points[a]).Len() }), 0)
	along := w.points[b].Sub(w.points[a]).Unit()
	c := w.furthest(func(p vec) float64 { return p.Sub(w.points[a]).Cross(along).Len() })
	if c < 0 {
		return errFlat
	}
	w.add(a, b, c)
	w.add(a, c, b)
	for range 2 * MaxVertices {
		next := w.furthest(func(p vec) (most float64) {
			for i := range w.facets {
				most = Max(most, w.height(&w.facets[i], p))
			}
			return most
		})
		switch {
		case next >= 0:
			w.grow(next)
		case len(w.facets) == 2:
			return errFlat
		default:
			return nil
		}
	}
	return errTooMany()
}

// grow replaces the facets that a point sees with a cone from their rim.
func (w *wrapping) grow(point int) {
	var seen [][2]int
	kept := w.facets[:0]
	for _, f := range w.facets {
		if c := f.corners; w.height(&f, w.points[point]) > 0 {
			seen = append(seen, [2]int{c[0], c[1]}, [2]int{c[1], c[2]}, [2]int{c[2], c[0]})
		} else {
			kept = append(kept, f)
		}
	}
	w.facets = kept
	for _, e := range seen {
		if !slices.Contains(seen, [2]int{e[1], e[0]}) {
			w.add(e[0], e[1], point)
		}
	}
}

// polyhedron merges the facets of each plane into one face, starting from the largest.
func (w *wrapping) polyhedron(points []vec) Convex {
	c := Convex{Points: points, Mesh: &Mesh{Inner: math.MaxFloat64}}
	var faceOf [MaxVertices][MaxVertices]uint8 // of each directed edge, plus 1
	for left := w.facets; len(left) > 0; c.wide++ {
		plane := left[0]
		for _, f := range left {
			if f.area > plane.area {
				plane = f
			}
		}
		var corners []uint8
		rest := left[:0]
		for _, f := range left {
			off := func(i int) bool { return math.Abs(w.height(&plane, w.points[i])) > flat }
			if f.cross.Dot(plane.cross) <= 0 || slices.ContainsFunc(f.corners[:], off) {
				rest = append(rest, f)
				continue
			}
			for i, from := range f.corners {
				faceOf[from][f.corners[(i+1)%3]] = uint8(c.wide + 1)
				if !slices.Contains(corners, uint8(from)) {
					corners = append(corners, uint8(from))
				}
			}
		}
		left = rest
		origin := points[plane.corners[0]]
		c.addFace(corners, points[plane.corners[1]].Sub(origin).Cross(points[plane.corners[2]].Sub(origin)).Unit())
	}
	for from := range points {
		c.Centre = c.Centre.Add(points[from].Scale(1 / float64(len(points))))
		for to := range from {
			if left, right := faceOf[from][to], faceOf[to][from]; left != right {
				c.edges = append(c.edges, edge{uint8(from), uint8(to), left - 1, right - 1})
			}
		}
	}
	var moments Moments
	moments.Add(&c)
	c.Centre = moments.Centre()
	for face := range c.faces {
		c.Inner = min(c.Inner, -c.height(face, c.Centre))
	}
	for _, p := range points {
		c.Outer = max(c.Outer, p.Sub(c.Centre).Len())
	}
	return c
}

// addFace puts a face's corners in order round its first.
func (c *Convex) addFace(corners []uint8, normal vec) {
	from := func(i int) vec { return c.Points[corners[i]].Sub(c.Points[corners[0]]) }
	for i := 2; i < len(corners); i++ {
		for j := i; j > 1 && from(j-1).Cross(from(j)).Dot(normal) < 0; j-- {
			corners[j-1], corners[j] = corners[j], corners[j-1]
		}
	}
	c.faces, c.normals = append(c.faces, corners), append(c.normals, normal)
}
