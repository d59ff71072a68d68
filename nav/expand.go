package nav

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

// linksOf returns the range of a polygon's links. On a map, it may add to the mesh.
func (f *Finder) linksOf(polygon int32) (first, end int32) {
	if f.mesh.polygons[polygon].firstLink == unlinked {
		f.patches.link(polygon)
	}
	return f.mesh.linksOf(polygon)
}

// expand offers each neighbour of a place, which was reached by the crossing parent.
func (f *Finder) expand(parent int32, from place, cost float64) {
	extra := float64(f.mesh.polygons[from.polygon].extra)
	walk := func(to geom.Vec3) float64 {
		distance := groundDistance(from.pos, to)
		return cost + (distance + float64(distance*extra))
	}
	first, end := int32(0), int32(0)
	if from.polygon != f.goal.polygon {
		first, end = f.linksOf(from.polygon)
	}
	for f.patches != nil && len(f.crossings) < int(f.patches.portals) {
		f.crossings = append(f.crossings, crossing{})
	}
	if from.polygon == f.goal.polygon {
		f.offer(arrival, crossing{pos: f.goal.pos, cost: walk(f.goal.pos), parent: parent})
	}
	for i := first; i < end; i++ {
		l := &f.mesh.links[i]
		switch c := &f.crossings[l.portal]; {
		case c.search == f.search && c.closed:
		case l.leg != 0:
			metres := f.mesh.toWorld(l.right.Sub(l.left)).Len() + f.patches.legs[l.leg-1].Cost
			f.offer(l.portal, crossing{pos: l.right, cost: walk(l.left) + metres/f.mesh.scale.cell, link: i, parent: parent})
		default:
			pos := l.bestPoint(from.pos, f.goal.pos)
			if beyond := float64(f.mesh.polygons[l.to].extra); beyond != extra {
				pos = l.cheapestPoint(from.pos, f.goal.pos, (1+beyond)/(1+extra))
			}
			f.offer(l.portal, crossing{pos: pos, cost: walk(pos), link: i, parent: parent})
		}
	}
}

// offer keeps a crossing if it promises a shorter walk than the one known.
func (f *Finder) offer(at int32, c crossing) {
	estimate, known := f.estimate(&c), &f.crossings[at]
	if known.search == f.search && f.estimate(known) <= estimate {
		return
	}
	c.search = f.search
	*known = c
	f.open.push(at, estimate)
}

func (f *Finder) estimate(c *crossing) float64 {
	return c.cost + float64(f.least*groundDistance(c.pos, f.goal.pos))
}

// bestPoint returns where the shortest way between two points touches the
// opening. Its middle would do badly among polygons of very different sizes.
func (l *link) bestPoint(from, to geom.Vec3) geom.Vec3 {
	opening := l.right.Sub(l.left).Ground()
	along := func(p geom.Vec3) float64 { return p.Sub(l.left).Ground().Dot(opening) }
	before, beyond := math.Abs(turn(l.left, l.right, from)), math.Abs(turn(l.left, l.right, to))
	at := along(from)
	if before > 0 {
		at = geom.Lerp(at, along(to), before/(before+beyond))
	}
	return l.left.Lerp(l.right, geom.Clamp(at/opening.Dot(opening), 0, 1))
}

// cheapestPoint is bestPoint where the ground beyond the opening costs some ratio of that before it. The way bends there, as light would.
func (l *link) cheapestPoint(from, to geom.Vec3, ratio float64) geom.Vec3 {
	cost := func(share float64) float64 {
		at := l.left.Lerp(l.right, share)
		return groundDistance(from, at) + float64(ratio*groundDistance(at, to))
	}
	lo, hi := 0.0, 1.0
	for range 16 {
		if third := (hi - lo) / 3; cost(lo+third) < cost(hi-third) {
			hi -= third
		} else {
			lo += third
		}
	}
	return l.left.Lerp(l.right, (lo+hi)/2)
}
