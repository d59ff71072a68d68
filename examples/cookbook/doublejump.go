package cookbook

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/move"
)

type jumps struct{ Left uint8 }

// DoubleJump allows one more jump in the air.
func DoubleJump(g *gait.Game) {
	trait := gait.NewPredictedTrait(g, "jumps", jumps{})
	g.EachStep(gait.BeforeMove, "double-jump", func(s *gait.Step) {
		body, j := s.State(), trait.Edit(s)
		pressed := s.Input().Buttons&move.Jump != 0 && !body.JumpHeld
		switch {
		case body.Grounded || body.Jumping.Coyote > 0:
			j.Left = 1 // the controller's own jump comes first
		case pressed && j.Left > 0:
			j.Left--
			s.SetVerticalVelocity(s.Params().JumpSpeed)
		}
	})
}
