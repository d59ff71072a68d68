package nav

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/nav/internal/lattice"
)

// link is a way out of one polygon into another.
type link struct {
	// left and right are the ends of the opening, as seen when going through it.
	left, right geom.Vec3
	from, to    int32
	// portal numbers the opening. The link back has the same number.
	portal int32
	// leg is 0 unless it leads off the mesh, from left to right. It then numbers a search's legs, from 1.
	leg int32
}

// line is a line on the map, the same for all edges that lie along it.
type line struct{ dx, dz, offset int64 }

// border is an edge of a polygon, as a stretch of its line.
type border struct {
	line       line
	start, end int64
	low, high  geom.Vec3 // the corners at start and end
	polygon    int32
	forward    bool // the polygon is on the line's left
}

func newBorder(polygon int32, a, b lattice.Point) border {
	forward := cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Z, b.Z)) < 0
	if !forward {
		a, b = b, a
	}
	dx, dz := int64(b.X-a.X), int64(b.Z-a.Z)
	divisor := dx
	for rest := max(dz, -dz); rest != 0; {
		divisor, rest = rest, divisor%rest
	}
	dx, dz = dx/divisor, dz/divisor
	e := border{line{dx, dz, dx*int64(a.Z) - dz*int64(a.X)}, int64(a.X), int64(b.X), vec(a), vec(b), polygon, forward}
	if dx == 0 {
		e.start, e.end = int64(a.Z), int64(b.Z)
	}
	return e
}

func (e *border) heightAt(place int64) float64 {
	return geom.Lerp(e.low.Y, e.high.Y, float64(place-e.start)/float64(e.end-e.start))
}

// connect links the polygons whose edges lie along each other. They need share
// no corners, so tiles of any size fit together.
func (m *Mesh) connect() error {
	var borders []border
	for i, p := range m.polygons {
		for j := range p.corners {
			a, b := p.corners.Edge(j)
			borders = append(borders, newBorder(int32(i), a, b))
		}
	}
	slices.SortFunc(borders, func(a, b border) int {
		if a.line != b.line {
			return cmp.Or(cmp.Compare(a.line.dx, b.line.dx), cmp.Compare(a.line.dz, b.line.dz), cmp.Compare(a.line.offset, b.line.offset))
		}
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.polygon, b.polygon))
	})
	// These limits allow hundreds of floors. Without them, many copies of one polygon would take quadratic time and space.
	tries, maxLinks := 1024*len(borders), 8*len(borders)
	for i := range borders {
		a := &borders[i]
		for j := i + 1; j < len(borders) && borders[j].line == a.line && borders[j].start < a.end; j++ {
			tries--
			if tries < 0 || len(m.links) > maxLinks {
				return errors.New("too many polygons lie on top of each other")
			}
			m.join(a, &borders[j])
		}
	}
	slices.SortFunc(m.links, func(a, b link) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.portal, b.portal)) })
	for i, l := range m.links {
		p := &m.polygons[l.from]
		if p.endLink == 0 {
			p.firstLink = int32(i)
		}
		p.endLink = int32(i + 1)
	}
	return nil
}

// opening returns where two borders overlap on the map, the second starting no earlier, if they face each other at one height.
func (m *Mesh) opening(a, b *border) (low, high geom.Vec3, ok bool) {
	low, high, end := b.low, b.high, b.end
	if a.end < end {
		high, end = a.high, a.end
	}
	gap := max(math.Abs(a.heightAt(b.start)-low.Y), math.Abs(a.heightAt(end)-b.heightAt(end)))
	return low, high, a.forward != b.forward && gap <= m.scale.seam
}

// join links two borders that have an opening.
func (m *Mesh) join(a, b *border) {
	low, high, ok := m.opening(a, b)
	if !ok {
		return
	}
	if !a.forward {
		a, b = b, a
	}
	portal := int32(arrival + 1 + len(m.links)/2)
	m.links = append(m.links, link{high, low, a.polygon, b.polygon, portal, 0}, link{low, high, b.polygon, a.polygon, portal, 0})
}

// findIslands numbers the connected parts, from 1.
func (m *Mesh) findIslands() {
	var island int32
	var pending []int32
	for i := range m.polygons {
		if m.polygons[i].island != 0 {
			continue
		}
		island++
		m.polygons[i].island = island
		for pending = append(pending, int32(i)); len(pending) > 0; {
			first, end := m.linksOf(pending[len(pending)-1])
			pending = pending[:len(pending)-1]
			for _, l := range m.links[first:end] {
				if next := &m.polygons[l.to]; next.island == 0 {
					next.island, pending = island, append(pending, l.to)
				}
			}
		}
	}
}
