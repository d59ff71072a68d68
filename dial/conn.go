package dial

import (
	"errors"
	"strconv"
	"sync"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/internal/net/mailbox"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/transport"
)

// maxSilence is how long without a packet makes a connection dead. A room sends at least
// once a second, whereas a socket can take minutes to report that it is broken.
const maxSilence = 3 * time.Second

// ErrClosed is what [Conn.Update] returns after [Conn.Close].
var ErrClosed error = &gait.Disconnect{Reason: gait.Closed, Detail: "the player left"}

var errSilent = errors.New("the room has gone silent")

// Conn is a client that has joined a room. When its connection is lost it opens
// another and resumes the seat, by itself. Use it from one goroutine.
type Conn struct {
	config  client.Config
	client  *client.Client
	route   *route
	epoch   time.Time
	status  Status
	scratch mailbox.Packet
	// download is nil unless a level is wanted.
	download *download
	chunks   chunkFetcher

	// link is the current connection. Earlier ones may still be closing, but the client gets nothing from them.
	link  *link
	links sync.WaitGroup
	// live is the link's socket, once the client has been told of it, and lastPacket is when a packet last came on it.
	live       transport.Conn
	lastPacket time.Duration
	kind       transport.Kind
}

// Client returns the client, to give it input and read what it sees. It stays the same across
// reconnections. Do not call its Receive, Update or Reconnect: [Conn.Update] does that.
func (c *Conn) Client() *client.Client { return c.client }

// Room returns the name of the room, or "" after JoinVia.
func (c *Conn) Room() string { return c.route.room }

// Seat returns the secret with which a later Join can take this seat back. Anyone who knows it can do so.
func (c *Conn) Seat() [16]byte { return c.route.seat }

// Now returns the time on the client's clock, with which to stamp input.
func (c *Conn) Now() time.Duration { return time.Since(c.epoch) }

// Status returns the connection's status as of the last Update or Close.
func (c *Conn) Status() Status { return c.status }

// Transport returns the transport in use or, while disconnected, the last one used.
func (c *Conn) Transport() transport.Kind { return c.kind }

// Update hands the client what has arrived and brings it up to the present. It never waits, and a lost connection is
// not an error. When the room changes level, Update downloads the new one, and until then the client's Joined is false.
// It also fetches the chunks of a large level.
//
// Once the player is out of the room for good, it returns why, as a *gait.Disconnect: [ErrClosed], a kick,
// a room that closed, a level that could not be loaded, or a seat that could not be resumed in time.
func (c *Conn) Update() error {
	// Read the time first: game code may make the update slow, and that is not the room's silence.
	now := c.Now()
	lost := c.update()
	if lost == nil && c.live != nil && now-c.lastPacket > maxSilence {
		lost = errSilent
	}
	if why := refusalIn(lost); why != nil && isFinal(why.Reason) && c.client.Err() == nil {
		// Fake the room's goodbye, so that the client ends in the usual way and fails its pending commands.
		c.client.Receive(now, wire.Goodbye{Reason: uint8(why.Reason), Detail: why.Detail}.Append(nil))
	}
	if err := c.loadLevel(); err != nil {
		c.client.Close()
		c.end(err)
	}
	c.loadChunks()
	switch to, moved := c.client.Moved(); {
	case c.status.State == Ended:
		return c.status.Err
	case c.client.Err() != nil:
		c.end(c.client.Err())
		return c.status.Err
	case moved:
		c.retry(&gait.Disconnect{Reason: gait.Moved, Detail: to}, 0, c.route.follow(to))
	case lost != nil:
		c.retry(withReason(lost), backOff(c.status.Attempt), c.route.reopen)
	case !c.client.Resuming():
		c.status = Status{State: Connected}
	}
	return nil
}

// Close leaves the room, which frees the seat at once, and closes the connection. Call it even after an error. It waits up to
// about a second for the goodbye to be sent. If the room cannot be reached, the seat is freed when its grace period ends.
//
// Commands that still wait for a result time out in the next Update.
func (c *Conn) Close() {
	c.client.Close()
	c.end(ErrClosed)
	c.links.Wait()
}

// update runs the client, and returns why the link has failed, if it has.
func (c *Conn) update() (lost error) {
	// Read the state before the inbox, so that the room's last packet is handled before the loss is.
	socket, lost := c.link.state()
	if socket != nil && c.live == nil {
		c.live, c.lastPacket, c.kind = socket, c.Now(), socket.Kind()
		c.client.Reconnect() // Brings the next hello forward to this frame.
	}
	for n := 0; n < inboxSize && c.link.inbox.Take(&c.scratch); n++ {
		c.lastPacket = c.scratch.At
		if nodes, ok := wire.ReadNodes(c.scratch.Data); ok {
			c.receiveNodes(nodes)
		} else {
			c.client.Receive(c.scratch.At, c.scratch.Data)
		}
	}
	c.client.Update(c.Now())
	return lost
}

// receiveNodes acknowledges a list of the fleet's nodes, and keeps it if it is the newest.
func (c *Conn) receiveNodes(nodes wire.Nodes) {
	c.send(wire.Nodes{Number: nodes.Number}.Append(nil))
	if nodes.Number > c.link.nodesNumber {
		c.link.nodesNumber = nodes.Number
		c.route.nodes.Store(&nodes.URLs)
	}
}

func (c *Conn) send(packet []byte) {
	if c.live != nil {
		c.live.Send(packet)
	}
}

func (c *Conn) retry(cause error, wait time.Duration, open Opener) {
	c.link.close()
	c.client.Reconnect()
	next := newLink(c.Now)
	c.link, c.live = next, nil
	c.links.Go(func() { next.run(open, wait) })
	c.status = Status{State: Reconnecting, Attempt: c.status.Attempt + 1, Err: cause}
}

func (c *Conn) end(why error) {
	c.status = Status{State: Ended, Err: why}
	c.stopDownload()
	c.chunks.cancel()
	c.link.close()
}

// Status is the state of a connection, and the reason for it.
type Status struct {
	State State
	// Attempt counts the tries to resume since the connection was lost, from 1.
	Attempt int
	// Err is nil while connected. Otherwise it holds a *gait.Disconnect, which says why the last
	// connection or attempt failed, or why the player is out of the room.
	Err error
}

// State says whether a player is connected.
type State uint8

// The states. Only Ended is final.
const (
	Connected    State = iota
	Reconnecting       // the connection is lost, and the seat may still be resumed
	Ended
)

// String returns the state in a word.
func (s State) String() string {
	switch s {
	case Connected:
		return "connected"
	case Reconnecting:
		return "reconnecting"
	case Ended:
		return "ended"
	}
	return "state " + strconv.Itoa(int(s))
}
