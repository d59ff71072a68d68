package contact

import (
	"cmp"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/grid"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// Scene is the characters and bodies that one end knows exactly. In a tick, those characters that are due step in
// order of entity, each stopped by the rest as they then stand. Then the bodies step, and move the characters in their way.
//
// The result does not depend on members that touch nothing due, so a client that has only its neighbours gets the room's bits.
type Scene struct {
	Stage *world.Stage
	// Members and Due are in order of entity. Due is those that step to Tick.
	Members, Due []*Member
	Tick         int64
	// Solver is nil in a game with no bodies.
	Solver Solver

	// blocks is nil unless characters can block each other.
	blocks     func(a, b *Member) bool
	controller *motor.Controller
	obstacles  obstacles
	// index is nil on a client, which has few members.
	index *index
}

func newScene(stage *world.Stage) *Scene {
	sc := &Scene{Stage: stage}
	sc.obstacles.scene = sc
	step, _ := world.NewStep(stage) // its parameters have made a step already, or will fail to
	if step != nil {
		sc.controller = world.Open(step).Controller
	}
	return sc
}

func byID(a, b *Member) int { return cmp.Compare(a.ID, b.ID) }

func placeOf(members []*Member, id int64) (int, bool) {
	return slices.BinarySearchFunc(members, id, func(m *Member, id int64) int { return cmp.Compare(m.ID, id) })
}

func insert(members []*Member, m *Member) []*Member {
	i, _ := placeOf(members, m.ID)
	return slices.Insert(members, i, m)
}

// Find returns a member, or nil.
func (sc *Scene) Find(id int64) *Member {
	if i, found := placeOf(sc.Members, id); found {
		return sc.Members[i]
	}
	return nil
}

// Moved must follow each change to a member's place.
func (sc *Scene) Moved(m *Member) {
	if m.Body != nil {
		m.Bounds = m.Body.Bounds()
	} else {
		m.Bounds = collide.SweptBox(motor.Capsule(sc.Params(m), &m.Character.State), geom.Vec3{})
	}
	if sc.index != nil {
		sc.index.update(m)
	}
}

// Near appends the members that are in a box, in order of entity.
func (sc *Scene) Near(to []*Member, box geom.Box) []*Member {
	first := len(to)
	to = sc.nearInAnyOrder(to, &box)
	if sc.index != nil {
		slices.SortFunc(to[first:], byID)
	}
	return to
}

func (sc *Scene) nearInAnyOrder(to []*Member, box *geom.Box) []*Member {
	if sc.index != nil && sc.index.suits(box, len(sc.Members)) {
		return sc.index.near(to, box)
	}
	for _, m := range sc.Members {
		if overlap(&m.Bounds, box) {
			to = append(to, m)
		}
	}
	return to
}

// Params returns the parameters that a character moves by.
func (sc *Scene) Params(m *Member) *move.Params { return sc.Stage.ParamsOf(m.Character.Body) }

// Capsule returns a character's shape. One that has yet to take this tick's step is where its platform has taken it.
func (sc *Scene) Capsule(m *Member) level.Capsule {
	c := motor.Capsule(sc.Params(m), &m.Character.State)
	if m.Character.Platform != 0 && m.Tick != sc.Tick {
		state := m.Character.State
		sc.Stage.Carry(&state, sc.Tick)
		c.Feet = state.Pos
	}
	return c
}

// Blocks reports whether two characters are solid to each other.
func (sc *Scene) Blocks(a, b *Member) bool {
	return sc.blocks != nil && a != b && a.Character.Solid() && b.Character.Solid() && sc.blocks(a, b)
}

// Join adds a member to the tick in hand. The caller sorts Due when it has added all.
func (sc *Scene) Join(m *Member) { m.Due, m.Dormant, sc.Due = true, false, append(sc.Due, m) }

// SortDue puts Due back in order.
func (sc *Scene) SortDue() { slices.SortFunc(sc.Due, byID) }

// Shove moves a character after its step. The level and fixed bodies stop it, and so do other members if it is blocked.
func (sc *Scene) Shove(m *Member, by geom.Vec3, blocked bool) {
	sc.controller.Obstacles = sc.obstacles.of(m)
	sc.obstacles.wallsOnly = !blocked
	sc.controller.Use(sc.Params(m))
	sc.controller.Shove(&m.Character.State, by)
	sc.controller.Obstacles = nil
	sc.Moved(m)
}

// SetVelocity changes a character's velocity after its step.
func (sc *Scene) SetVelocity(m *Member, vel geom.Vec3) {
	m.Character.Vel = grid.RoundVec(vel)
	m.Character.Locomotion = motor.Locomotion(sc.Params(m), &m.Character.State)
}

// Walkable reports whether a character can stand on a surface with this normal.
func (sc *Scene) Walkable(m *Member, normal geom.Vec3) bool {
	sc.controller.Use(sc.Params(m))
	return sc.controller.Walkable(normal)
}

// begin starts a tick, for the members in Due.
func (sc *Scene) begin(tick int64) {
	sc.Tick = tick
	sc.controller.SetTick(tick)
	for _, m := range sc.Due {
		m.Due = true
	}
	if sc.Solver != nil {
		sc.Solver.Prepare()
	}
}

func (sc *Scene) beforeStep(m *Member, s *world.Step) {
	sc.beforeMove(m, s.Controller)
	if sc.Solver != nil {
		s.Around = sc.Solver.Around(m)
	}
}

func (sc *Scene) beforeMove(m *Member, controller *motor.Controller) {
	m.Character.Coast, controller.Obstacles = m.Character.Vel.Ground(), sc.obstacles.of(m)
}

// afterStep is called once the character has its new body.
func (sc *Scene) afterStep(m *Member, s *world.Step) {
	s.Around = nil
	sc.afterMove(m, s.Controller, s.Input)
}

func (sc *Scene) afterMove(m *Member, controller *motor.Controller, input move.Input) {
	m.Tick, m.Character.Input, controller.Obstacles = sc.Tick, input, nil
	m.Character.Conveyor = controller.Footing(&m.Character.State).Conveyor
	sc.Moved(m)
	keepPace(sc, m)
	if sc.Solver != nil {
		sc.Solver.AfterStep(m)
	}
}

// settle follows the last character's step.
func (sc *Scene) settle() {
	if sc.Solver != nil {
		sc.Solver.Solve()
	}
	for _, m := range sc.Due {
		m.Tick, m.Due = sc.Tick, false
		if m.Character != nil {
			easeApart(sc, m)
		}
	}
}
