package interpolate

import (
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
)

// TurnSmoother is the turn from a rigid body's rotation to how it is drawn. Zero it at a cut.
type TurnSmoother struct {
	offset geom.Vec3
	age    time.Duration
}

// AbsorbTurn takes up a jump from one rotation to another, so that the picture does not turn.
func (s *TurnSmoother) AbsorbTurn(from, to geom.Quat) {
	if from != to {
		s.offset, s.age = world.TurnBetween(to, s.Turn(from)), 0
	}
}

// Fade shrinks the offset over a frame.
func (s *TurnSmoother) Fade(how Smoothing, frame time.Duration) {
	if s.offset == (geom.Vec3{}) {
		return
	}
	s.offset, s.age = s.offset.Scale(how.keep(how.Rotation, s.age, frame)), s.age+frame
	if s.offset.Len() < negligible {
		*s = TurnSmoother{}
	}
}

// Turn adds the offset to a rotation.
func (s *TurnSmoother) Turn(rot geom.Quat) geom.Quat { return world.Turned(rot, s.offset) }
