package dial

import (
	"context"
	"sync"
	"time"

	"github.com/gaitnet/gait/internal/mailbox"
	"github.com/gaitnet/gait/transport"
)

const (
	// inboxSize is the number of packets kept while the caller runs no frames.
	inboxSize  = 64
	outboxSize = 16
	// openWait is how long an attempt to resume may take to open its connection.
	openWait = 5 * time.Second
	// flushWait is how long a closing link gets to send its last packets.
	flushWait = time.Second
)

// link is one connection, or one attempt at it. Each has mailboxes of its own,
// so nothing from an old one can reach the client.
type link struct {
	inbox, outbox *mailbox.Box
	now           func() time.Duration
	ctx           context.Context
	cancel        context.CancelFunc

	mu     sync.Mutex
	opened bool
	lost   error
}

func newLink(now func() time.Duration) *link {
	l := &link{inbox: mailbox.New(inboxSize), outbox: mailbox.New(outboxSize), now: now}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	return l
}

func (l *link) state() (opened bool, lost error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.opened, l.lost
}

func (l *link) setState(opened bool, lost error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.opened, l.lost = opened, lost
}

// close makes the link send what it holds and end, without waiting for it.
func (l *link) close() {
	l.outbox.Close()
	l.cancel()
}

func (l *link) openAndPump(open Opener, after time.Duration) {
	select {
	case <-time.After(after):
	case <-l.ctx.Done():
		return
	}
	ctx, cancel := context.WithTimeout(l.ctx, openWait)
	socket, err := open(ctx)
	cancel()
	if err != nil {
		l.setState(false, err)
		return
	}
	l.pump(socket)
}

// pump moves packets both ways until the link is closed.
func (l *link) pump(socket transport.Conn) {
	l.setState(true, nil)
	var pumps sync.WaitGroup
	flushed := make(chan struct{})
	pumps.Go(func() { l.read(socket) })
	pumps.Go(func() {
		defer close(flushed)
		l.write(socket)
	})
	<-l.ctx.Done()
	select {
	case <-flushed:
	case <-time.After(flushWait):
	}
	socket.Close("")
	pumps.Wait()
}

func (l *link) read(socket transport.Conn) {
	for {
		packet, err := socket.Receive()
		if err != nil {
			l.setState(true, err)
			return
		}
		l.inbox.Put(l.now(), packet)
	}
}

func (l *link) write(socket transport.Conn) {
	var packet mailbox.Packet
	for l.outbox.WaitForPacket() {
		l.outbox.Take(&packet)
		_ = socket.Send(packet.Data) // The reader reports a broken socket.
	}
}
