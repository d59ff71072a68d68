package navmesh

import (
	"cmp"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/nav"
)

// Queries is the mesh as game code asks it, through one of the room's contexts: see gait.Navmesh.
type Queries interface {
	PathFor(by *world.Room, r nav.Request) nav.Path
	RayFor(by *world.Room, r nav.Request) nav.Ray
	NearestFor(by *world.Room, r nav.Request) (geom.Vec3, nav.Status)
	RandomFor(by *world.Room, r nav.Request, radius float64, seed uint64) (geom.Vec3, nav.Status)
}

// queryBudget is that of a path that game code asks for with none, so that one call cannot hold up a tick for long.
const queryBudget = 20_000

func (m *Mesh) pose(k kind, r nav.Request) *question {
	m.query.start(k, r, 0, m.w.Tick-m.w.Ticks(freshness))
	return &m.query
}

func (m *Mesh) ask(k kind, r nav.Request) *result {
	m.pose(k, r).answer()
	return &m.query.result
}

// answerFor answers the question that has been posed. What the room's caller asks is no part of a recording.
func (m *Mesh) answerFor(by *world.Room) *result {
	if m.live != nil {
		m.live.queried = true
	}
	if by == &m.w.Game {
		m.query.answer()
	} else {
		m.w.Aside(m.query.answer)
	}
	return &m.query.result
}

// PathFor implements Queries.
func (m *Mesh) PathFor(by *world.Room, r nav.Request) nav.Path {
	r.Budget = cmp.Or(max(r.Budget, 0), queryBudget)
	m.pose(findPath, r).path = nav.Path{} // the caller keeps the points
	return m.answerFor(by).path
}

// RayFor implements Queries.
func (m *Mesh) RayFor(by *world.Room, r nav.Request) nav.Ray {
	m.pose(castRay, r)
	return m.answerFor(by).ray
}

// NearestFor implements Queries.
func (m *Mesh) NearestFor(by *world.Room, r nav.Request) (geom.Vec3, nav.Status) {
	m.pose(findNearest, r)
	found := m.answerFor(by).ray
	return found.End, found.Status
}

// RandomFor implements Queries.
func (m *Mesh) RandomFor(by *world.Room, r nav.Request, radius float64, seed uint64) (geom.Vec3, nav.Status) {
	q := m.pose(pickPoint, r)
	q.radius, q.seed = radius, seed
	found := m.answerFor(by).ray
	return found.End, found.Status
}
