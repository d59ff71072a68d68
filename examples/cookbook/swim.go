package cookbook

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// Swim has characters swim in the level's markers named "water". Jump rises and crouch dives.
func Swim(g *gait.Game) {
	const speed, drag, buoyancy = 2.5, 4, 0.3
	swim := gait.NewMode(g, "swim", func(s *gait.Step) geom.Vec3 {
		in, vel := s.Input(), s.State().Vel
		wish := in.Move.Limit(1).AtHeight(buoyancy)
		if in.Buttons&move.Jump != 0 {
			wish.Y = 1
		} else if in.Buttons&move.Crouch != 0 {
			wish.Y = -1
		}
		return vel.Lerp(wish.Scale(speed), min(drag*s.Seconds(), 1))
	})
	g.Trigger("water", gait.Trigger{
		Markers: "water",
		Stay:    func(s *gait.Step, _ level.Marker) { swim.Enter(s) },
		Leave:   func(s *gait.Step, _ level.Marker) { swim.Leave(s) },
	})
}
