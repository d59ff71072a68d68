package client

import (
	"time"

	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/net/lane"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/predict"
)

// uplink sends the player's inputs, and steers the input clock by how early they reach the room.
type uplink struct {
	seat             *predict.Seat
	clock            *clock.Input
	link             *link
	commands         *commands
	tickHz, packetHz int

	// epoch counts the clock's restarts. Queue depths from before packet epochFrom are about the old clock.
	epoch     uint8
	epochFrom int64
	// These are of the last packet.
	lastSeq, lastTick, lastBeat int64

	sent   [lane.Window]sentPacket
	extras wire.Extras
}

type sentPacket struct {
	seq    int64
	offset float64 // of the clock
	// These are the newest of each that it carried.
	tick, call, write int64
}

// due reports whether a packet is due at a tick. Sending as a tick ends means that no input waits longer than it must.
func (u *uplink) due(tick int64) bool { return clock.Beat(tick, u.packetHz, u.tickHz) != u.lastBeat }

// send sends the inputs from tick first on, with all else that the room may not have, if a packet is due at tick now.
func (u *uplink) send(now, first int64) {
	if !u.due(now) {
		return
	}
	character, writes, rules, w := u.seat.Character, u.seat.Writes, u.seat.Stage.Rules, &u.link.writer
	header := u.link.conn.Begin(u.clock.Time, w)
	sent := sentPacket{seq: header.Seq, offset: u.clock.Offset, tick: character.Stamped, write: writes.Version}

	x := &u.extras
	x.Calls, sent.call = u.commands.undelivered(x.Calls[:0])
	x.Written, x.Row, x.Sections = writes.Undelivered, writes.Row, u.seat.Sections
	x.Write(w, header, rules)
	wire.WriteInputs(w, header, &rules.Input, u.epoch, first, sent.tick, character.Input)
	u.sent[sent.seq%lane.Window] = sent
	u.lastSeq, u.lastTick, u.lastBeat = sent.seq, sent.tick, clock.Beat(now, u.packetHz, u.tickHz)
	u.link.transmit(nil)
}

// acknowledge stops repeating what a packet carried.
func (u *uplink) acknowledge(seq int64, now time.Duration) {
	if sent := &u.sent[seq%lane.Window]; sent.seq == seq {
		u.commands.delivered = max(u.commands.delivered, sent.call)
		u.seat.Writes.Delivered(sent.write, now)
		for _, f := range u.seat.OnAck {
			f(seq)
		}
	}
}

// steer gives the clock the depth of the room's queue of inputs, if the newest snapshot shows it.
func (u *uplink) steer(header lane.Header, status wire.Status, roomTick int64) (depth int64, ok bool) {
	sent := u.sent[header.Ack%lane.Window]
	if header.Ack < u.epochFrom || header.Ack == 0 || sent.seq != header.Ack {
		return 0, false
	}
	depth = status.Depth
	if !status.HasDepth {
		// The acknowledgement says which input was the room's newest at this
		// tick. The queue is at its shallowest up to one packet later.
		if u.clock.Ticks(header.AckDelay) > float64(wire.Patience(u.tickHz, u.packetHz)) {
			return 0, false
		}
		depth = sent.tick - roomTick - int64((u.tickHz-1)/u.packetHz)
	}
	spare := int64(0)
	if u.seat.Neighbours != nil {
		spare = u.seat.Neighbours.SpareTicks()
	}
	if restarted := u.clock.Report(sent.offset, depth-spare); restarted {
		u.nextEpoch()
	}
	return depth, true
}

// restartClock sets the clock from the round trip and from when a tick's snapshot arrived, as there is no depth to go by.
func (u *uplink) restartClock(roomTick int64, arrived time.Duration) {
	c := u.clock
	c.Restart(c.Since(roomTick) - c.Ticks(arrived) + c.Ticks(u.link.conn.RTT) + c.Hz/float64(u.packetHz))
	u.nextEpoch()
}

// forgetPackets is called with new lanes, whose packets are numbered afresh.
func (u *uplink) forgetPackets() {
	clear(u.sent[:])
	u.lastSeq = 0
	u.nextEpoch()
}

func (u *uplink) nextEpoch() {
	u.epoch, u.epochFrom, u.lastBeat = (u.epoch+1)%wire.Epochs, u.lastSeq+1, -1
}
