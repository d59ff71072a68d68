package interpolate

import (
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/snapshot"
)

// TurnSmoother is the turn from a rigid body's rotation to how it is drawn. Zero it at a cut.
type TurnSmoother struct {
	// offset is zero when there is none.
	offset geom.Quat
	age    time.Duration
}

// AbsorbTurn takes up a jump from one rotation to another, so that the picture does not turn.
func (s *TurnSmoother) AbsorbTurn(from, to geom.Quat) {
	if from != to {
		to = to.Unit()
		s.offset, s.age = snapshot.Mul(s.Turn(from.Unit()), geom.Quat{X: -to.X, Y: -to.Y, Z: -to.Z, W: to.W}), 0
	}
}

// Fade shrinks the offset over a frame.
func (s *TurnSmoother) Fade(how Smoothing, frame time.Duration) {
	if s.offset == (geom.Quat{}) {
		return
	}
	s.offset, s.age = geom.Quat{W: 1}.Lerp(s.offset, how.keep(how.Rotation, s.age, frame)), s.age+frame
	if (geom.Vec3{X: s.offset.X, Y: s.offset.Y, Z: s.offset.Z}).Len() < negligible/2 {
		*s = TurnSmoother{}
	}
}

// Turn adds the offset to a rotation.
func (s *TurnSmoother) Turn(rot geom.Quat) geom.Quat {
	if s.offset == (geom.Quat{}) {
		return rot
	}
	return snapshot.Mul(s.offset, rot.Unit())
}
