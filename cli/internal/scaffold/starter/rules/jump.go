package rules

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/move"
)

const (
	airJumps     = 1
	airJumpSpeed = 6 // metres a second
)

// Jumps is how many a character may still make in the air.
type Jumps struct {
	Left int `gait:"0..7"`
}

// addDoubleJump lets a character jump again in the air. It is predicted: the
// player feels it at once, and the server runs the same code and has the last word.
func addDoubleJump(g *gait.Game) {
	// A step may be run again, so all that it remembers belongs in a predicted trait.
	trait := gait.NewPredictedTrait(g, "jumps", Jumps{Left: airJumps})
	// An effect reaches every page that sees the character, and only once.
	puff := gait.NewEffect[gait.None](g, "puff")

	g.EachStep(gait.BeforeMove, "double-jump", func(s *gait.Step) {
		body, jumps := s.State(), trait.Edit(s)
		pressed := s.Input().Buttons&move.Jump != 0 && !body.JumpHeld
		switch {
		case body.Grounded || body.Jumping.Coyote > 0:
			jumps.Left = airJumps
		case pressed && jumps.Left > 0:
			jumps.Left--
			s.SetVerticalVelocity(airJumpSpeed)
			puff.Play(s, gait.None{})
		}
	})
}
