package server

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/gaitnet/gait/internal/mailbox"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/transport"
)

const (
	inboxSize  = 16
	outboxSize = 16
	// flushWait is how long a dismissed client gets to read its last packets.
	flushWait = time.Second
)

// peer is one connection, as the room's goroutine and its own two share it.
type peer struct {
	conn          transport.Conn
	inbox, outbox *mailbox.Box
	gone          atomic.Bool

	// The room's goroutine owns these.
	session *room.Session
	joinBy  time.Duration

	// These are set before the outbox closes, and read after.
	reason string
	giveUp *time.Timer
}

func newPeer(conn transport.Conn) *peer {
	return &peer{conn: conn, inbox: mailbox.New(inboxSize), outbox: mailbox.New(outboxSize)}
}

// pump moves packets both ways until the peer has been dismissed.
func (p *peer) pump(now func() time.Duration) {
	var reader sync.WaitGroup
	reader.Go(func() { p.read(now) })
	var packet mailbox.Packet
	for p.outbox.WaitForPacket() {
		p.outbox.Take(&packet)
		// A failed send fails the reader too, which reports it after the packets still to be read.
		_ = p.conn.Send(packet.Data)
	}
	p.giveUp.Stop()
	p.conn.Close(p.reason)
	reader.Wait()
}

func (p *peer) read(now func() time.Duration) {
	defer p.gone.Store(true)
	for {
		// Not reading is what slows a flood to a cost of inboxSize packets a tick.
		p.inbox.WaitForSpace()
		packet, err := p.conn.Receive()
		if err != nil {
			return
		}
		p.inbox.Put(now(), packet)
	}
}

// deliver hands the session what has arrived, and then the news of a dead connection.
func (p *peer) deliver(scratch *mailbox.Packet) {
	// Looked at first, so that a goodbye just ahead of the close is not taken for a loss.
	gone := p.gone.Load()
	// Counted, because a flooding client refills its inbox as fast as it empties.
	for n := 0; n < inboxSize && p.inbox.Take(scratch); n++ {
		p.session.Receive(scratch.At, scratch.Data)
	}
	if gone {
		p.session.Close()
	}
}

// ended returns why the peer must go, or nil.
func (p *peer) ended(now time.Duration) error {
	switch {
	case p.session.Err() != nil:
		return p.session.Err()
	case !p.session.Joined() && now > p.joinBy:
		return errNoHello
	}
	return nil
}

// dismiss ends the session and lets pump flush and close, without waiting for it.
func (p *peer) dismiss(reason error) {
	p.hangUp(reason)
	p.session.Close()
}

func (p *peer) hangUp(reason error) {
	p.reason = reason.Error()
	p.giveUp = time.AfterFunc(flushWait, func() { p.conn.Close(p.reason) })
	p.inbox.Close()
	p.outbox.Close()
}
