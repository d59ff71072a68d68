package client

import (
	"math"

	"github.com/gaitnet/gait/internal/sim/world"
)

// stepReach is how far from a body, beyond its travel, a step of the controller can look.
const stepReach = 8

// footing keeps the player's steps off ground that the client has yet to fetch.
type footing struct {
	stream *stream
	// blind is the newest tick whose step could not move the body, and guessed
	// the newest in which a ray passed through a missing chunk.
	blind, guessed int64
}

// run runs a tick's step. Where the controller would lack the ground, the body stays put, and only the room's states move it.
func (f *footing) run(tick int64, before *world.Body, mover world.Mover, run func(world.Mover) *world.Step) *world.Step {
	if mover == world.Controlled && !f.holds(before) {
		mover, f.blind = world.Unmoved, max(f.blind, tick)
	}
	misses := f.stream.partial.Misses()
	step := run(mover)
	if mover == world.Controlled && step.Body.Cuts() != before.Cuts() && !f.holds(&step.Body) {
		// It went through a portal, and then moved without the ground there.
		step, f.blind = run(world.Unmoved), max(f.blind, tick)
	}
	if f.stream.partial.Misses() != misses {
		f.guessed = max(f.guessed, tick)
	}
	return step
}

// forget is called when ticks may be used again, as on a new seat.
func (f *footing) forget() { f.blind, f.guessed = math.MinInt64, math.MinInt64 }

func (f *footing) holds(body *world.Body) bool {
	const longestTick = 1.0 / 20 // seconds
	return f.stream.level.Holds(column(body.Pos, stepReach+float64(body.Vel.Len()*longestTick)))
}
