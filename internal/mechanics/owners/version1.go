package owners

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/move"
)

// A recording of version 1 was made by a room that showed each pose as it accepted it, and never dropped a character.

// withinAJump is its rule for the air. It refuses a climb that is higher than a jump.
func withinAJump(c *Check, p *move.Params, rise float64) bool {
	reach := p.SnapDistance + p.StepHeight
	if p.Gravity == 0 || c.Lift > 0 || c.Candidate.Platform != 0 || groundWithin(c, p, reach) {
		c.climbed = 0
		return true
	}
	c.climbed = max(c.climbed+rise, 0)
	// One that is coming down may have got up there by other parameters.
	return rise <= 0 || c.climbed <= float64(p.JumpSpeed*p.JumpSpeed)/float64(2*p.Gravity)+reach
}

// groundWithin reports whether something to stand on, a gentle face or an edge, lies so far below the feet.
func groundWithin(c *Check, p *move.Params, depth float64) bool {
	hit, found := sweepDown(c.Stage.Solids.At(timeline.Moment{Tick: c.To}), p, c.Candidate.Pos.Add(geom.Vec3{Y: 2 * probeSlack}), depth)
	_, gentle := geom.SinCos(p.MaxSlope)
	return found && (hit.Normal.Y >= gentle-probeSlack || onEdge(hit))
}
