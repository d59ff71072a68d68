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
	"github.com/gaitnet/gait/internal/wire"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/transport"
	"github.com/gaitnet/gait/transport/udp"
	"github.com/gaitnet/gait/transport/ws"
)

// slicePause lets the transports' readers run between two slices. Yielding
// would not do: on one core, Go polls the network only when nothing is ready to run.
const slicePause = 20 * time.Microsecond

var errCrashed = errors.New("the room has crashed")

// host is the goroutine that owns a room. No call on a connection waits, so no client can hold up a tick.
type host struct {
	room             *room.Room
	handshakeTimeout time.Duration
	sendSlice        int
	epoch            time.Time
	peers            []*peer

	inbox inbox
	// udp is nil until there is a listener, which may have packets that have yet to reach the inbox.
	udp atomic.Pointer[udp.Listener]
	// incoming is what was last taken from the inbox. Outgoing holds the room's
	// packets until it has returned, as it may not be re-entered.
	incoming, outgoing *batch

	// seated is the number of connections that held a seat after the last tick.
	seated atomic.Int64

	stopping chan struct{}
	stopOnce sync.Once
	stopped  chan struct{}
}

func startHost(r *room.Room, workers *workers, handshakeTimeout time.Duration, sendSlice int) *host {
	h := &host{
		room: r, handshakeTimeout: handshakeTimeout, sendSlice: sendSlice, epoch: time.Now(),
		inbox: inbox{packets: newBatch()}, incoming: newBatch(), outgoing: newBatch(),
		stopping: make(chan struct{}), stopped: make(chan struct{}),
	}
	go h.run(workers)
	return h
}

func (h *host) now() time.Duration { return time.Since(h.epoch) }

// serve connects conn to the room, and has release called once it has closed.
func (h *host) serve(conn transport.Conn, release func()) {
	p := &peer{host: h, conn: conn, release: release}
	if !h.inbox.arrive(p) {
		conn.Close(errClosing.Error())
	}
	conn.Start(p)
}

func (h *host) stop() {
	h.stopOnce.Do(func() { close(h.stopping) })
	<-h.stopped
}

func (h *host) run(workers *workers) {
	defer close(h.stopped)
	defer workers.stop()
	defer h.survivePanic()
	pacer := clock.NewPacer(h.room.TickHz())
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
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

func (h *host) tick() {
	h.deliver()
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
	h.flush(h.sendSlice)
}

// deliver hands the room all that has arrived, in order: so a goodbye just
// ahead of a close is not taken for a loss.
func (h *host) deliver() {
	if l := h.udp.Load(); l != nil {
		l.Poll()
	}
	ws.Poll()
	h.incoming.reset()
	var arrivals []*peer
	arrivals, h.incoming = h.inbox.take(h.incoming)
	h.peers = append(h.peers, arrivals...)
	for _, p := range arrivals {
		p.session, p.joinBy = h.room.Connect(p.send), h.now()+h.handshakeTimeout
	}
	for _, e := range h.incoming.entries {
		switch {
		case e.peer.reason != "":
		case e.end:
			e.peer.session.Close()
		default:
			e.peer.session.Receive(e.at, h.incoming.packet(e))
		}
	}
}

// flush hands the room's packets to the transports, and serves what has
// arrived after each slice of them. A slice of 0 is all of them.
func (h *host) flush(slice int) {
	// Answers to what is served join the end. They earn no further pause, so that this ends.
	own := len(h.outgoing.entries)
	for i := 0; i < len(h.outgoing.entries); i++ { //nolint:intrange // It grows.
		if slice > 0 && i > 0 && i < own && i%slice == 0 {
			time.Sleep(slicePause)
			h.deliver()
		}
		if e := h.outgoing.entries[i]; e.end {
			e.peer.conn.Close(e.peer.reason)
		} else {
			e.peer.conn.Send(h.outgoing.packet(e))
		}
	}
	h.outgoing.reset()
}

func (h *host) closeRoom() {
	h.inbox.close()
	h.deliver()
	h.room.Close()
	for _, p := range h.peers {
		// One that is still asking for its seat back needs a goodbye too, or it would keep trying.
		p.session.Kick("")
		p.dismiss(errClosing)
	}
	h.flush(0)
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
	h.inbox.close()
	arrivals, _ := h.inbox.take(nil)
	for _, p := range append(h.peers, arrivals...) {
		if p != nil && p.reason == "" {
			p.send(wire.Goodbye{Reason: uint8(gait.Closed), Detail: errCrashed.Error()}.Append(nil))
			p.reason = errCrashed.Error()
			h.outgoing.addEnd(p)
		}
	}
	h.flush(0)
}
