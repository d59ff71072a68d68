package server

import (
	"time"

	"github.com/gaitnet/gait/internal/wire"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/transport"
)

// goodbyes is how many copies of one are sent, as the connection closes straight after.
const goodbyes = 3

// peer is one connection. Its transport calls Packet and Closed, and the room's goroutine the rest.
type peer struct {
	host    *host
	conn    transport.Conn
	release func()

	// The inbox's mutex guards these: the packets that wait, and the round they were counted in.
	round, waiting int

	session *room.Session
	joinBy  time.Duration
	reason  string
}

func (p *peer) Packet(packet []byte) bool { return p.host.inbox.put(p, p.host.now(), packet) }

func (p *peer) Closed(error) {
	p.host.inbox.putEnd(p)
	p.release()
}

// send is the session's send function.
func (p *peer) send(packet []byte) {
	copies := 1
	if _, last := wire.ReadGoodbye(packet); last {
		copies = goodbyes
	}
	for range copies {
		p.host.outgoing.add(p, 0, packet)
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

// dismiss ends the session, and has the connection closed after its last packets.
func (p *peer) dismiss(reason error) {
	p.session.Close()
	p.reason = reason.Error()
	p.host.outgoing.addEnd(p)
}
