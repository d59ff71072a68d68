package client

import (
	"errors"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/lane"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/net/wire"
)

// Receive takes a packet from the room, which it does not keep. Pass the time
// at which it arrived, if that is known: waiting for a frame looks like jitter.
func (c *Client) Receive(at time.Duration, packet []byte) {
	if c.link.ended != nil {
		return
	}
	c.stats.BytesDown += int64(len(packet))
	if afresh, ok := wire.ReadAfresh(packet); ok {
		if renewed := c.link.renewLanes(afresh); renewed && c.seat != nil {
			c.seat.uplink.forgetPackets()
			c.commands.resend(c.link.conn)
		}
	} else if goodbye, ok := wire.ReadGoodbye(packet); ok {
		c.link.hearGoodbye(goodbye)
	} else if err := c.read(at, packet); err != nil && !errors.Is(err, lane.ErrDuplicate) && !errors.Is(err, snapshot.ErrNoBaseline) {
		c.stats.Malformed++
	}
}

var errNotData = errors.New("not a data packet")

func (c *Client) read(at time.Duration, packet []byte) error {
	if !wire.IsData(packet) || len(packet) > lane.MaxPayload {
		return errNotData
	}
	r, conn := &c.link.reader, c.link.conn
	*r = bits.NewReader(packet)
	header, err := conn.Read(r)
	if err != nil {
		return err
	}
	c.warmUp.hear(conn, header)
	if err := c.link.accept(at, header, c.takeSeat, c.takeUrgent); err != nil {
		c.link.end(gait.ProtocolBroken, err.Error())
		return err
	}
	if !c.link.welcomed {
		return nil // it overtook the welcome; unacknowledged, it will not become a baseline
	}

	starts, newest, err := c.seat.downlink.read(at, r, header)
	if err != nil {
		return err
	}
	conn.Acknowledge(at, header)
	if starts {
		c.stats.Snapshots++
	}
	if newest {
		if depth, ok := c.driver.steer(header); ok {
			c.stats.QueueDepth = int(depth)
		}
	}
	return nil
}

func (c *Client) takeSeat(w *wire.Welcome) error {
	c.commands.lastID = max(c.commands.lastID, int64(w.LastCall))
	old := c.seat
	if old != nil && w.Whole {
		old.downlink.mirror.Restart()
		old.expectNeighbours(w.Neighbours)
		return nil
	}
	if old != nil {
		// The room has gone back in time, or changed its settings.
		old.entities.forgetOthers()
		c.commands.forgetPredicted()
		c.writes.Resend()
		c.levels.reset(c.Level())
	}
	s, err := newSeat(w, &c.levels.stage, c.spent, &c.display, &c.notices)
	if err != nil {
		return err
	}
	if old != nil {
		s.entities.self.known = old.entities.self.known
	}
	s.Writes, s.OwnPhysics = c.writes, c.ownPhysics
	s.uplink.link, s.uplink.commands = &c.link, &c.commands
	s.StartMechanics()
	s.expectNeighbours(w.Neighbours)
	c.seat, c.guest.seat, c.commands.seat = s, s, &s.Seat
	c.link.conn.OnAck = func(seq int64, _ uint64) { s.uplink.acknowledge(seq, c.now) }
	c.driver.sit(s)
	return nil
}

// takeUrgent takes a message that prediction needs as soon as it arrives, and reports whether it was one.
func (c *Client) takeUrgent(message []byte) (taken bool, err error) {
	if len(message) == 0 {
		return false, nil
	}
	switch message[0] {
	case wire.OrderMessage:
		return true, c.seat.takeOrder(message)
	case wire.LevelMessage:
		c.seat.Character.Started = false
		if err := c.seat.tellOfLevel(false); err != nil {
			return true, err
		}
		next, err := c.levels.takeChange(message)
		if next != nil {
			err = c.SetLevel(next)
		}
		return true, err
	}
	if take := c.seat.Messages[message[0]]; take != nil {
		return true, take(message)
	}
	return false, nil
}

// readInbox reads the other messages during Update, so that game code finds the world up to date.
func (c *Client) readInbox() {
	if c.seat == nil {
		return
	}
	for _, message := range c.link.inbox {
		var err error
		if id, ok := wire.AnswerID(message); ok {
			err = c.corrections.readAnswer(id, message)
		} else if len(message) > 0 && message[0] == wire.ResultMessage {
			err = c.commands.readResult(message)
		} else {
			err = c.seat.events.read(message, func(sent int64) float64 { return c.seat.downlink.lateness(sent, c.now) })
		}
		if err != nil {
			c.stats.Malformed++
		}
	}
	clear(c.link.inbox)
	c.link.inbox = c.link.inbox[:0]
}
