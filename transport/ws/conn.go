package ws

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/gaitnet/gait/transport"
)

const (
	// closeWait is how long a peer gets to answer a close frame.
	closeWait = time.Second
	// maxReason is the most text that fits in a close frame.
	maxReason = 123
)

// conn passes the library no deadlines, which would cost a timer for every
// packet. Closing the socket is what unblocks it.
type conn struct {
	ws      *websocket.Conn
	socket  net.Conn
	timeout time.Duration
	// The spare byte tells a full-sized packet from an oversized one.
	buf [transport.MaxPacket + 1]byte

	mu       sync.Mutex
	nextPing *time.Timer
	closed   bool
}

func (c *conn) Send(packet []byte) error {
	return c.ws.Write(context.Background(), websocket.MessageBinary, packet)
}

func (c *conn) Receive() ([]byte, error) {
	kind, message, err := c.ws.Reader(context.Background())
	if err != nil {
		return nil, explain(err)
	}
	if kind != websocket.MessageBinary {
		return nil, c.refuse("packets must be binary messages")
	}
	for n := 0; n < len(c.buf); {
		more, err := message.Read(c.buf[n:])
		n += more
		if err == io.EOF && n <= transport.MaxPacket { // A wrapped EOF is a broken socket.
			return c.buf[:n], nil
		}
		if err != nil && n <= transport.MaxPacket {
			return nil, explain(err)
		}
	}
	return nil, c.refuse(fmt.Sprintf("packets must be at most %d bytes", transport.MaxPacket))
}

func (c *conn) refuse(reason string) error {
	c.Close(reason)
	return errors.New(reason)
}

func explain(err error) error {
	if closed, ok := errors.AsType[websocket.CloseError](err); ok {
		return &transport.ClosedError{Reason: closed.Reason}
	}
	return fmt.Errorf("connection lost: %w", err)
}

func (c *conn) Close(reason string) {
	c.mu.Lock()
	already := c.closed
	c.closed = true
	c.nextPing.Stop()
	c.mu.Unlock()
	if already {
		return
	}

	giveUp := time.AfterFunc(closeWait, func() { _ = c.socket.Close() })
	defer giveUp.Stop()
	reason = strings.ToValidUTF8(reason[:min(len(reason), maxReason)], "")
	_ = c.ws.Close(websocket.StatusNormalClosure, reason) // The socket is closed either way.
}

func (c *conn) schedulePing() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed {
		c.nextPing = time.AfterFunc(c.timeout/2, c.ping)
	}
}

func (c *conn) ping() {
	ctx, cancel := context.WithTimeout(context.Background(), c.timeout)
	defer cancel()
	if err := c.ws.Ping(ctx); err != nil {
		c.Close("no answer to a ping")
		return
	}
	c.schedulePing()
}
