// Package dial connects a native Go client to a server.
package dial

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/internal/mailbox"
	"github.com/gaitnet/gait/transport"
	"github.com/gaitnet/gait/transport/ws"
)

const (
	// inboxSize is the number of packets kept while the caller runs no frames.
	inboxSize     = 64
	outboxSize    = 16
	handshakePoll = 5 * time.Millisecond
)

// ErrClosed is what [Conn.Frame] returns after [Conn.Close].
var ErrClosed = errors.New("dial: the connection is closed")

// Conn is a client that has joined a room. Use it from one goroutine.
type Conn struct {
	client        *client.Client
	socket        transport.Conn
	epoch         time.Time
	inbox, outbox *mailbox.Box
	scratch       mailbox.Packet
	pumps         sync.WaitGroup
	lost          chan error
	err           error
}

// Join connects to the server at url, such as "http://127.0.0.1:8080", and
// returns once the room has let the client in. The context bounds only the join.
//
// Join sets config.Send. Unless config.Level is the server's level already,
// it downloads that and checks its hash.
func Join(ctx context.Context, url string, config client.Config) (*Conn, error) {
	c, err := join(ctx, url, config)
	if err != nil {
		return nil, fmt.Errorf("join %s: %w", url, err)
	}
	return c, nil
}

func join(ctx context.Context, url string, config client.Config) (*Conn, error) {
	invite, err := fetchInvitation(ctx, url)
	if err != nil {
		return nil, err
	}
	if config.Level == nil || config.Level.Hash().String() != invite.LevelHash {
		if config.Level, err = fetchLevel(ctx, invite); err != nil {
			return nil, err
		}
	}

	c := &Conn{
		epoch:  time.Now(),
		inbox:  mailbox.New(inboxSize),
		outbox: mailbox.New(outboxSize),
		lost:   make(chan error, 1),
	}
	config.Send = func(packet []byte) { c.outbox.Put(0, packet) }
	if c.client, err = client.New(config); err != nil {
		return nil, err
	}
	if c.socket, err = ws.Dial(ctx, invite.WebSocket, ws.Options{}); err != nil {
		return nil, err
	}
	c.pumps.Go(c.read)
	c.pumps.Go(c.write)
	if err := c.handshake(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Conn) handshake(ctx context.Context) error {
	poll := time.NewTicker(handshakePoll)
	defer poll.Stop()
	for {
		if err := c.Frame(); err != nil || c.client.Joined() {
			return err
		}
		select {
		case <-poll.C:
		case <-ctx.Done():
			return fmt.Errorf("waiting for the room: %w", ctx.Err())
		}
	}
}

// Client returns the client, to give it input and read what it sees.
// Leave its Receive and Update to [Conn.Frame].
func (c *Conn) Client() *client.Client { return c.client }

// Now returns the time on the client's clock, with which to stamp input.
func (c *Conn) Now() time.Duration { return time.Since(c.epoch) }

// Frame hands the client what has arrived and brings it up to the present.
// It never waits. Once the connection has ended, it returns why.
func (c *Conn) Frame() error {
	if c.err != nil {
		return c.err
	}
	// Looked at first, so that the room's last packet is read before the loss is reported.
	select {
	case c.err = <-c.lost:
	default:
	}
	for n := 0; n < inboxSize && c.inbox.Take(&c.scratch); n++ {
		c.client.Receive(c.scratch.At, c.scratch.Data)
	}
	c.client.Update(c.Now())
	if err := c.client.Err(); err != nil {
		c.err = err
	}
	return c.err
}

// Close leaves the room and frees the connection. Call it even after an error.
func (c *Conn) Close() {
	c.err = ErrClosed
	c.outbox.Close()
	c.socket.Close("")
	c.pumps.Wait()
}

func (c *Conn) read() {
	for {
		packet, err := c.socket.Receive()
		if err != nil {
			c.lost <- err
			return
		}
		c.inbox.Put(c.Now(), packet)
	}
}

func (c *Conn) write() {
	var packet mailbox.Packet
	for c.outbox.WaitForPacket() {
		c.outbox.Take(&packet)
		_ = c.socket.Send(packet.Data) // The reader reports a broken socket.
	}
}
