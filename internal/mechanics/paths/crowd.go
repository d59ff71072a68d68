package paths

import (
	"cmp"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/avoidance"
	"github.com/gaitnet/gait/internal/mechanics/navmesh"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
)

// crowd steers the walks whose inputs the room makes: those of NPCs and of thin clients.
type crowd struct {
	*planner
	solver avoidance.Crowd
	// members has a place for each agent.
	members []member
	walls   authority.Walls
}

type member struct {
	steering
	// walk is nil unless the room steers it.
	walk      *walk
	mesh      meshFloor
	displaced bool
}

// take gives a walk its agent's choice. One that has stepped aside, and cannot simply step back, walks there.
func (m *member) take(a *avoidance.Agent) {
	k := m.walk
	k.swerve = m.swerve(a)
	if m.displaced && !a.Displaced && !k.trip.active && k.next == nil && k.trip.returns < mostReturns && a.Home.Sub(a.Pos).Len() > a.Radius/8 {
		returns := k.trip.returns
		k.trip = newTrip(k.trip.goal)
		k.trip.goal.To, k.trip.goal.Run, k.trip.returns = a.Home, false, returns+1
		k.spoil()
	}
}

// steer chooses this tick's swerves.
func (c *crowd) steer() {
	moving := false
	for _, k := range c.all {
		k.swerve, moving = Swerve{}, moving || k.trip.active || k.memory.Displaced
	}
	if !moving || c.w.Version1 {
		return
	}
	if c.solver.Parted == nil && c.w.Hiding() {
		c.solver.Parted = func(a, b int64) bool { return c.walls.Part(c.w.InWorld(a), c.w.InWorld(b)) }
	}
	c.gather()
	c.solver.Solve(1 / float64(c.w.Stage.Hz))
	for i := range c.members {
		if m := &c.members[i]; m.walk != nil {
			m.take(&c.solver.Agents[i])
		}
	}
	clear(c.members)
}

func (c *crowd) gather() {
	all := c.w.Entities.All
	// Agents point into the members, which must not move.
	c.members, c.solver.Agents = slices.Grow(c.members[:0], len(all)), c.solver.Agents[:0]
	for _, e := range all {
		who := e.Character
		if who == nil || who.Kind == world.Prop || !who.InWorld() {
			continue
		}
		body, _ := who.Driver.Latest()
		if body.Dead || body.Attached {
			continue
		}
		params := c.w.Stage.ParamsOf(body)
		c.members, c.solver.Agents = append(c.members, member{}), append(c.solver.Agents, obstacle(e.ID, body, params))
		k, role := c.walks.Find(who), who.Role()
		if k == nil || role.Held {
			continue
		}
		m, a, route := &c.members[len(c.members)-1], &c.solver.Agents[len(c.members)-1], body.Route
		m.mesh = meshFloor{c.mesh, params, &k.trip.goal.Costs}
		underfoot := ground{who.ControllerAt(who.Tick + 1), params}
		m.steering = steering{params: underfoot.gripping(&body.State), hz: c.w.Stage.Hz, floor: &m.mesh}
		if !role.Predicts && k.offered > route.ID {
			k.pilot.start(&route, k.offered, body, params, underfoot)
		}
		m.describe(a, body, route, k.pilot.Find(route.ID))
		switch {
		case a.Role == avoidance.Resting && who.Player != nil:
			a.Role = avoidance.Obstacle // a player goes only where it has asked to
		case a.Role == avoidance.Walker && role.Predicts:
			a.Role = avoidance.Guest
		case a.Role >= avoidance.Walker:
			m.walk, a.Memory = k, &k.memory
		}
		if a.Role != avoidance.Resting {
			k.memory.Displaced = false
		}
		m.displaced = k.memory.Displaced
	}
}

// meshFloor is the floor as the navmesh has it, for one character's size and the areas that it keeps out of.
type meshFloor struct {
	mesh   *navmesh.Mesh
	params *move.Params
	costs  *nav.Costs
}

func (f *meshFloor) ray(from, to geom.Vec3) nav.Ray {
	return f.mesh.Ray(nav.Request{From: from, To: to, Params: f.params, Costs: *f.costs})
}

func (f *meshFloor) Edge(from geom.Vec3, way geom.Vec2) (distance float64, normal geom.Vec2, found bool) {
	ray, ahead := f.ray(from, from.Add(way.AtHeight(0))), way.AtHeight(0).Unit().Ground()
	if ray.Status == nav.Partial {
		return max(ray.End.Sub(from).Ground().Dot(ahead), 0), cmp.Or(ray.Normal, ahead.Scale(-1)), true
	}
	return 0, ahead.Scale(-1), ray.Status != nav.Complete
}

func (f *meshFloor) reaches(from, to geom.Vec3) bool {
	ray := f.ray(from, to)
	return ray.Status == nav.Complete && math.Abs(ray.End.Y-to.Y) < f.params.Height/2
}
