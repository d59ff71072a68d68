package nav

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

const (
	// maxDrop is how far above the mesh a path may start, in metres.
	maxDrop = 50
	// maxShortfall is how far from a goal off the mesh the closest path may end, in metres.
	maxShortfall = 100
)

// Finder searches one mesh. It holds the state of a search, so it serves one
// goroutine at a time. Once its buffers have grown, it allocates nothing.
type Finder struct {
	mesh        *Mesh
	start, goal place
	// outcome is the status if the goal is reached.
	outcome Status
	paused  bool

	// crossings has one entry for each portal and, last, one for the goal.
	crossings []crossing
	search    uint64
	open      queue
	// nearest is the crossing that has come closest to the goal, and nearestGap its squared distance.
	nearest    int32
	nearestGap float64

	straightener
}

// crossing is a node of the search: the best way known through a portal.
type crossing struct {
	pos          geom.Vec3
	cost         float64 // the distance walked, in cells
	search       uint64  // the rest is stale unless this equals Finder.search
	link, parent int32
	closed       bool
}

// NewFinder returns a finder for a mesh. With no mesh, every request is [OffMesh].
func NewFinder(m *Mesh) *Finder {
	if m == nil {
		return &Finder{}
	}
	return &Finder{
		mesh: m, crossings: make([]crossing, len(m.links)/2+1),
		straightener: straightener{seen: make([]uint64, len(m.polygons))},
	}
}

// Find fills in path with a short walk for a request, and drops any paused search.
func (f *Finder) Find(path *Path, r Request) {
	*path = Path{Points: path.Points[:0], Legs: path.Legs[:0]}
	f.paused = false
	if f.mesh == nil {
		return
	}
	start, ok := f.mesh.locate(r.From, r.Reach, anyIsland)
	if !ok {
		// Start from where the character would land.
		if start, ok = f.mesh.nearest(r.From, nearestQuery{below: true, reach: maxDrop}); !ok {
			return
		}
	}
	goal, outcome := f.mesh.goalOn(f.mesh.polygons[start.polygon].island, r)
	path.Status, f.outcome = outcome, outcome
	if outcome < Partial {
		return
	}
	f.start, f.goal, f.paused = start, goal, true
	f.search++
	f.open, f.nearest, f.nearestGap = f.open[:0], none, f.gap(start.pos)
	f.expand(none, start, 0)
	f.Resume(path, r.Budget)
}

// goalOn returns where on an island a request's path ends, and the status of that path.
func (m *Mesh) goalOn(island int32, r Request) (place, Status) {
	failure, limit := OffMesh, float64(maxShortfall)
	if nearest, ok := m.locate(r.To, r.Reach, anyIsland); ok {
		if m.polygons[nearest.polygon].island == island {
			return nearest, Complete
		}
		if other, ok := m.locate(r.To, r.Reach, island); ok && m.canSubstitute(r.To, other, nearest) {
			return other, Complete
		}
		failure, limit = Unreachable, math.Inf(1)
	}
	if r.Closest {
		if goal, ok := m.locate(r.To, limit, island); ok {
			return goal, Partial
		}
	}
	return place{}, failure
}

// Resume carries on with a search whose budget ran out, with a new budget. The
// end result is the same however the work is divided. If no search is paused,
// it leaves path as it is.
func (f *Finder) Resume(path *Path, budget int) {
	if !f.paused {
		return
	}
	*path = Path{Points: path.Points[:0], Legs: path.Legs[:0]}
	arrival := int32(len(f.crossings) - 1)
	// This is A*. The goal is on the start's island, so the queue is never empty.
	for budget == 0 || path.Work < budget {
		at := f.open.pop()
		c := &f.crossings[at]
		if at == arrival {
			f.paused, path.Status = false, f.outcome
			f.straighten(path, c.parent, f.goal)
			return
		}
		if c.closed {
			continue
		}
		c.closed = true
		path.Work++
		if gap := f.gap(c.pos); gap < f.nearestGap {
			f.nearest, f.nearestGap = at, gap
		}
		f.expand(at, place{c.pos, f.mesh.links[c.link].to}, c.cost)
	}
	end := f.start
	if f.nearest != none {
		c := &f.crossings[f.nearest]
		end = place{c.pos, f.mesh.links[c.link].to}
	}
	path.Status, path.Paused = Partial, true
	f.straighten(path, f.nearest, end)
}

// gap returns the square of the distance to the goal, height included.
func (f *Finder) gap(pos geom.Vec3) float64 {
	offset := f.mesh.toWorld(f.goal.pos.Sub(pos))
	return offset.Dot(offset)
}

// expand offers each neighbour of a place, which was reached by the crossing parent.
func (f *Finder) expand(parent int32, from place, cost float64) {
	if from.polygon == f.goal.polygon {
		f.offer(int32(len(f.crossings)-1), crossing{pos: f.goal.pos, cost: cost + groundDistance(from.pos, f.goal.pos), parent: parent})
		return
	}
	for i, end := f.mesh.linksOf(from.polygon); i < end; i++ {
		l := &f.mesh.links[i]
		if c := &f.crossings[l.portal]; c.search != f.search || !c.closed {
			pos := l.bestPoint(from.pos, f.goal.pos)
			f.offer(l.portal, crossing{pos: pos, cost: cost + groundDistance(from.pos, pos), link: i, parent: parent})
		}
	}
}

// offer keeps a crossing if it promises a shorter walk than the one known.
func (f *Finder) offer(at int32, c crossing) {
	estimate := c.cost + groundDistance(c.pos, f.goal.pos)
	known := &f.crossings[at]
	if known.search == f.search && known.cost+groundDistance(known.pos, f.goal.pos) <= estimate {
		return
	}
	c.search = f.search
	*known = c
	f.open.push(at, estimate)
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
