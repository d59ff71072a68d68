package nav

import (
	"cmp"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/nav/internal/lattice"
)

const none = -1

// branch is a node of a bounding volume hierarchy of the polygons. Its first child follows it.
type branch struct {
	box     geom.Box // in mesh space
	polygon int32    // none, except in a leaf
	second  int32
}

func (m *Mesh) buildIndex() {
	leaves := make([]branch, len(m.polygons))
	for i, p := range m.polygons {
		leaves[i] = branch{box: geom.BoxAt(vec(p.corners[0])), polygon: int32(i)}
		for _, c := range p.corners {
			leaves[i].box = leaves[i].box.Include(vec(c))
		}
	}
	m.index = make([]branch, 0, 2*len(leaves))
	m.addBranch(leaves)
}

func (m *Mesh) addBranch(leaves []branch) {
	if len(leaves) == 1 {
		m.index = append(m.index, leaves[0])
		return
	}
	box := leaves[0].box
	for _, leaf := range leaves {
		box = box.Union(leaf.box)
	}
	axis := geom.Vec3{X: 1}
	if size := box.Size(); size.Z > size.X {
		axis = geom.Vec3{Z: 1}
	}
	slices.SortFunc(leaves, func(a, b branch) int {
		return cmp.Or(cmp.Compare(a.box.Min.Dot(axis), b.box.Min.Dot(axis)), cmp.Compare(a.polygon, b.polygon))
	})
	at := len(m.index)
	m.index = append(m.index, branch{box: box, polygon: none})
	m.addBranch(leaves[:len(leaves)/2])
	m.index[at].second = int32(len(m.index))
	m.addBranch(leaves[len(leaves)/2:])
}

// place is a point of a polygon, in mesh space.
type place struct {
	pos     geom.Vec3
	polygon int32
}

// Nearest returns the point of the mesh that is nearest to p, if there is one
// within reach metres. A reach of 0 is the default of [Request.Reach].
func (m *Mesh) Nearest(p geom.Vec3, reach float64) (geom.Vec3, bool) {
	if m.OnDemand() {
		found, status := NewFinder(m).Nearest(Request{From: p, Reach: reach})
		return found, status == Complete
	}
	found, ok := m.nearest(p, nearestQuery{reach: m.reach(reach)})
	return m.toWorld(found.pos), ok
}

const anyIsland = 0

// reach fills in the default of [Request.Reach].
func (m *Mesh) reach(asked float64) float64 {
	return cmp.Or(asked, max(0.75*m.scale.height, 2*m.scale.radius))
}

// nearest runs a query around a point in the world.
func (m *Mesh) nearest(p geom.Vec3, q nearestQuery) (place, bool) {
	if !p.Finite() || !(q.reach > 0) {
		return place{}, false
	}
	q.mesh, q.polygons, q.target, q.score, q.best = m, m.polygons, m.toMesh(p), q.reach, place{polygon: none}
	q.visit(0)
	return q.best, q.best.polygon != none
}

// canSubstitute reports whether other will do as the goal of a click at p, although nearest is
// closer. A wall has mesh on both sides, even if one is inside a solid, and may have more on top.
func (m *Mesh) canSubstitute(p geom.Vec3, other, nearest place) bool {
	click, rough := m.toMesh(p), float64(m.scale.height/8)
	gap := groundDistance(click, nearest.pos)
	sameFloor := math.Abs(other.pos.Y-nearest.pos.Y) <= 2*rough
	partWayUp := other.pos.Y-rough <= p.Y && p.Y < nearest.pos.Y-rough
	distance, radius := groundDistance(click, other.pos), m.scale.radius/m.scale.cell
	return gap > 0 && (sameFloor && distance <= gap+radius || partWayUp && distance <= 2*radius)
}

type nearestQuery struct {
	mesh *Mesh
	// polygons are the mesh's as a search has them, and first the number that it gives to the first.
	polygons     []polygon
	first        int32
	target       geom.Vec3
	island       int32
	below        bool // only what is under a character at the target counts
	reach, score float64
	best         place
}

// scoreOf is the distance to p in metres, but discounts a small difference in height. A
// polygon's height is only rough, and the one underfoot must beat its neighbours.
func (q *nearestQuery) scoreOf(p geom.Vec3) float64 {
	offset := q.mesh.toWorld(p.Sub(q.target))
	if q.below && (offset.Y > 0 || offset.Ground().Len() > q.mesh.scale.radius) {
		return math.Inf(1)
	}
	rise := math.Abs(offset.Y)
	offset.Y = max(rise-float64(q.mesh.scale.height/4), rise/1024)
	return offset.Len()
}

func (q *nearestQuery) bound(branch int32) float64 {
	return q.scoreOf(q.mesh.index[branch].box.Clamp(q.target))
}

func (q *nearestQuery) visit(at int32) {
	m := q.mesh
	if b := &m.index[at]; b.polygon == none {
		near, far := at+1, b.second
		nearBound, farBound := q.bound(near), q.bound(far)
		if farBound < nearBound {
			near, far, nearBound, farBound = far, near, farBound, nearBound
		}
		if nearBound < q.score {
			q.visit(near)
		}
		if farBound < q.score {
			q.visit(far)
		}
	} else if p := &q.polygons[b.polygon]; q.island == anyIsland || q.island == p.island {
		pos := closest(p.corners, q.target)
		if score := q.scoreOf(pos); score < q.score && m.toWorld(pos.Sub(q.target)).Len() <= q.reach {
			q.best, q.score = place{pos, q.first + b.polygon}, score
		}
	}
}

// over returns the point of a polygon that is straight above or below p, if any is.
func over(corners lattice.Polygon, p geom.Vec3) (geom.Vec3, bool) {
	a := vec(corners[0])
	for i := 2; i < len(corners); i++ {
		b, c := vec(corners[i-1]), vec(corners[i])
		u, v, w := turn(b, c, p), turn(c, a, p), turn(a, b, p)
		if area := turn(a, b, c); area > 0 && min(u, v, w) >= 0 {
			return p.Ground().AtHeight(geom.Vec3{X: u, Y: v, Z: w}.Dot(geom.Vec3{X: a.Y, Y: b.Y, Z: c.Y}) / area), true
		}
	}
	return geom.Vec3{}, false
}

// closest returns the point of a polygon that is nearest to p on the map.
func closest(corners lattice.Polygon, p geom.Vec3) geom.Vec3 {
	best, inside := over(corners, p)
	if inside {
		return best
	}
	least := math.Inf(1)
	for i := range corners {
		from, to := corners.Edge(i)
		start := vec(from)
		edge := vec(to).Sub(start)
		share := p.Sub(start).Ground().Dot(edge.Ground()) / edge.Ground().Dot(edge.Ground())
		if pos := start.Add(edge.Scale(geom.Clamp(share, 0, 1))); groundDistance(pos, p) < least {
			best, least = pos, groundDistance(pos, p)
		}
	}
	return best
}
