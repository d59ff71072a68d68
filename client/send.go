package client

import (
	"time"

	"github.com/gaitnet/gait/internal/clock"
	"github.com/gaitnet/gait/internal/lane"
	"github.com/gaitnet/gait/internal/wire"
	"github.com/gaitnet/gait/internal/world"
)

const helloEvery = 100 * time.Millisecond

// uplink is what the client remembers of its packets, to steer its clock by.
type uplink struct {
	// epoch counts the clock's restarts. What the room says of packets from
	// before the last one is about a clock that is gone.
	epoch uint8
	beat  int64
	sent  [lane.Window]sentInputs
}

type sentInputs struct {
	seq, lastTick int64
	offset        float64
}

func (u *uplink) restart() { *u = uplink{epoch: (u.epoch + 1) % wire.Epochs, beat: -1} }

func (c *Client) sayHello() {
	if c.now < c.nextHello {
		return
	}
	c.nextHello = c.now + helloEvery
	// The data packet behind the hello gives the first round trip.
	header := c.conn.Begin(c.now, &c.writer)
	wire.WriteInputs(&c.writer, header, &world.Inputs.Layout, 0, 1, 0, nil)
	c.transmit(c.hello)
}

// sendInputs sends on the beat of the ticks, so that an input waits no longer than it must.
func (c *Client) sendInputs() {
	p, u := &c.predictor, &c.uplink
	beat := clock.Beat(p.tick, int(c.welcome.PacketHz), int(c.welcome.TickHz))
	if beat == u.beat {
		return
	}
	u.beat = beat
	header := c.conn.Begin(c.now, &c.writer)
	wire.WriteInputs(&c.writer, header, &world.Inputs.Layout, u.epoch, max(p.acked, p.oldest)+1, p.tick, p.inputAt)
	u.sent[header.Seq%lane.Window] = sentInputs{header.Seq, p.tick, c.lead.Offset}
	c.transmit(nil)
}

func (c *Client) transmit(prefix []byte) {
	c.packet = c.writer.AppendTo(append(c.packet[:0], prefix...))
	c.stats.BytesUp += int64(len(c.packet))
	c.config.Send(c.packet)
}

// steer gives the clock the queue depth of the newest snapshot.
func (c *Client) steer(header lane.Header) {
	sent := c.uplink.sent[header.Ack%lane.Window]
	if header.Ack == 0 || sent.seq != header.Ack {
		return
	}
	depth := c.status.Depth
	if !c.status.HasDepth {
		// The acknowledgement says which input was the room's newest at this
		// tick. The queue is at its shallowest up to one packet later.
		tickHz, packetHz := int(c.welcome.TickHz), int(c.welcome.PacketHz)
		if c.ticks(header.AckDelay) > float64(wire.Patience(tickHz, packetHz)) {
			return
		}
		depth = sent.lastTick - c.roomTick - int64((tickHz-1)/packetHz)
	}
	c.stats.QueueDepth = int(depth)
	if c.lead.Report(sent.offset, depth) {
		c.uplink.restart()
	}
}

// restartClock sets the clock from the round trip, for want of a depth report.
func (c *Client) restartClock() {
	perPacket := c.hz / float64(c.welcome.PacketHz)
	c.lead.Restart(c.since(c.roomTick) - c.ticks(c.roomTickAt) + c.ticks(c.conn.RTT) + perPacket)
	c.uplink.restart()
}
