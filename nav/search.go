package nav

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/nav/internal/bake"
)

const (
	// maxDrop is how far above the mesh a path may start, in metres.
	maxDrop = 50
	// maxShortfall is how far from a goal off the mesh the closest path may end, in metres.
	maxShortfall = 100

	tileCells = bake.TileCells
	// arrival is the number of the goal's crossing. Portals come after it.
	arrival = 0
)

// Finder searches one mesh or map. It holds the state of a search, so it serves one
// goroutine at a time. Once its buffers have grown, it allocates nothing but new tiles.
type Finder struct {
	mesh *Mesh
	// patches is nil unless it searches a map. Its mesh is then that of patches.
	patches *patchwork
	bounds

	request     Request
	start, goal place
	// outcome is the status if the goal is reached.
	outcome Status
	paused  bool
	// least is what the way that is left is taken to cost, for each cell.
	least float64

	// crossings has one entry for the goal, and one for each portal.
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

// NewFinder returns a finder for a mesh, which only walks, in the level as it was baked: for more, see [Map.NewFinder].
// With no mesh, every request is [OffMesh].
func NewFinder(m *Mesh) *Finder {
	switch {
	case m != nil && m.own != nil:
		return m.own.NewFinder()
	case m == nil || m.OnDemand():
		return &Finder{}
	}
	return &Finder{
		mesh: m, least: 1, crossings: make([]crossing, len(m.links)/2+1),
		straightener: straightener{seen: make([]uint64, len(m.polygons))},
	}
}

// NewFinder returns a finder for the map. It bakes the tiles that it needs, unless [Finder.Limit] says otherwise.
func (m *Map) NewFinder() *Finder {
	p := &patchwork{supplier: supplier{from: m}, places: map[bake.Place]int32{}}
	return &Finder{mesh: &p.mesh, patches: p}
}

// begin drops any paused search, and reports whether there is a mesh for a request.
func (f *Finder) begin(r *Request) bool {
	f.paused = false
	return f.mesh != nil && (f.patches == nil || f.patches.start(r))
}

// unlessWaiting returns a status, if it was reached with all the tiles that it needed.
func (f *Finder) unlessWaiting(s Status) Status {
	if f.patches != nil && f.patches.missing {
		return Waiting
	}
	return s
}

// Find fills in path with a short walk for a request, and drops any paused search.
func (f *Finder) Find(path *Path, r Request) {
	path.reset()
	if !f.begin(&r) {
		return
	}
	start, ok := f.standing(&r)
	if !ok {
		path.Status = f.unlessWaiting(OffMesh)
		return
	}
	f.request, f.start, f.goals = r, start, 0
	if f.patches != nil {
		f.least = f.patches.from.leastCost(&r.Costs)
		if !f.patches.whole() {
			f.least *= haste
		}
	}
	if f.aim(path) {
		f.run(path, r.Budget)
	}
}

// haste overrates the way that is left where tiles must be baked. That narrows the search, and a path is at most so much longer.
const haste = 1.1

// standing returns where a request starts: on the mesh, or where the character would land.
func (f *Finder) standing(r *Request) (place, bool) {
	if start, ok := f.locate(r.From, r.Reach, anyIsland); ok {
		return start, true
	}
	return f.nearestTo(r.From, nearestQuery{below: true, reach: maxDrop})
}

// aim chooses the goal, and starts the search for it. If there is none, it sets the path's status.
func (f *Finder) aim(path *Path) bool {
	island := int32(mayBeReached)
	if f.patches == nil {
		island = f.mesh.polygons[f.start.polygon].island
	}
	f.goal, f.outcome = f.goalOn(island, f.request)
	path.Status = f.unlessWaiting(f.outcome)
	f.paused = path.Status == Partial || path.Status == Complete
	if !f.paused {
		return false
	}
	if f.patches != nil {
		f.setBounds()
	}
	f.search++
	f.open, f.nearest, f.nearestGap = f.open[:0], none, f.gap(f.start.pos)
	f.expand(none, f.start, 0)
	return true
}

// goalOn returns where on an island a request's path ends, and the status of that path.
func (f *Finder) goalOn(island int32, r Request) (place, Status) {
	failure, limit := OffMesh, float64(maxShortfall)
	if nearest, ok := f.locate(r.To, r.Reach, anyIsland); ok {
		if f.mesh.polygons[nearest.polygon].island == island {
			return nearest, Complete
		}
		if other, ok := f.locate(r.To, r.Reach, island); ok && f.mesh.canSubstitute(r.To, other, nearest) {
			return other, Complete
		}
		failure, limit = Unreachable, math.Inf(1)
	}
	if r.Closest {
		if goal, ok := f.locate(r.To, limit, island); ok {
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
	path.reset()
	if f.patches != nil {
		f.patches.allow()
	}
	f.run(path, budget)
}

func (f *Finder) run(path *Path, budget int) {
	// This is A*. On a whole mesh the goal is on the start's island, so the queue is never empty.
	for budget == 0 || path.Work < budget {
		if f.patches != nil && !f.withinBounds(path) {
			return
		}
		at := f.open.pop()
		c := &f.crossings[at]
		if at == arrival {
			f.paused, path.Status = false, f.outcome
			f.finish(path, c.parent, f.goal)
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
	path.Paused = true
	f.endShort(path)
}

// endShort sets the path that comes nearest to the goal so far.
func (f *Finder) endShort(path *Path) {
	end := f.start
	if f.nearest != none {
		c := &f.crossings[f.nearest]
		end = place{c.pos, f.mesh.links[c.link].to}
	}
	path.Status = Partial
	f.finish(path, f.nearest, end)
}

// finish sets the path's points, unless straightening it needs a tile that is missing.
func (f *Finder) finish(path *Path, last int32, end place) {
	f.straighten(path, last, end)
	if f.unlessWaiting(path.Status) == Waiting {
		f.paused = false
		*path = Path{Status: Waiting, Points: path.Points[:0], Legs: path.Legs[:0], Work: path.Work}
	}
}

// gap returns the square of the distance to the goal, height included.
func (f *Finder) gap(pos geom.Vec3) float64 {
	offset := f.mesh.toWorld(f.goal.pos.Sub(pos))
	return offset.Dot(offset)
}
