package client

import (
	"errors"

	"github.com/gaitnet/gait/level"
)

// Joined reports whether the client has a character to move and draw.
func (c *Client) Joined() bool { return c.guest.joined() }

// Err returns a *gait.Disconnect once the room has refused or ended the session.
func (c *Client) Err() error {
	if c.link.ended == nil {
		return nil
	}
	return c.link.ended
}

// Reconnect says that the connection is lost, and that Send now leads to a new
// one, or will. The client asks for its seat back until the room answers, and
// then carries on: no command or reliable event is lost or repeated. Call it
// again for each further attempt. If the grace runs out, Err says so.
//
// Give Receive nothing more from the old connection.
func (c *Client) Reconnect() { c.link.reconnect() }

// Resuming reports whether the client is waiting to get its seat back.
func (c *Client) Resuming() bool { return c.link.resuming && c.link.ended == nil }

// Moved reports, once, that the room has gone to another server, and gives that one's URL if the room named it.
// The client is then resuming: open a new connection at once, and call Reconnect.
func (c *Client) Moved() (to string, ok bool) {
	ok, c.link.moved = c.link.moved, false
	return c.link.movedTo, ok
}

// Close leaves the room, which frees the seat at once. Commands that still
// wait for a result time out in the next Update.
func (c *Client) Close() { c.link.close() }

// Level returns the level that is being played. While another is wanted, it is the last that was.
func (c *Client) Level() *level.Level { return c.levels.stage.Level }

// WantedLevel returns the hash of the level that the room has changed to, if the client does not
// have it. Until SetLevel the client keeps its seat, and has not Joined.
func (c *Client) WantedLevel() (hash level.Hash, wanted bool) {
	if c.levels.loading == nil || c.link.ended != nil {
		return hash, false
	}
	return c.levels.loading.hash, true
}

// SetLevel gives the client the level that it wants.
func (c *Client) SetLevel(l *level.Level) error {
	if !c.levels.wants(l) {
		return errors.New("client: that is not the level that the room has changed to")
	}
	c.link.hello.Level = l.Hash()
	c.levels.reset(l)
	return c.seat.changeLevel()
}
