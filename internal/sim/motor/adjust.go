package motor

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/grid"
	"github.com/gaitnet/gait/move"
)

// MaxGravityScale is the most by which gravity can be multiplied.
const MaxGravityScale = 16

// Adjustment is what game code has changed for one step. The zero value changes nothing.
type Adjustment struct {
	// Steered says that the velocity over the ground is as the state has it, and the input does not steer.
	Steered bool
	// Raised says that an upward velocity has been set.
	Raised bool
	// Vertical says that any vertical velocity has been set.
	Vertical bool
	// Lightness is the share of gravity that is taken away. It is negative for more gravity.
	Lightness float64
}

// SetHorizontal sets a character's velocity over the ground, unless it is not finite.
func (a *Adjustment) SetHorizontal(s *move.State, vel geom.Vec2) {
	if vel.Finite() {
		s.Vel, s.Drift, a.Steered = grid.RoundVec(vel.Limit(maxSpeed).AtHeight(s.Vel.Y)), geom.Vec2{}, true
	}
}

// SetVertical sets a character's upward velocity, unless it is not finite. That takes the place of any jump.
func (a *Adjustment) SetVertical(p *move.Params, s *move.State, up float64) {
	if !geom.Finite(up) {
		return
	}
	s.Vel.Y, s.Jumping.Rising = grid.Round(geom.Clamp(up, -p.MaxFallSpeed, maxSpeed)), false
	a.Vertical = true
	if s.Vel.Y > 0 {
		s.Jumping.Coyote, a.Raised = 0, true
	}
}

// ScaleGravity multiplies gravity, unless the factor is negative or not a number.
func (a *Adjustment) ScaleGravity(factor float64) {
	if factor >= 0 {
		a.Lightness = 1 - min(float64((1-a.Lightness)*min(factor, MaxGravityScale)), MaxGravityScale)
	}
}

// Lifts reports whether the character may rise further than a jump would take it.
func (a *Adjustment) Lifts() bool { return a.Raised || a.Lightness > 0 }
