package level

import (
	"math/bits"

	"github.com/gaitnet/gait/geom"
)

// firstTerrainTriangle numbers terrain's triangles after any mesh's, so that they lose ties.
const firstTerrainTriangle = 1 << 30

func terrainTriangle(x, z, half int) int32 {
	return int32(firstTerrainTriangle + (z*(MaxHeightfieldSide-1)+x)*2 + half)
}

// These three go on with a query that has tried the meshes. The terrain may be nil.

func (t *terrain) ray(q *rayQuery) {
	if t != nil {
		t.along(geom.BoxAt(q.from).Grow(padding), q.delta, q.hit.Fraction, func(tri Triangle, i int32) float64 { return q.test(&tri, tri.Normal(), i) })
	}
}

func (t *terrain) sweep(q *sweepQuery, c *Capsule) {
	if t != nil {
		t.along(c.box(), q.delta, q.hit.Fraction, func(tri Triangle, i int32) float64 { return q.test(&tri, tri.Normal(), i) })
	}
}

func (t *terrain) overlap(q *overlapQuery, box *geom.Box) {
	if t != nil {
		t.within(box, func(tri Triangle, _ int32) { q.test(&tri, tri.Normal()) })
	}
}

func (t *terrain) appendTriangles(to []Triangle, box *geom.Box) []Triangle {
	t.within(box, func(tri Triangle, _ int32) {
		if b := tri.box(); overlap(&b, box) {
			to = append(to, tri)
		}
	})
	return to
}

// within visits, in rising order, the triangles of the cells that meet a box.
func (t *terrain) within(box *geom.Box, visit func(Triangle, int32)) {
	if !overlap(&t.bounds, box) {
		return
	}
	a := t.cellsIn(box, t.area)
	for z := a.z0; z < a.z1; z++ {
		for x := a.x0; x < a.x1; x++ {
			corners, solid := t.corners(x, z)
			if s := spanOf(corners); solid && t.y(s.high) >= box.Min.Y && t.y(s.low) <= box.Max.Y {
				both := t.triangles(oneCell(x, z), corners)
				visit(both[0], terrainTriangle(x, z, 0))
				visit(both[1], terrainTriangle(x, z, 1))
			}
		}
	}
}

// along visits the triangles of the cells that the box start meets as it moves by up to limit of
// delta, roughly near ones first. Visit returns the fraction of delta still of interest.
func (t *terrain) along(start geom.Box, delta geom.Vec3, limit float64, visit func(Triangle, int32) float64) {
	whole := start
	stretch(&whole, delta)
	if overlap(&t.bounds, &whole) {
		p := path{start, geom.Vec3{X: 1 / delta.X, Y: 1 / delta.Y, Z: 1 / delta.Z}}
		t.search(&p, t.cellsIn(&whole, t.area), limit, visit)
	}
}

// search halves an area until it is small, as if descending a tree, and returns the new limit.
func (t *terrain) search(p *path, a area, limit float64, visit func(Triangle, int32) float64) float64 {
	const small = 3
	if a.x1-a.x0 <= small && a.z1-a.z0 <= small {
		return t.searchCells(p, a, limit, visit)
	}
	s := t.spanOver(a)
	if box := t.box(a, s); s.low > s.high || p.enters(&box) > limit {
		return limit
	}
	near, far, backwards := a, a, false
	if a.x0^(a.x1-1) > a.z0^(a.z1-1) {
		near.x1 = roundest(a.x0, a.x1)
		far.x0, backwards = near.x1, p.inverse.X < 0
	} else {
		near.z1 = roundest(a.z0, a.z1)
		far.z0, backwards = near.z1, p.inverse.Z < 0
	}
	if backwards {
		near, far = far, near
	}
	return t.search(p, far, t.search(p, near, limit, visit), visit)
}

// roundest returns the number between lo and hi that the highest power of two divides. Cuts there follow tiles and blocks.
func roundest(lo, hi int) int { return (hi - 1) &^ (1<<(bits.Len(uint(lo^(hi-1)))-1) - 1) }

// spanOver returns a span that holds an area's samples.
func (t *terrain) spanOver(a area) span {
	if !a.inOne(tileCells) {
		return t.span
	}
	switch tl := t.tiles[t.slot(a.x0, a.z0)]; {
	case tl == nil:
		return noSpan
	case a.inOne(blockCells):
		return *tl.block(a.x0, a.z0)
	default:
		return tl.span
	}
}

func (t *terrain) searchCells(p *path, a area, limit float64, visit func(Triangle, int32) float64) float64 {
	for z := a.z0; z < a.z1; z++ {
		for x := a.x0; x < a.x1; x++ {
			corners, solid := t.corners(x, z)
			if box := t.box(oneCell(x, z), spanOf(corners)); solid && p.enters(&box) <= limit {
				both := t.triangles(oneCell(x, z), corners)
				visit(both[0], terrainTriangle(x, z, 0))
				limit = visit(both[1], terrainTriangle(x, z, 1))
			}
		}
	}
	return limit
}
