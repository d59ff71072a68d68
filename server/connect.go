package server

import (
	"context"
	"net"
	"sync/atomic"

	"github.com/gaitnet/gait/internal/mailbox"
	"github.com/gaitnet/gait/transport"
)

// Connect opens a connection from within this process, with no socket. It is
// how the host of a listen server plays too:
//
//	conn, err := dial.JoinVia(ctx, s.Connect, client.Config{Game: game, Level: level})
//
// The room treats it like any other connection.
func (s *Server) Connect(ctx context.Context) (transport.Conn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := s.admit(); err != nil {
		return nil, err
	}
	near, far := newMemoryPair()
	go func() {
		defer s.release()
		s.host.serve(far)
	}()
	return near, nil
}

// memoryBuffer is how many packets wait each way before the oldest is dropped.
const memoryBuffer = 64

// memoryConn is one end of a connection that never leaves the process.
type memoryConn struct {
	in, out *mailbox.Box
	closed  *atomic.Pointer[transport.ClosedError] // shared by both ends
	packet  mailbox.Packet
}

func newMemoryPair() (a, b *memoryConn) {
	a = &memoryConn{in: mailbox.New(memoryBuffer), out: mailbox.New(memoryBuffer), closed: new(atomic.Pointer[transport.ClosedError])}
	return a, &memoryConn{in: a.out, out: a.in, closed: a.closed}
}

func (c *memoryConn) Send(packet []byte) error {
	if c.closed.Load() != nil {
		return net.ErrClosed
	}
	c.out.Put(0, packet)
	return nil
}

// Receive gives what was sent before a close, and then the close.
func (c *memoryConn) Receive() ([]byte, error) {
	if !c.in.WaitForPacket() {
		return nil, c.closed.Load()
	}
	c.in.Take(&c.packet)
	return c.packet.Data, nil
}

func (c *memoryConn) Close(reason string) {
	if c.closed.CompareAndSwap(nil, &transport.ClosedError{Reason: reason}) {
		c.in.Close()
		c.out.Close()
	}
}
