package cluster

import (
	"context"
	"maps"
	"sync"
	"time"
)

// hold stands in for a lease's renewal while JetStream has no space for one. It is
// sent to all nodes and not stored, and none takes the room before its term has passed.
type hold struct {
	holder
	Room []byte `json:"room"`
	// Term is 0 to give the room up.
	Term time.Duration `json:"term"`
}

// holds are those of the other nodes, by room.
type holds struct {
	mu    sync.Mutex
	rooms map[string]heardHold
}

type heardHold struct {
	holder
	until time.Time
}

func (h *holds) note(heard hold) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.rooms == nil {
		h.rooms = map[string]heardHold{}
	}
	if room := string(heard.Room); heard.Term > 0 || h.rooms[room].Node == heard.Node {
		h.rooms[room] = heardHold{heard.holder, time.Now().Add(min(heard.Term, longestLease))}
	}
}

func (h *holds) on(room string) (by holder, held bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	last := h.rooms[room]
	return last.holder, time.Now().Before(last.until)
}

func (h *holds) sweep() {
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.rooms, func(_ string, last heardHold) bool { return time.Now().After(last.until) })
}

// holdWhileFull extends the lease by each hold that NATS confirms it has passed on.
func (l *lease) holdWhileFull(ctx context.Context) {
	f, term := l.fleet, l.fleet.config.Lease
	for pause(ctx, term/renewalsPerLease) == nil && l.Held() {
		if !f.ledger.space.full() {
			continue
		}
		sent := time.Now()
		l.heldUntil.Store(l.lapse(sent))
		if l.postHold(term) == nil && f.flush(ctx) == nil {
			l.extend(sent)
		}
	}
}

// onHold reports whether a hold may be all that keeps the lease.
func (l *lease) onHold() bool {
	return time.Since(l.fleet.began) < time.Duration(l.heldUntil.Load())
}

func (l *lease) postHold(term time.Duration) error {
	f := l.fleet
	return f.post(bulletin{Hold: &hold{holder{Node: f.id, URL: f.config.Advertise}, []byte(l.room), term}})
}

func (l *lease) dropHold() {
	if l.onHold() {
		_ = l.postHold(0) // Or else it runs out.
	}
}

// repeatHolds is for a node that has just started.
func (f *membership) repeatHolds() {
	for _, l := range f.leases() {
		if l.onHold() && l.Held() {
			_ = l.postHold(f.config.Lease) // Another is due soon.
		}
	}
}

// flush returns once NATS has dealt with all that was sent.
func (f *membership) flush(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*attemptWait)
	defer cancel()
	return f.conn.FlushWithContext(ctx)
}
