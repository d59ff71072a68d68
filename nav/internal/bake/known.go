package bake

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/nav/internal/lattice"
)

// markChanged marks the nodes from which a step could touch something in one of the boxes.
func (b *baker) markChanged(boxes []geom.Box) {
	p := &b.params
	side := p.Radius + float64(2*b.cell)
	for _, box := range boxes {
		box = box.Grow(geom.Vec3{X: side, Y: p.Radius + p.StepHeight + p.SnapDistance, Z: side})
		box.Min.Y -= p.Height
		r := b.within(box)
		for z := r.z0; z <= r.z1; z++ {
			for x := r.x0; x <= r.x1; x++ {
				for i, end := b.nodesAt(x, z); i < end; i++ {
					n := &b.nodes[i]
					n.changed = n.changed || box.Min.Y <= n.y && n.y <= box.Max.Y
				}
			}
		}
	}
}

// within returns the points of the window that are in a box, on the map.
func (b *baker) within(box geom.Box) rect {
	w := b.window
	cells := func(metres float64, lo, hi int32) float64 {
		return geom.Clamp(metres/b.cell, float64(lo-1), float64(hi+1))
	}
	return rect{
		max(w.x0, int32(math.Ceil(cells(box.Min.X, w.x0, w.x1)))), max(w.z0, int32(math.Ceil(cells(box.Min.Z, w.z0, w.z1)))),
		min(w.x1, int32(math.Floor(cells(box.Max.X, w.x0, w.x1)))), min(w.z1, int32(math.Floor(cells(box.Max.Z, w.z0, w.z1)))),
	}
}

// linkKnown joins the neighbours that are on one polygon of an earlier bake, if nothing has changed near them.
func (b *baker) linkKnown(polygons []lattice.Polygon, tile rect) {
	for _, polygon := range polygons {
		r := rect{tile.x1, tile.z1, tile.x0, tile.z0}
		for _, c := range polygon {
			r = rect{min(r.x0, c.X), min(r.z0, c.Z), max(r.x1, c.X), max(r.z1, c.Z)}
		}
		r = rect{max(r.x0, tile.x0), max(r.z0, tile.z0), min(r.x1, tile.x1), min(r.z1, tile.z1)}
		var above [tileCells + 1]int32 // the last row's nodes
		for z := r.z1; z >= r.z0; z-- {
			beside := int32(none)
			for x := r.x1; x >= r.x0; x-- {
				here := b.nodeOn(polygon, x, z)
				if here != none && beside != none {
					b.nodes[here].links[east], b.nodes[beside].links[west] = beside, here
				}
				if next := above[x-r.x0]; here != none && z < r.z1 && next != none {
					b.nodes[here].links[north], b.nodes[next].links[south] = next, here
				}
				beside, above[x-r.x0] = here, here
			}
		}
	}
}

// nodeOn returns the unchanged node of a column that is on a polygon, or none.
func (b *baker) nodeOn(polygon lattice.Polygon, x, z int32) int32 {
	y, inside := polygon.HeightAt(x, z)
	if !inside {
		return none
	}
	for i, end := b.nodesAt(x, z); i < end; i++ {
		if n := &b.nodes[i]; !n.changed && n.footing < slipping && math.Abs(n.y-y) <= 2*heightError(b.params) {
			return i
		}
	}
	return none
}
