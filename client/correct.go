package client

import (
	"math"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/wire"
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
	// Room means that game code in the room changed predicted state, or who moves the character.
	Room Cause = "room"
	// Refused means that the room refused a pose or a predicted command.
	Refused Cause = "refused"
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
	c.calls.forget(p.acked)
	defer c.forgetOrders()
	target, _ := c.clockNow()
	inStep := p.holds(own.Tick) && target >= p.tick
	compared := p.at(p.tick).state
	if inStep {
		compared = p.at(own.Tick).state
	}
	copy(p.actual, own.Row)
	rooms := world.BodyOf(own.Row)
	cut := rooms.Cut != p.body().Cut
	keepsBody := c.keepsBody(own.Tick, rooms)
	if keepsBody {
		c.layout.Copy(world.BodyTrait, p.actual, compared)
	}
	differs := !c.layout.Equal(c.layout.Predicted, compared, p.actual)
	if inStep && !differs && !cut {
		return
	}
	if differs {
		c.correct(own.Tick, world.BodyOf(compared), world.BodyOf(p.actual), !inStep)
	}

	shown, _ := c.predictedPose()
	if inStep {
		copy(compared, p.actual)
		p.oldest = own.Tick
		c.replay(own.Tick, keepsBody)
	} else {
		// The saved moves belong to a clock that was wrong, so start again from the room's state.
		if target >= p.tick || target < own.Tick {
			c.restartClock()
		}
		c.trail.hurry(own.Tick)
		p.startAt(own.Tick, p.actual)
		c.advance(0)
		p.unsureUntil = p.tick + int64(c.hz)
	}
	corrected, _ := c.predictedPose()
	how := c.display.Own
	if c.status.Surprises&wire.Shoved != 0 {
		how.SnapDistance = math.Inf(1) // it really did go all that way
	}
	if c.picture.own.absorb(how, shown, corrected); cut {
		c.picture.own = smoother{}
	}
}

var causesOfCuts = [...]Cause{world.Spawned: Respawn, world.Teleported: Teleport, world.Refused: Refused, world.HandedOver: Room}

// correct reports a correction.
func (c *Client) correct(tick int64, was, is world.Body, restarted bool) {
	correction := Correction{Tick: gait.Tick(tick), Error: is.Pos.Sub(was.Pos).Len(), Cause: Diverged}
	switch surprises := c.status.Surprises; {
	case is.Cut != was.Cut:
		correction.Cause = causesOfCuts[is.Why]
	case surprises&(wire.Granted|wire.Shoved) != 0:
		correction.Cause = Room
	case surprises&wire.Filled != 0 || restarted || tick < c.predictor.unsureUntil:
		correction.Cause = Input
	case surprises&wire.Refused != 0 || tick < c.trail.unwantedUntil:
		correction.Cause = Refused
	}
	c.stats.Corrections++
	if c.config.OnCorrection != nil {
		c.notices.add(func() { c.config.OnCorrection(correction) })
	}
}
