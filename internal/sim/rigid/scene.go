package rigid

import (
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/grid"
	"github.com/gaitnet/gait/internal/sim/rigid/convex"
	"github.com/gaitnet/gait/level"
)

// scene is all that takes part in a step. It numbers the bodies, then the characters, then the platforms, and last the level.
type scene struct {
	clock
	bodies []*Body
	// level is the level's number.
	level int32
	// movers has room for everything, but a body that is at rest is not made ready until something comes near.
	movers []mover
	ready  []bool
	// awake lists the bodies that the step moves.
	awake []int32
	// tree has a box for all but the level.
	tree tree

	view     collide.View
	solids   []collide.Solid
	capsules []convex.Mesh
	pieces   []convex.Convex
	points   []vec
}

func (s *scene) begin(c clock, solids *collide.World, tick int64, bodies []*Body, characters []Character) {
	s.clock, s.bodies = c, bodies
	s.awake, s.pieces, s.points = s.awake[:0], s.pieces[:0], s.points[:0]
	platforms := s.platforms(solids, tick)
	count := len(bodies) + len(characters) + len(platforms)
	s.level = int32(count)
	s.movers, s.ready, s.tree.boxes = resize(s.movers, count+1), resize(s.ready, count+1), resize(s.tree.boxes, count)
	s.capsules = resize(s.capsules, len(characters))
	for i, b := range bodies {
		s.ready[i] = false
		if b.moves() {
			s.tree.boxes[i] = s.mover(int32(i)).swept
			s.awake = append(s.awake, int32(i))
		} else {
			reach := cube(b.Shape.radius + s.near + 1e-6)
			s.tree.boxes[i].Min, s.tree.boxes[i].Max = b.Pos.Sub(reach), b.Pos.Add(reach)
		}
	}
	for i := len(bodies); i < count; i++ {
		m := &s.movers[i]
		if j := i - len(bodies); j < len(characters) {
			s.setCharacter(m, &characters[j], &s.capsules[j])
		} else {
			s.setPlatform(m, &platforms[j-len(characters)])
		}
		m.sweep(s.near)
		m.parent, s.ready[i], s.tree.boxes[i] = int32(i), true, m.swept
	}
	s.movers[count], s.ready[count] = mover{solid: solids.Level}, true
	s.tree.reset()
}

// mover returns a mover, ready for use.
func (s *scene) mover(i int32) *mover {
	if !s.ready[i] {
		s.setBody(i)
	}
	return &s.movers[i]
}

func (s *scene) setBody(i int32) {
	m, b := &s.movers[i], s.bodies[i]
	*m = mover{}
	m.body, m.inner, m.parent, s.ready[i] = b, b.Shape.inner, i, true
	moves := b.moves()
	if moves {
		b.Round()
	}
	var turn convex.Matrix
	turn.SetRotation(b.Rot)
	pos := within(b.Pos)
	m.pieces = s.newPieces(len(b.Shape.pieces))
	for j := range m.pieces {
		s.points = m.pieces[j].Place(&b.Shape.pieces[j], &turn, pos, s.points)
	}
	m.pieces[0].Bounds(&m.box)
	for j := 1; j < len(m.pieces); j++ {
		m.pieces[j].Bounds(&m.swept)
		include(&m.box, &m.swept)
	}
	m.path.centre, m.path.swing = pos.Add(turn.Apply(b.Shape.centre)), b.Shape.swing
	if moves {
		m.wake(&s.clock)
		s.launch(m, b.Vel, limit(b.Spin, m.maxSpin(&s.clock)))
		m.path.linear.Y -= float64(m.gravity * s.dt * (s.dt + s.h) / 2)
	}
	m.sweep(s.near)
}

func (s *scene) setCharacter(m *mover, c *Character, mesh *convex.Mesh) {
	capsule := level.Capsule{Feet: within(c.Feet), Radius: convex.Clamp(c.Radius, MinSize/2, MaxSize/2), Height: convex.Clamp(c.Height, 0, MaxSize)}
	probe := probeOf(&capsule)
	*m = mover{character: c, inner: capsule.Radius, pieces: s.newPieces(1)}
	m.path.centre = probe.Ends[0].Lerp(probe.Ends[1], 0.5)
	*mesh = convex.Mesh{Radius: capsule.Radius, Inner: capsule.Radius, Outer: m.path.centre.Y - capsule.Feet.Y}
	s.points = append(s.points, probe.Ends[:]...)
	m.pieces[0] = convex.Convex{Points: s.points[len(s.points)-2:], Centre: m.path.centre, Mesh: mesh}
	m.pieces[0].Bounds(&m.box)
	if c.Mass > 0 {
		inverse := 1 / convex.Clamp(c.Mass, MinMass, MaxMass)
		m.awake, m.inverseMass = true, vec{X: inverse, Z: inverse}
	}
	s.launch(m, limit(c.Vel, grid.MaxSpeed), vec{})
}

// launch gives a mover its velocity, and the path that follows from it.
func (s *scene) launch(m *mover, vel, spin vec) {
	m.vel.linear, m.vel.angular, m.start.linear, m.start.angular = vel, spin, vel, spin
	m.path.linear, m.path.angular = vel.Scale(s.dt), spin.Scale(s.dt)
}

func (s *scene) newPieces(count int) []convex.Convex {
	first := len(s.pieces)
	for range count {
		s.pieces = append(s.pieces, convex.Convex{})
	}
	return s.pieces[first:]
}
