package client

import (
	"math"
	"slices"
	"time"

	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/lane"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// maxCalls bounds the commands that wait for a result. More are refused as too fast.
const maxCalls = 256

// commands follows each of the player's calls from Send to its one result.
type commands struct {
	notices *notices
	seat    *predict.Seat
	// Waiting calls have no tick yet. Open ones are in order of id, and stay until
	// they have a result and no replay can reach them.
	waiting, open []*call
	lastID        int64
	// delivered is the newest predicted call that the room is known to have.
	delivered int64

	due    []*world.Call
	writer bits.Writer
}

type call struct {
	predict.Call
	// done is nil once the call has its result.
	done func(reply schema.Row, refusal world.Refusal)
	// deadline is 0 until an Update has given the call a time.
	deadline time.Duration
	// after is the time of the last input before it. Its tick must not be earlier.
	after time.Duration
	// ticksLeft is how many more may be skipped before it is late.
	ticksLeft int
	message   []byte
	// played says that its effects have been passed on.
	played bool
}

// add queues a call, or refuses it.
func (cs *commands) add(c *call) (queued bool) {
	switch {
	case c.Payload == nil || c.Target < 0 || c.Target > wire.MaxTick || c.Command.Targeted != (c.Target != 0):
		cs.refuse(c, world.Invalid)
	case len(cs.waiting)+len(cs.open) >= maxCalls:
		cs.refuse(c, world.TooFast)
	default:
		cs.waiting, queued = append(cs.waiting, c), true
	}
	return queued
}

// hurry lets every waiting call run on the very next tick.
func (cs *commands) hurry() {
	for _, c := range cs.waiting {
		c.after = math.MinInt64
	}
}

func (cs *commands) refuse(c *call, why world.Refusal) { cs.settle(c, nil, why) }

// settle gives a call its result, unless it has one.
func (cs *commands) settle(c *call, reply schema.Row, refusal world.Refusal) {
	if done := c.done; done != nil {
		c.done, c.Answered = nil, true
		cs.notices.add(func() { done(reply, refusal) })
	}
}

// stamp gives a call its id and tick, and writes its message.
func (cs *commands) stamp(c *call, tick int64) {
	cs.lastID++
	c.ID, c.Tick = cs.lastID, tick
	for _, f := range cs.seat.OnStamp {
		f(&c.Call)
	}
	wire.WriteCall(&cs.writer, &c.Call.Call, cs.seat.Origin)
	c.message = cs.writer.AppendTo(nil)
}

// schedule puts the waiting predicted calls on a tick that falls at the given time.
func (cs *commands) schedule(tick int64, at time.Duration) {
	cs.waiting = slices.DeleteFunc(cs.waiting, func(c *call) bool {
		if !c.Command.Predicted || c.after > at {
			return false
		}
		if c.Veto != nil {
			if why := c.Veto(); why != "" {
				cs.refuse(c, why)
				return true
			}
		}
		cs.stamp(c, tick)
		messages, _ := cs.undelivered(nil)
		size := len(c.message)
		for _, m := range messages {
			size += len(m) + 2
		}
		// Every packet must carry them all, or an input could get there ahead of its call.
		if size > wire.CallBytes || len(messages) == wire.MaxCalls {
			cs.refuse(c, world.TooFast)
		} else {
			cs.open = append(cs.open, c)
		}
		return true
	})
}

// skipTick counts a tick that cannot take a call against the waiting predicted ones.
// A stall of the warm-up counts only against those that were aimed.
func (cs *commands) skipTick(stalled bool) {
	cs.waiting = slices.DeleteFunc(cs.waiting, func(c *call) bool {
		if stalled && !c.Command.Rewound {
			return false
		}
		c.ticksLeft--
		if c.Command.Predicted && c.ticksLeft < 0 {
			cs.refuse(c, world.Late)
		}
		return c.done == nil
	})
}

// retract has the predicted calls after a tick wait for another. It is too late for one that was aimed.
func (cs *commands) retract(after int64) {
	var again []*call
	cs.open = slices.DeleteFunc(cs.open, func(c *call) bool {
		unsent := c.Command.Predicted && c.Tick > after
		if unsent && c.Command.Rewound {
			cs.refuse(c, world.Late)
		}
		if unsent && c.done != nil {
			again = append(again, c)
		}
		return unsent
	})
	cs.waiting = append(again, cs.waiting...)
}

// sendUnpredicted puts the other waiting calls on the reliable lane.
func (cs *commands) sendUnpredicted(conn *lane.Conn, tick int64) {
	cs.waiting = slices.DeleteFunc(cs.waiting, func(c *call) bool {
		if c.Command.Predicted {
			return false
		}
		cs.stamp(c, tick)
		if err := conn.Send(c.message); err != nil {
			cs.refuse(c, world.TooFast)
			return true
		}
		cs.open = append(cs.open, c)
		for _, f := range cs.seat.OnSent {
			f(&c.Call)
		}
		return true
	})
}

// resend puts those that have no result on new lanes. The room knows by its id whether it has had one.
func (cs *commands) resend(conn *lane.Conn) {
	for _, c := range cs.open {
		if c.Command.Predicted || c.done == nil {
			continue
		}
		if err := conn.Send(c.message); err != nil {
			cs.refuse(c, world.TimedOut)
		}
	}
}

// undelivered appends the predicted calls that the room may not have, and returns the last one's id.
func (cs *commands) undelivered(messages [][]byte) (_ [][]byte, last int64) {
	for _, c := range cs.open {
		if c.Command.Predicted && c.ID > cs.delivered && c.done != nil {
			messages, last = append(messages, c.message), c.ID
		}
	}
	return messages, last
}

// at returns the predicted calls of a tick.
func (cs *commands) at(tick int64) []*world.Call {
	cs.due = cs.due[:0]
	for _, c := range cs.open {
		if c.Command.Predicted && c.Tick == tick {
			cs.due = append(cs.due, &c.Call.Call)
		}
	}
	return cs.due
}

func (cs *commands) find(id int64) *call {
	if i := slices.IndexFunc(cs.open, func(c *call) bool { return c.ID == id }); i >= 0 {
		return cs.open[i]
	}
	return nil
}

// forget drops the calls that have their result, unless a replay from a tick would reach them.
func (cs *commands) forget(acked int64) {
	cs.open = slices.DeleteFunc(cs.open, func(c *call) bool {
		// The room did not run a late call, so no replay should.
		return c.done == nil && (!c.Command.Predicted || c.Tick <= acked || c.Refusal == world.Late)
	})
}

// forgetPredicted times the open predicted calls out, when the room has gone back to before their ticks.
func (cs *commands) forgetPredicted() {
	cs.open = slices.DeleteFunc(cs.open, func(c *call) bool {
		if c.Command.Predicted {
			cs.refuse(c, world.TimedOut)
		}
		return c.done == nil
	})
}

func (cs *commands) readResult(message []byte) error {
	var answered *call
	result, err := wire.ReadResult(message, func(id int64) *world.Command {
		answered = cs.find(id)
		if answered == nil {
			return nil // it has timed out
		}
		return answered.Command
	})
	if err == nil && answered != nil {
		answered.Refusal = result.Refusal
		cs.settle(answered, result.Reply, result.Refusal)
	}
	return err
}

// expire times out the calls that have waited too long, or all of them once the session has ended.
func (cs *commands) expire(now time.Duration, ended bool) {
	expire := func(c *call) bool {
		if c.deadline == 0 {
			c.deadline = now + c.Command.Timeout
		}
		if now >= c.deadline || ended {
			cs.refuse(c, world.TimedOut)
		}
		return c.done == nil
	}
	cs.waiting = slices.DeleteFunc(cs.waiting, expire)
	for _, c := range cs.open {
		expire(c)
	}
}
