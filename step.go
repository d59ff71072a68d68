package gait

import (
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// Step is one step of one character. Both ends run it, and a client may run it
// many times, so it reaches only what they both know: this character's
// movement, its predicted traits and the level. Outcomes need a [Room].
type Step world.Opaque[world.Step]

func (s *Step) open() *world.Step { return world.Open((*world.Opaque[world.Step])(s)) }

// Entity returns the character that is stepping.
func (s *Step) Entity() Entity { return Entity(s.open().Entity) }

// Now returns the step's tick.
func (s *Step) Now() Tick { return Tick(s.open().Tick) }

// Ticks returns the nearest number of ticks to a time.
func (s *Step) Ticks(d time.Duration) Tick { return Tick(world.Ticks(d, s.open().Hz)) }

// Input returns the step's input.
func (s *Step) Input() Input { return s.open().Input }

// State returns the character's movement state.
func (s *Step) State() move.State { return s.open().Body.State }

// Facing returns the direction on the ground in which the player is looking.
func (s *Step) Facing() geom.Vec2 { return geom.Heading(s.open().Input.Yaw) }

// Level returns the level.
func (s *Step) Level() *level.Level { return s.open().Level }

// Impulse slides the character a distance over the ground at a speed, in place
// of its input and of any slide before. Walls stop it. It is ignored unless the
// direction is not zero and the numbers are positive and finite.
func (s *Step) Impulse(dir geom.Vec2, distance, speed float64) {
	if step := s.open(); step.Body.Impulse(dir, distance, speed) {
		step.Slid = world.Slide{Metres: step.Body.SlideLeft, Speed: step.Body.Slide.Len()}
	}
}
