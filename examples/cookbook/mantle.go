package cookbook

import (
	"github.com/gaitnet/gait"
)

// Mantle pulls a character up a ledge within its reach, when it steers into the wall in the air.
func Mantle(g *gait.Game) {
	const speed = 3
	g.EachStep(gait.BeforeMove, "mantle", func(s *gait.Step) {
		body, p := s.State(), s.Params()
		if body.Grounded {
			return
		}
		for _, wall := range s.Walls() {
			inward := wall.Normal.Ground().Scale(-1)
			over := wall.Point.Ground().Add(inward.Scale(p.Radius))
			hands := over.AtHeight(body.Pos.Y + p.Height)
			_, covered := s.Ray(body.Pos.Ground().AtHeight(hands.Y), hands)
			ledge, found := s.Ray(hands, over.AtHeight(body.Pos.Y))
			if s.Input().Move.Dot(inward) > 0 && !covered && found && ledge.Normal.Y > 0.7 {
				s.SetVerticalVelocity(max(body.Vel.Y, speed))
			}
		}
	})
}
