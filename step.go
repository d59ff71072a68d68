package gait

import (
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// Step is one step of one character. Both ends run it, and a client may run it
// many times, so it reaches only what they both know: this character's
// movement, its predicted traits, the level, and through package physics the bodies in its reach. Outcomes need a [Room].
type Step world.Opaque[world.Step]

func (s *Step) open() *world.Step { return world.Open((*world.Opaque[world.Step])(s)) }

// Entity returns the character that is stepping.
func (s *Step) Entity() Entity { return Entity(s.open().Entity) }

// Now returns the step's tick.
func (s *Step) Now() Tick { return Tick(s.open().Tick) }

// Ticks returns the nearest number of ticks to a time.
func (s *Step) Ticks(d time.Duration) Tick { return Tick(world.Ticks(d, s.open().Hz)) }

// Seconds returns how long a step lasts.
func (s *Step) Seconds() float64 { return 1 / float64(s.open().Hz) }

// Input returns the step's input. On a path, that is the one that walks it.
func (s *Step) Input() Input {
	in := s.open().Input
	in.Yaw = s.open().Facing()
	return in
}

// State returns the character's movement state.
func (s *Step) State() move.State { return s.open().SeeBody().State }

// Facing returns the direction on the ground in which the player is looking.
func (s *Step) Facing() geom.Vec2 { return geom.Heading(s.open().Facing()) }

// Level returns the level.
func (s *Step) Level() *level.Level { return s.open().Level }

// Random returns the step's random numbers. They follow from the character, the tick and how many
// the step has drawn, so both ends and every replay get the same ones. A player can
// therefore foresee them: for loot and other outcomes, use [Room.Random].
func (s *Step) Random() Random { return Random{&s.open().Dice} }

// Impulse slides the character a distance over the ground at a speed, in place
// of its input and of any slide before. Walls stop it. It is ignored unless the
// direction is not zero and the numbers are positive and finite.
// The distance and the speed are each held to 1,000, and the speed ends with the slide.
func (s *Step) Impulse(dir geom.Vec2, distance, speed float64) {
	motor.Impulse(&s.open().Body.State, dir, distance, speed)
}

// Launch throws the character with a velocity, which it keeps until it lands, and
// ends any impulse or overriding motion. It is ignored unless that is finite and not zero.
// With no upward part it brakes on the ground at once: use [Step.Impulse] for that.
func (s *Step) Launch(vel geom.Vec3) { motor.Launch(&s.open().Body.State, vel) }

// Teleport puts the character at rest in a new place, with a cut. Unlike
// [Room.Teleport] it is predicted. A place that is not finite is ignored.
func (s *Step) Teleport(pos geom.Vec3, yaw float64) { s.open().Warp(pos, yaw) }

// ScaleSpeed multiplies the character's speeds in this step alone, by a factor from
// 0 to 16. Call it before the move: in a command, a trigger or a [BeforeMove] system.
func (s *Step) ScaleSpeed(factor float64) {
	if step := s.open(); factor >= 0 {
		step.Factor = min(step.Factor*min(factor, world.MaxSpeedFactor), world.MaxSpeedFactor)
	}
}
