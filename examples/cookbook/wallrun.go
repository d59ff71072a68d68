package cookbook

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/move"
)

// WallRun lets a character that is running in the air beside a wall sink slowly, and jump off it.
func WallRun(g *gait.Game) {
	const gravity, push = 0.1, 4
	g.EachStep(gait.BeforeMove, "wall-run", func(s *gait.Step) {
		body := s.State()
		if body.Grounded || body.Vel.Y > 0 || body.Vel.Ground().Len() <= s.Params().WalkSpeed {
			return
		}
		walls := s.Walls()
		if len(walls) == 0 {
			return
		}
		if s.Input().Buttons&move.Jump != 0 && !body.JumpHeld {
			away := walls[0].Normal.Ground().Scale(push)
			s.SetVelocity(body.Vel.Ground().Add(away).AtHeight(s.Params().JumpSpeed))
		} else {
			s.SetVerticalVelocity(max(body.Vel.Y, -2))
			s.ScaleGravity(gravity)
		}
	})
}
