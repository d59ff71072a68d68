package client

import (
	"slices"
	"time"

	"github.com/gaitnet/gait/internal/lane"
	"github.com/gaitnet/gait/internal/world"
)

const (
	// warmUpTime is how long the warm-up lasts. A stall counts for only stallFrom of it.
	warmUpTime = time.Second
	// stallFrom is the length from which a frame of the warm-up is a stall.
	stallFrom = longestFrame / 2
)

// warmUp covers the first frames on a level, in which a game builds its scene and often blocks its thread.
// Packets are then sent and stamped late, and the room steps without the player. So the client plays a stall with
// neutral input, as the room does, and does not set its clock by any packet that one may have held up.
type warmUp struct {
	// begun says that there has been a frame. The first has no length.
	begun bool
	spent time.Duration
	// stalled says that this frame is a stall.
	stalled bool
	// stallEnd is when the last one ended, or 0.
	stallEnd time.Duration
	// behind says that the room has yet to acknowledge a packet that was sent after that.
	behind bool
}

// frame takes each frame's end and length. The quick frames of joining do not count.
func (w *warmUp) frame(now, length time.Duration, playing bool) {
	w.stalled = w.begun && length > stallFrom && w.spent < warmUpTime
	w.begun = true
	if w.stalled {
		w.stallEnd, w.behind = now, true
	}
	if w.stalled || playing {
		w.spent += min(length, stallFrom)
	}
}

// hear takes a header before the connection does, so that the first round trip after a stall replaces the spoiled ones.
func (w *warmUp) hear(conn *lane.Conn, header lane.Header) {
	if !w.behind {
		return
	}
	conn.ForgetTrips()
	sentAt, known := conn.SentAt(header.Ack)
	w.behind = !known || sentAt < w.stallEnd
}

// spoilsDepth reports whether a snapshot's queue depth, which is the lowest since the last snapshot, may show a stall.
func (w *warmUp) spoilsDepth(conn *lane.Conn, header lane.Header, snapshotHz int) bool {
	sentAt, _ := conn.SentAt(header.Ack)
	return w.stallEnd != 0 && sentAt < w.stallEnd+2*time.Second/time.Duration(snapshotHz)
}

// retractUnsent takes back the input of the ticks that were waiting for a packet when a stall began.
// The room may have stopped waiting for them.
func (c *Client) retractUnsent() {
	p := &c.predictor
	for tick := max(c.uplink.sentTick, p.oldest) + 1; tick <= p.tick; tick++ {
		c.retractCalls(tick)
		body := world.BodyOf(p.at(tick - 1).state)
		c.neutralInput(&body, p.inputAt(tick))
		c.rerun(tick, body.Owned)
	}
}

// retractCalls refuses a tick's predicted calls, as the room would.
func (c *Client) retractCalls(tick int64) {
	c.calls.open = slices.DeleteFunc(c.calls.open, func(call *call) bool {
		due := call.Command.Predicted && call.Tick == tick
		if due {
			c.settle(call, nil, world.Late)
		}
		return due
	})
}
