package predict

import (
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/interpolate"
)

// Neighbours is the mechanic that predicts the characters and bodies near the player, in step with the player's own.
type Neighbours interface {
	// Read reads their part of a snapshot, whose baseline is so many snapshots older.
	Read(r *bits.Reader, snapshot, age int64)
	// Check takes their states from a snapshot that has the player's character at a tick.
	Check(snapshot, tick int64) Difference
	// Steps returns how many characters and bodies a replay has to step in each tick, so far. It is 0 if that must not be spread over frames.
	Steps() int64
	// BeforeStep and AfterStep come on each side of the player's step, in a replay too.
	BeforeStep(tick int64, replay bool)
	AfterStep(tick int64)
	// SpareTicks is how much earlier than usual the room wants the player's inputs.
	SpareTicks() int64
	// Reach is how far from the player the game has them predicted, in metres.
	Reach() float64
	// Draw shows them in the picture, in place of where they were interpolated.
	Draw(f *interpolate.Frame, how interpolate.Smoothing)
}

// Difference says how the neighbours' states differed from their predictions.
type Difference struct {
	// Any says that the ticks since must be replayed.
	Any bool
	// Near says that something close by may have changed the player's character unforeseen.
	Near bool
}
