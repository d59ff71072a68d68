package client

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/lane"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/world"
)

const (
	helloEvery = 100 * time.Millisecond
	// pastGrace is how long after the grace a client still tries: the room may have noticed the loss later than it did.
	pastGrace = 5 * time.Second
	// goodbyes is how many are sent. If all are lost, the seat is freed when the grace runs out.
	goodbyes = 3
	// maxInbox bounds the messages that wait for an Update. Past half of it, lossy ones are dropped.
	maxInbox = 2048
)

// link is the client's connection to its seat: the handshake, the lanes, resuming and leaving.
type link struct {
	rules *world.Rules
	send  func(packet []byte)
	conn  *lane.Conn
	inbox [][]byte
	ended *gait.Disconnect

	hello     wire.Hello
	nextHello time.Duration
	// welcomed says that the present lanes have brought their welcome.
	welcomed, resuming bool
	moved              bool
	movedTo            string
	grace              time.Duration
	// giveUpAt is 0 until an Update has given it a time, as the last Update may have been long ago.
	giveUpAt time.Duration
	// firstSeq is the first packet since the connection was lost, or 0.
	firstSeq int64

	reader  bits.Reader
	writer  bits.Writer
	packet  []byte
	bytesUp int64
}

func newLink(rules *world.Rules, c *Config) link {
	return link{rules: rules, send: c.Send, conn: lane.NewConn(), hello: wire.Hello{
		Protocol: wire.Version, Game: rules.Name, GameVersion: rules.Version, Layout: rules.Hash, Level: c.Level.Hash(), Token: c.Seat,
	}}
}

func (l *link) sayHello(now time.Duration) {
	if l.resuming && l.giveUpAt == 0 {
		l.giveUpAt = now + l.grace + pastGrace
	}
	if l.resuming && now > l.giveUpAt {
		l.end(gait.SeatLost, "the room could not be reached within the grace")
		return
	}
	if now < l.nextHello {
		return
	}
	l.nextHello = now + helloEvery
	// An empty data packet follows the hello, to measure the first round trip.
	header := l.conn.Begin(now, &l.writer)
	new(wire.Extras).Write(&l.writer, header, l.rules)
	wire.WriteInputs(&l.writer, header, &l.rules.Input, 0, 1, 0, nil)
	if l.firstSeq == 0 {
		l.firstSeq = header.Seq
	}
	l.transmit(l.hello.Append(nil))
}

// transmit sends what is in the writer.
func (l *link) transmit(prefix []byte) {
	l.packet = l.writer.AppendTo(append(l.packet[:0], prefix...))
	l.bytesUp += int64(len(l.packet))
	l.send(l.packet)
}

// accept takes the messages of the packet that has just been read. The first is the welcome.
// The rest go to the inbox, unless urgent takes them.
func (l *link) accept(at time.Duration, header lane.Header, welcome func(*wire.Welcome) error, urgent func([]byte) (bool, error)) error {
	l.conn.Accept(at, header)
	l.hello.Used = true
	for message, ok := l.conn.NextLossy(); ok; message, ok = l.conn.NextLossy() {
		if len(l.inbox) < maxInbox/2 {
			l.inbox = append(l.inbox, slices.Clone(message))
		}
	}
	for {
		message, ok, err := l.conn.Next()
		switch {
		case err != nil:
		case !ok:
			if l.welcomed && l.firstSeq != 0 && header.Ack >= l.firstSeq {
				l.resuming = false
			}
			return nil
		case !l.welcomed:
			err = l.takeWelcome(message, welcome)
		case len(l.inbox) == maxInbox:
			err = errors.New("the room has sent far more messages than were acknowledged")
		default:
			l.hello.Heard++
			var taken bool
			taken, err = urgent(message)
			if !taken {
				l.inbox = append(l.inbox, slices.Clone(message))
			}
		}
		if err != nil {
			return err
		}
	}
}

func (l *link) takeWelcome(message []byte, then func(*wire.Welcome) error) error {
	w, err := wire.ReadWelcome(message)
	if err != nil {
		return err
	}
	if w.Epoch < l.hello.Epoch {
		return errors.New("the welcome is from a server that no longer owns the room")
	}
	l.welcomed, l.grace = true, time.Duration(w.Grace)*time.Millisecond
	l.hello.Resume, l.hello.Epoch, l.hello.Heard = true, w.Epoch, w.Told
	return then(&w)
}

// renewLanes starts new lanes, if the request is not stale, and reports whether it did.
// A room that has come back from a checkpoint asks for that: it has the player's seat, but not its lanes.
func (l *link) renewLanes(a wire.Afresh) bool {
	if a.Epoch < l.hello.Epoch || a.Lanes == l.hello.Lanes || l.welcomed && !l.resuming {
		return false
	}
	l.hello.Lanes, l.hello.Used, l.welcomed, l.firstSeq, l.nextHello = a.Lanes, false, false, 0, 0
	old := l.conn
	l.conn = lane.NewConn()
	l.conn.OnAck, l.conn.RTT, l.conn.Jitter = old.OnAck, old.RTT, old.Jitter
	return true
}

func (l *link) reconnect() {
	if !l.resuming {
		l.giveUpAt = 0
	}
	l.resuming, l.firstSeq, l.nextHello = l.hello.Resume, 0, 0
}

func (l *link) close() {
	if l.ended != nil {
		return
	}
	for range goodbyes {
		l.packet = wire.Goodbye{Reason: uint8(gait.Closed)}.Append(l.packet[:0])
		l.send(l.packet)
	}
	l.end(gait.Closed, "the player left")
}

func (l *link) hearGoodbye(goodbye wire.Goodbye) {
	switch reason := gait.Reason(goodbye.Reason); reason {
	case gait.Moved:
		l.moved, l.movedTo = true, goodbye.Detail
		l.reconnect()
	case gait.Busy:
		// That server will close the connection. Another may have the seat, or this one later.
	default:
		if found := wire.Differences(l.rules.Declarations, goodbye.Declared); len(found) > 0 && goodbye.Detail == wire.DeclarationsDiffer {
			goodbye.Detail += ": " + strings.Join(found, "; ")
		}
		l.end(reason, goodbye.Detail)
	}
}

func (l *link) end(reason gait.Reason, detail string) {
	l.ended = &gait.Disconnect{Reason: reason, Detail: detail}
}
