package nav

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

// Ray is the result of walking straight.
type Ray struct {
	// Status is [Complete] if nothing is in the way, [Partial] if the mesh ends first, or [OffMesh] if the start is.
	Status Status
	// End is where the walk stops, on the mesh.
	End geom.Vec3
	// Normal is that of the edge that stopped it, on the map. It points into the mesh.
	Normal geom.Vec2
}

// Ray walks straight from a request's From, which is first moved to the mesh, towards its To. Only the map counts: the walk
// follows the floor that it starts on, whatever To's height. It may graze the mesh's edge. On a [Map] it stops
// at a banned area, and after 32 tiles, with no Normal.
func (f *Finder) Ray(r Request) Ray {
	if !f.begin(&r) || !r.To.Finite() {
		return Ray{}
	}
	start, ok := f.locate(r.From, r.Reach, anyIsland)
	if !ok {
		return Ray{Status: f.unlessWaiting(OffMesh)}
	}
	to := f.mesh.toMesh(r.To)
	if length := groundDistance(start.pos, to); f.patches != nil && length > longestRay {
		to = start.pos.Lerp(to, longestRay/length)
	}
	way := to.Sub(start.pos).Ground()
	furthest, last, normal := -1.0, start.polygon, geom.Vec2{}
	f.look++
	f.see(last)
	for f.pending = append(f.pending[:0], last); len(f.pending) > 0; {
		at := f.pending[len(f.pending)-1]
		f.pending = f.pending[:len(f.pending)-1]
		share, side := leave(f.mesh.polygons[at], start.pos, to)
		if share > furthest {
			furthest, last, normal = share, at, side
		}
		if furthest == 1 {
			break
		}
		for i, end := f.linksOf(at); i < end; i++ {
			if l := &f.mesh.links[i]; l.leg == 0 && l.grazes(start.pos, to) && f.see(l.to) {
				f.pending = append(f.pending, l.to)
			}
		}
	}
	end := closest(f.mesh.polygons[last].corners, start.pos.Ground().Add(way.Scale(furthest)).AtHeight(0))
	switch {
	case f.unlessWaiting(Complete) == Waiting:
		return Ray{Status: Waiting}
	case furthest < 1 || to != f.mesh.toMesh(r.To):
		return Ray{Partial, f.mesh.toWorld(end), normal}
	}
	return Ray{Status: Complete, End: f.mesh.toWorld(end)}
}

// longestRay bounds the tiles that a ray over a map can need. It is in cells.
const longestRay = 32 * tileCells

// graze is how far a ray may stray from the mesh, in cells. A path's points are rounded by less.
const graze = 0.25

// leave returns the share of a segment at which it leaves a polygon, and the inward normal of that edge.
func leave(p polygon, from, to geom.Vec3) (share float64, normal geom.Vec2) {
	share = 1
	for i := range p.corners {
		first, second := p.corners.Edge(i)
		a, b := vec(first), vec(second)
		length := groundDistance(a, b)
		before, after := turn(a, b, from)/length, turn(a, b, to)/length
		if after < -graze && before > after && max(before, 0)/(before-after) < share {
			share, normal = max(before, 0)/(before-after), geom.Vec2{X: a.Z - b.Z, Y: b.X - a.X}.Scale(1/length)
		}
	}
	return share, normal
}

// grazes reports whether the segment from a to b meets the opening on the map, or all but.
func (l *link) grazes(a, b geom.Vec3) bool {
	near := func(p geom.Vec3) bool {
		way, offset := b.Sub(a).Ground(), p.Sub(a).Ground()
		share := geom.Clamp(offset.Dot(way)/max(way.Dot(way), math.SmallestNonzeroFloat64), 0, 1)
		return offset.Sub(way.Scale(share)).Len() <= graze
	}
	return l.touches(a, b) || near(l.left) || near(l.right) || l.holds(a)
}
