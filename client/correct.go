package client

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/schema"
	"github.com/gaitnet/gait/internal/world"
)

// Correction reports that the room's state replaced a predicted one that differed.
type Correction struct {
	Tick gait.Tick
	// Error is the distance between the two, in metres.
	Error float64
	Cause Cause
}

// Cause says why a prediction was wrong.
type Cause string

// The causes of a correction.
const (
	Respawn  Cause = "respawn"
	Teleport Cause = "teleport"
	// Input means that an input was lost or late, or that the clock restarted.
	Input Cause = "input"
	// Diverged means that both ends had the same inputs and computed different states: a bug.
	Diverged Cause = "diverged"
)

// reconcile checks the prediction against the room's newest word on the
// character. Where they differ, the room is right and the moves since are replayed.
func (c *Client) reconcile() {
	p, own := &c.predictor, c.mirror.Own.Newest()
	if own.Snapshot == p.checked {
		return
	}
	p.acked, p.checked = own.Tick, own.Snapshot
	target, _ := c.clockNow()
	inStep := p.holds(own.Tick) && target >= p.tick
	if inStep && c.layout.Equal(c.layout.Predicted, p.at(own.Tick).state, own.Row) {
		return
	}

	shown, _ := c.predictedPose()
	if inStep {
		c.correct(own.Tick, p.at(own.Tick).state, own.Row, c.status.Filled || own.Tick < p.unsureUntil)
		copy(p.at(own.Tick).state, own.Row)
		p.oldest = own.Tick
		for tick := own.Tick + 1; tick <= p.tick; tick++ {
			p.run(tick)
		}
	} else {
		// The saved moves belong to a clock that was wrong, so start again from the room's state.
		c.correct(own.Tick, p.at(p.tick).state, own.Row, true)
		if target >= p.tick || target < own.Tick {
			c.restartClock()
		}
		p.startAt(own.Tick, own.Row)
		c.advance(0)
		p.unsureUntil = p.tick + int64(c.hz)
	}
	corrected, _ := c.predictedPose()
	c.picture.own.absorb(c.display.Own, shown, corrected)
}

// correct reports a correction, if the two states differ.
func (c *Client) correct(tick int64, predicted, actual schema.Row, inputsMissed bool) {
	if c.layout.Equal(c.layout.Predicted, predicted, actual) {
		return
	}
	was, is := world.BodyOf(predicted), world.BodyOf(actual)
	correction := Correction{Tick: gait.Tick(tick), Error: is.Pos.Sub(was.Pos).Len(), Cause: Diverged}
	switch {
	case is.Cut != was.Cut && is.Teleported:
		correction.Cause = Teleport
	case is.Cut != was.Cut:
		correction.Cause = Respawn
	case inputsMissed:
		correction.Cause = Input
	}
	c.stats.Corrections++
	if c.config.OnCorrection != nil {
		c.config.OnCorrection(correction)
	}
}
