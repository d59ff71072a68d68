package gait

import (
	"fmt"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Mode is a way of moving besides walking, such as climbing or flying. A
// character is in one at most. That is predicted state, which a respawn resets
// and a teleport does not.
type Mode struct{ handle }

// NewMode declares a mode. In each step of a character that is in it, velocity takes
// the place of steering, jumping and gravity. The character still collides, rides,
// crouches and plays its layered moves. If velocity leaves the mode, that step is walked.
func NewMode(g *Game, name string, velocity func(s *Step) geom.Vec3) *Mode {
	return newMode(g, velocity == nil, world.Mode{Name: name, Velocity: func(s *world.Opaque[world.Step]) geom.Vec3 { return velocity((*Step)(s)) }})
}

// NewGroundMode declares a mode whose velocity takes the place of steering alone, as for a slide
// or a charge. The character still takes stairs, keeps to the ground, jumps and falls.
func NewGroundMode(g *Game, name string, velocity func(s *Step) geom.Vec2) *Mode {
	level := func(s *world.Opaque[world.Step]) geom.Vec3 { return velocity((*Step)(s)).AtHeight(0) }
	return newMode(g, velocity == nil, world.Mode{Name: name, Velocity: level, OnGround: true})
}

func newMode(g *Game, missing bool, mode world.Mode) *Mode {
	r := g.rules()
	m := &Mode{handle{r, -1}}
	declare(r, fmt.Sprintf("mode %q", mode.Name), missing, func() {
		r.Modes = append(r.Modes, mode)
		m.index = len(r.Modes)
	})
	return m
}

// Active reports whether the stepping character is in the mode.
func (m *Mode) Active(s *Step) bool {
	return m.in(s.open().Stage) && int(s.open().SeeBody().Mode) == m.index
}

// Enter puts the stepping character in the mode.
func (m *Mode) Enter(s *Step) {
	if step := s.open(); m.in(step.Stage) {
		step.Body.Mode = uint8(m.index)
	}
}

// Leave makes the stepping character walk again, if it is in the mode. It keeps its velocity.
func (m *Mode) Leave(s *Step) {
	if m.Active(s) {
		s.open().Body.Mode = 0
	}
}

// EnterOn is Enter from the room.
func (m *Mode) EnterOn(r *Room, e Entity) {
	if m.in(r.host().Stage()) {
		r.order(e, world.Change{Kind: world.SetMode, Index: uint8(m.index)})
	}
}

// LeaveMode takes a character out of whichever mode it is in.
func (r *Room) LeaveMode(e Entity) { r.order(e, world.Change{Kind: world.SetMode}) }
