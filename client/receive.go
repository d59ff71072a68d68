package client

import (
	"errors"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/bits"
	"github.com/gaitnet/gait/internal/clock"
	"github.com/gaitnet/gait/internal/lane"
	"github.com/gaitnet/gait/internal/snapshot"
	"github.com/gaitnet/gait/internal/wire"
)

// Receive takes a packet from the room, which it does not keep. Pass the time
// at which it arrived, if that is known: waiting for a frame looks like jitter.
func (c *Client) Receive(at time.Duration, packet []byte) {
	if c.ended != nil {
		return
	}
	c.stats.BytesDown += int64(len(packet))
	if reason, detail, ok := wire.ReadGoodbye(packet); ok {
		c.ended = &gait.Disconnect{Reason: gait.Reason(reason), Detail: detail}
		return
	}
	err := c.read(at, packet)
	if err != nil && !errors.Is(err, lane.ErrDuplicate) && !errors.Is(err, snapshot.ErrNoBaseline) {
		c.stats.Malformed++
	}
}

var errNotData = errors.New("not a data packet")

func (c *Client) read(at time.Duration, packet []byte) error {
	if !wire.IsData(packet) || len(packet) > lane.MaxPayload {
		return errNotData
	}
	r := bits.NewReader(packet)
	header, err := c.conn.Read(&r)
	if err != nil {
		return err
	}
	c.conn.Accept(at, header)
	if err := c.readMessages(); err != nil {
		c.ended = &gait.Disconnect{Reason: gait.ProtocolBroken, Detail: err.Error()}
		return err
	}
	if c.seat == nil {
		return nil // it overtook the welcome; unacknowledged, it will not become a baseline
	}

	tick := header.ReadCounter(&r, c.roomTick)
	first := r.Bool()
	var status wire.Status
	if first {
		status = wire.ReadStatus(&r)
	}
	c.mirror.Read(&r, clock.Beat(tick, int(c.welcome.SnapshotHz), int(c.welcome.TickHz)), tick, first)
	if err := r.Finish(); err != nil {
		return err
	}
	c.conn.Acknowledge(at, header)
	if !first {
		return nil
	}
	c.stats.Snapshots++
	c.playback.Arrived(c.since(tick), c.ticks(at))
	if tick > c.roomTick {
		c.roomTick, c.roomTickAt, c.status = tick, at, status
		c.steer(header)
	}
	return nil
}

func (c *Client) readMessages() error {
	for {
		message, ok, err := c.conn.Next()
		if !ok {
			return err
		}
		if c.seat != nil {
			return errors.New("the room sent a reliable message of an unknown kind")
		}
		if err := c.takeSeat(message); err != nil {
			return err
		}
	}
}
