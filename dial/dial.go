// Package dial connects a native Go client to a server, and keeps it connected.
package dial

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/transport"
)

const handshakePoll = 5 * time.Millisecond

// Opener opens a new connection to a room. Its context bounds only the opening.
type Opener func(context.Context) (transport.Conn, error)

// Join connects to the server at url, such as "http://127.0.0.1:8080", and
// returns once the room has let the client in. The context bounds only the
// join, which is tried once on each transport.
//
// Join sets config.Send. Unless config.Level is the server's level already,
// it downloads that and checks its hash.
//
// It takes the first transport that the server offers and that gets through, of
// UDP, WebTransport and WebSocket, and chooses again on each reconnect. Naming
// some in over replaces that list, so naming one forces it.
func Join(ctx context.Context, url string, config client.Config, over ...transport.Kind) (*Conn, error) {
	c, err := joinServer(ctx, url, config, over)
	if err != nil {
		return nil, fmt.Errorf("join %s: %w", url, err)
	}
	return c, nil
}

// JoinVia is like [Join], over the connections that open makes: one now, and
// another for each attempt to resume. It needs config.Level.
//
// The host of a listen server passes its server's Connect method.
func JoinVia(ctx context.Context, open Opener, config client.Config) (*Conn, error) {
	if open == nil || config.Level == nil {
		return nil, errors.New("join: JoinVia needs an Opener, and the room's level in config.Level")
	}
	c, err := join(ctx, &chooser{ways: []Opener{open}}, config)
	if err != nil {
		return nil, fmt.Errorf("join: %w", err)
	}
	return c, nil
}

func joinServer(ctx context.Context, url string, config client.Config, over []transport.Kind) (*Conn, error) {
	invite, err := fetchInvitation(ctx, url)
	if err != nil {
		return nil, err
	}
	ways, err := newChooser(invite, over)
	if err != nil {
		return nil, err
	}
	if config.Level == nil || config.Level.Hash().String() != invite.LevelHash {
		if config.Level, err = fetchLevel(ctx, invite); err != nil {
			return nil, err
		}
	}
	return join(ctx, ways, config)
}

func join(ctx context.Context, ways *chooser, config client.Config) (*Conn, error) {
	c := &Conn{level: config.Level, open: ways.open, epoch: time.Now()}
	config.Send = c.send
	var err error
	if c.client, err = client.New(config); err != nil {
		return nil, err
	}
	for open := c.open; ; {
		socket, err := open(ctx)
		if err != nil {
			c.links.Wait()
			return nil, err
		}
		l := newLink(c.Now)
		c.link, c.live = l, nil
		l.start(socket)
		c.links.Go(func() { l.closeWhenDone(socket) })

		open = ways.fallBack()
		switch err := c.handshake(ctx, open != nil); {
		case err == nil:
			return c, nil
		case errors.Is(err, errSilent):
			// The client stays the same, so it gets back any seat that the room has given it unheard.
			l.close()
		default:
			c.Close()
			return nil, err
		}
	}
}

// handshake waits for the room to let the client in. If it can fall back, silence ends the wait.
func (c *Conn) handshake(ctx context.Context, canFallBack bool) error {
	poll := time.NewTicker(handshakePoll)
	defer poll.Stop()
	for {
		now := c.Now()
		lost := c.update()
		switch {
		case c.client.Err() != nil:
			return c.client.Err()
		case c.client.Joined():
			return nil
		case lost != nil:
			return lost
		case canFallBack && now-c.heard > fallBackAfter:
			return errSilent
		}
		select {
		case <-poll.C:
		case <-ctx.Done():
			return fmt.Errorf("waiting for the room: %w", ctx.Err())
		}
	}
}
