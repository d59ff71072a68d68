package cookbook

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
)

// Slide turns a crouch at a run into a slide, which friction slows and a slope speeds up.
func Slide(g *gait.Game) {
	const boost, friction = 1.5, 4
	var slide *gait.Mode
	slide = gait.NewGroundMode(g, "slide", func(s *gait.Step) geom.Vec2 {
		vel := s.State().Vel.Ground()
		if ground, ok := s.Ground(); ok {
			vel = vel.Add(ground.Normal.Ground().Scale(s.Params().Gravity * s.Seconds()))
			vel = vel.Sub(vel.Limit(friction * s.Seconds()))
		}
		if s.Input().Buttons&move.Crouch == 0 || vel.Len() < s.Params().CrouchSpeed {
			slide.Leave(s)
		}
		return vel
	})
	g.EachStep(gait.BeforeMove, "slide", func(s *gait.Step) {
		body, crouches := s.State(), s.Input().Buttons&move.Crouch != 0
		if crouches && body.Locomotion == move.Running {
			s.SetHorizontalVelocity(body.Vel.Ground().Scale(boost).Limit(boost * s.Params().RunSpeed))
			slide.Enter(s)
		}
	})
}
