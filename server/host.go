package server

import (
	"errors"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/clock"
	"github.com/gaitnet/gait/internal/mailbox"
	"github.com/gaitnet/gait/internal/wire"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/transport"
)

// host is the goroutine that owns a room. It reaches connections only through
// their mailboxes, so no client can make a tick wait.
type host struct {
	room             *room.Room
	handshakeTimeout time.Duration
	epoch            time.Time
	peers            []*peer
	scratch          mailbox.Packet

	// seated is the number of connections that held a seat after the last tick.
	seated atomic.Int64

	arrivals chan *peer
	stopping chan struct{}
	stopOnce sync.Once
	stopped  chan struct{}
}

func startHost(r *room.Room, handshakeTimeout time.Duration) *host {
	h := &host{
		room:             r,
		handshakeTimeout: handshakeTimeout,
		epoch:            time.Now(),
		arrivals:         make(chan *peer),
		stopping:         make(chan struct{}),
		stopped:          make(chan struct{}),
	}
	go h.run()
	return h
}

func (h *host) now() time.Duration { return time.Since(h.epoch) }

// serve connects conn to the room, and returns once it is closed.
func (h *host) serve(conn transport.Conn) {
	p := newPeer(conn)
	select {
	case h.arrivals <- p:
		p.pump(h.now)
	case <-h.stopping:
		conn.Close(errClosing.Error())
	}
}

func (h *host) stop() {
	h.stopOnce.Do(func() { close(h.stopping) })
	<-h.stopped
}

func (h *host) run() {
	defer close(h.stopped)
	defer h.survivePanic()
	pacer := clock.NewPacer(h.room.TickHz())
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case p := <-h.arrivals:
			p.session = h.room.Connect(func(packet []byte) { p.outbox.Put(0, packet) })
			p.joinBy = h.now() + h.handshakeTimeout
			h.peers = append(h.peers, p)
		case <-timer.C:
			for range pacer.Due(h.now()) {
				h.tick()
			}
			timer.Reset(pacer.Next() - h.now())
		case <-h.stopping:
			h.closeRoom()
			return
		}
	}
}

// survivePanic ends the room, and not the process, when game code panics. The
// room may be half way through a tick, so it is not touched again.
func (h *host) survivePanic() {
	cause := recover()
	if cause == nil {
		return
	}
	slog.Error("the room has ended with a panic", "cause", cause, "stack", string(debug.Stack()))
	h.stopOnce.Do(func() { close(h.stopping) })
	for _, p := range h.peers {
		if p != nil && p.reason == "" {
			p.outbox.Put(0, wire.Goodbye{Reason: uint8(gait.Closed), Detail: errCrashed.Error()}.Append(nil))
			p.hangUp(errCrashed)
		}
	}
}

var errCrashed = errors.New("the room has crashed")

func (h *host) tick() {
	for _, p := range h.peers {
		p.deliver(&h.scratch)
	}
	now := h.now()
	h.room.Tick(now)
	var seated int64
	h.peers = slices.DeleteFunc(h.peers, func(p *peer) bool {
		reason := p.ended(now)
		if reason != nil {
			p.dismiss(reason)
		} else if p.session.Joined() {
			seated++
		}
		return reason != nil
	})
	h.seated.Store(seated)
}

func (h *host) closeRoom() {
	h.room.Close()
	for _, p := range h.peers {
		// One that is still asking for its seat back needs a goodbye too, or it would keep trying.
		p.session.Kick("")
		p.dismiss(errClosing)
	}
}
