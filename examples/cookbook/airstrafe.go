package cookbook

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
)

// AirStrafe steers in the air as Quake does. Only the speed along the stick is capped, so turning adds speed.
func AirStrafe(g *gait.Game) {
	const most, acceleration = 1, 60
	g.EachStep(gait.BeforeMove, "air-strafe", func(s *gait.Step) {
		if body := s.State(); !body.Grounded {
			vel, stick := body.Vel.Ground(), s.Input().Move.Limit(1)
			gain := geom.Clamp(most-vel.Dot(stick), 0, acceleration*s.Seconds())
			s.SetHorizontalVelocity(vel.Add(stick.Scale(gain)))
		}
	})
}
