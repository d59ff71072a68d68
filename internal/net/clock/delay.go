package clock

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

// delaySlew is how much slower or faster the picture runs while a delay changes.
const delaySlew = 0.1

// Delay is an input delay: how many ticks an input waits between being sent and being stepped.
type Delay struct{ ticks, goal float64 }

// Steer eases it, over a frame, towards the ticks that are wanted. It stops at
// about the round trip, beyond which the room's state would come before its prediction.
func (d *Delay) Steer(wanted, roundTrip, frame float64) {
	// A tick too many is left alone, so that jitter does not keep it moving.
	wanted, most := math.Round(wanted), math.Floor(roundTrip)
	d.goal = min(geom.Clamp(d.goal, most, most+1), wanted)
	step := float64(delaySlew * frame)
	d.ticks = geom.Clamp(d.goal, d.ticks-step, d.ticks+step)
}

// Limit cuts it at once to at most some ticks.
func (d *Delay) Limit(ticks int64) { d.ticks = min(d.ticks, float64(max(ticks, 0))) }
