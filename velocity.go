package gait

import "github.com/gaitnet/gait/geom"

// SetVelocity is [Step.SetHorizontalVelocity] and [Step.SetVerticalVelocity] together.
func (s *Step) SetVelocity(vel geom.Vec3) {
	if vel.Finite() {
		s.SetHorizontalVelocity(vel.Ground())
		s.SetVerticalVelocity(vel.Y)
	}
}

// SetHorizontalVelocity sets the character's velocity over the ground. Before the move, it takes the place
// of this step's steering. Later steps steer from it as from any other, which is not so of [Step.Launch].
// A mode, an impulse or an overriding motion has the last word. A velocity that is not finite is ignored.
func (s *Step) SetHorizontalVelocity(vel geom.Vec2) {
	step := s.open()
	step.Adjusted.SetHorizontal(&step.Body.State, vel)
}

// SetVerticalVelocity sets the character's upward velocity, and leaves the rest alone. Over 0, it
// leaves the ground. It is held to [move.Params.MaxFallSpeed], and ignored unless it is finite.
func (s *Step) SetVerticalVelocity(up float64) {
	step := s.open()
	step.Adjusted.SetVertical(&step.Params, &step.Body.State, up)
}

// ScaleGravity multiplies the character's gravity in this step alone, by a factor from
// 0 to 16. Call it before the move: in a command, a trigger or a [BeforeMove] system.
func (s *Step) ScaleGravity(factor float64) { s.open().Adjusted.ScaleGravity(factor) }
