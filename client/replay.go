package client

import (
	"time"

	"github.com/gaitnet/gait/internal/net/interpolate"
	"github.com/gaitnet/gait/internal/sim/predict"
)

const (
	// stepsPerFrame is how many steps of characters and bodies a frame replays, unless that would take over longestReplay.
	stepsPerFrame, longestReplay = 64, 100 * time.Millisecond
	// drawnTicks is how far back from the newest a prediction is drawn. Those ticks are replayed together, or the picture would mix old with new.
	drawnTicks = 5
)

// replay spreads one of many neighbours over a few frames. Meanwhile the old prediction carries on, and snapshots wait.
type replay struct {
	framesLeft int64
	// how hides what it does to the player's character.
	how interpolate.Smoothing
}

// plan divides up a replay, in which each tick takes so many steps.
func (r *replay) plan(h *predict.History, steps int64, frame time.Duration) {
	r.framesLeft = max(min((h.Stale()*steps+stepsPerFrame-1)/stepsPerFrame, int64(longestReplay/max(frame, time.Millisecond))), 1)
}

// run replays one frame's share. Each frame adds some ticks to what is left.
func (r *replay) run(h *predict.History, ticksPerFrame float64) {
	r.framesLeft--
	share := (h.Stale() + int64(float64(r.framesLeft)*ticksPerFrame) + r.framesLeft) / (r.framesLeft + 1)
	if r.framesLeft > 0 {
		share = min(share, h.Stale()-drawnTicks)
	}
	if h.Stale() <= drawnTicks {
		share = h.Stale()
	}
	h.Replay(share)
}
