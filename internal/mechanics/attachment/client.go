package attachment

import (
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/world"
)

// StartClient has a client draw each attached entity on its parent, and shoot from there.
func (d *Declared) StartClient(s *predict.Seat) {
	s.AfterDraw = append(s.AfterDraw, func() {
		for i := range s.Picture.Len() {
			d.clientDraw(s.Picture, s.Picture.Entity(i), 0)
		}
	})
	s.OnEye = append(s.OnEye, func(at world.Target) world.Target {
		if own, _ := s.Picture.Drawn(s.Character.Entity); s.Character.Body().Attached {
			at.Feet, at.Crouched = own.Pos, own.Crouched
		}
		return at
	})
}

// clientDraw moves a child to its parent, once that is on its own parent.
func (d *Declared) clientDraw(picture predict.Picture, child int64, depth int) {
	m, attached := d.MountOf(picture.Known(child))
	if !attached || depth == MaxChain {
		return
	}
	if parent, parentVelocity := picture.Drawn(m.Parent); parent != nil {
		d.clientDraw(picture, m.Parent, depth+1)
		pose, velocity := picture.Drawn(child)
		pose.Pos, pose.Yaw = m.On(parent.Pos, parent.Yaw)
		pose.Velocity, *velocity = parent.Velocity, *parentVelocity
	}
}
