// Package dial connects a native Go client to a server, and keeps it connected.
package dial

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/internal/net/invite"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/transport"
)

const handshakePoll = 5 * time.Millisecond

// Opener opens a new connection to a room. Its context bounds only the opening.
type Opener func(context.Context) (transport.Conn, error)

// Options say which seat to ask for, and how. The zero value joins the default room as a guest.
type Options struct {
	// Room is "main" if empty.
	Room string
	// Token is the credential from the game's backend. It is sent in a header, and only for a new seat.
	Token string
	// Seat, from an earlier [Conn.Seat], resumes that seat instead of taking a new one. If it is
	// gone, the reason is gait.SeatLost.
	Seat [16]byte
	// Transports are tried in order, so naming one forces it. Nil means UDP, WebTransport and WebSocket.
	Transports []transport.Kind
	// Cache is the folder that keeps up to 1 GiB of large levels' chunks. Empty means gait/chunks
	// in [os.UserCacheDir], and [NoCache] means none.
	Cache string
}

// Join connects to the server at url, such as "http://127.0.0.1:8080", and
// returns once the room has let the client in. The context bounds only the join.
// A step that meets a busy server, a proxy's 502, 503 or 504 or a broken connection is tried again for 15 s.
//
// Join sets config.Send and config.Seat. Unless the room's level is
// config.Level or among config.Levels, it downloads that and checks its hash.
//
// Unless the arguments are at fault, its error holds a *gait.Disconnect: the
// server's refusal, or gait.Lost if the server could not be reached.
func Join(ctx context.Context, url string, config client.Config, options Options) (*Conn, error) {
	c, err := joinAt(ctx, url, config, options)
	// A new seat is lost if its server dies before the client connects, so ask once more.
	if why := refusalIn(err); why != nil && why.Reason == gait.SeatLost && options.Seat == [16]byte{} {
		c, err = joinAt(ctx, url, config, options)
	}
	if err != nil {
		return nil, fmt.Errorf("join %s: %w", url, err)
	}
	return c, nil
}

func joinAt(ctx context.Context, url string, config client.Config, options Options) (*Conn, error) {
	r, err := newRoute(url, options)
	if err != nil {
		return nil, err
	}
	if config.Level, err = r.begin(ctx, options.Token, config.Spectator, append([]*level.Level{config.Level}, config.Levels...)); err != nil {
		return nil, withReason(err)
	}
	return join(ctx, r, config)
}

// JoinVia is like [Join], but gets its connections from open: one now, and another for each attempt to resume or after
// gait.Busy. It cannot download levels, so it needs config.Level, and in config.Levels any that the room may change to.
//
// The host of a listen server passes what its server's Connect method returns.
func JoinVia(ctx context.Context, open Opener, config client.Config) (*Conn, error) {
	if open == nil || config.Level == nil {
		return nil, errors.New("join: JoinVia needs an Opener, and the room's level in config.Level")
	}
	if !config.Level.Whole() || slices.ContainsFunc(config.Levels, func(l *level.Level) bool { return l != nil && !l.Whole() }) {
		return nil, errors.New("join: JoinVia cannot fetch chunks, so it needs whole levels")
	}
	r := &route{seat: config.Seat, chooser: chooser{openers: []Opener{open}}}
	if r.seat == (invite.Seat{}) {
		_, _ = rand.Read(r.seat[:]) // It never fails.
	}
	c, err := join(ctx, r, config)
	if err != nil {
		return nil, fmt.Errorf("join: %w", err)
	}
	return c, nil
}

func join(ctx context.Context, r *route, config client.Config) (*Conn, error) {
	c := &Conn{config: config, route: r, epoch: time.Now(), chunks: newChunkFetcher(newChunkCache(r.cache))}
	c.link = newLink(c.Now)
	config.Send, config.Seat = c.send, r.seat
	var err error
	if c.client, err = client.New(config); err != nil {
		return nil, err
	}
	if err := c.enter(ctx); err != nil {
		c.Close()
		return nil, withReason(err)
	}
	return c, nil
}

// enter opens connections until the room lets the client in. It keeps one client throughout,
// so a seat whose welcome was lost is resumed rather than wasted.
func (c *Conn) enter(ctx context.Context) error {
	r, retries := c.route, retrier{limit: joinPatience}
	for open := Opener(r.chooser.open); ; {
		var fallBack Opener
		socket, err := open(ctx)
		if err == nil {
			l := newLink(c.Now)
			c.link, c.live = l, nil
			l.start(socket)
			c.links.Go(func() { l.closeWhenDone(socket) })
			fallBack = r.chooser.fallBack()
			err = c.handshake(ctx, fallBack != nil)
		}
		switch to, moved := c.client.Moved(); {
		case moved:
			open = r.follow(to)
		case errors.Is(err, errSilent):
			open = fallBack
		case err == nil || c.client.Err() != nil || ctx.Err() != nil || !r.shouldRetry(err):
			return err
		default:
			if err := retries.wait(ctx, err); err != nil {
				return err
			}
			open = r.reopen
		}
		c.link.close()
	}
}

// handshake waits for the room to let the client in. If it can fall back, silence ends the wait.
func (c *Conn) handshake(ctx context.Context, canFallBack bool) error {
	poll := time.NewTicker(handshakePoll)
	defer poll.Stop()
	for {
		now := c.Now()
		lost := c.update()
		if err := c.loadLevel(); err != nil {
			c.client.Close()
			return err
		}
		switch {
		case c.client.Err() != nil:
			return c.client.Err()
		case c.client.Joined():
			return nil
		case lost != nil:
			return lost
		case canFallBack && now-c.lastPacket > fallBackAfter:
			return errSilent
		}
		select {
		case <-poll.C:
		case <-ctx.Done():
			return fmt.Errorf("waiting for the room: %w", ctx.Err())
		}
	}
}
