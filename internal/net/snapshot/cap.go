package snapshot

import (
	"slices"
	"sync/atomic"
)

// capQueue is the entities that wait their turn under Config.Cap. It holds no states, so
// each is sent as it is when its turn comes.
type capQueue struct {
	capped bool
	// waiting is oldest first, and served is those that went in the last snapshot.
	waiting, served []*Source
	// wanted is set, by source, when a view lacks the state of a held entity that has not changed, and so would not queue.
	wanted []atomic.Bool
}

func (l *capQueue) want(index int32) {
	if wanted := &l.wanted[index]; !wanted.Load() {
		wanted.Store(true)
	}
}

// Serve applies Config.Cap: it holds back the entities that do not fit, and returns at most how many
// records will be sent. An entity goes to all its viewers or to none, so that it is still encoded once.
func (sc *Scene) Serve() (sends int) {
	l := &sc.queue
	sends = int(sc.watching.Load())
	capped := sc.Cap > 0 && sends > sc.Cap
	if !capped && !l.capped {
		return sends
	}
	l.capped = capped
	if len(l.wanted) < len(sc.sources) {
		l.wanted = make([]atomic.Bool, 2*len(sc.sources))
	}
	// The last snapshot's entities rejoin in the order they were served. In index order, low indices would always wait least.
	for _, s := range l.served {
		sc.enqueue(s)
	}
	for _, s := range sc.sources {
		sc.enqueue(s)
	}
	l.served = slices.Delete(l.served, 0, len(l.served))
	if !capped {
		l.waiting = slices.Delete(l.waiting, 0, len(l.waiting))
		return sends
	}
	served, left := 0, sc.Cap
	for _, s := range l.waiting {
		if n := int(s.watchers.Load()); !s.removed {
			if n > left && left < sc.Cap {
				break
			}
			left, sc.status[s.index].held, s.waiting = left-n, false, false
			l.wanted[s.index].Store(false)
		}
		served++
	}
	l.served = append(l.served, l.waiting[:served]...)
	l.waiting = slices.Delete(l.waiting, 0, served)
	return sc.Cap - left
}

// enqueue holds a source back, and queues it if it has something to send.
func (sc *Scene) enqueue(s *Source) {
	if s == nil || s.removed {
		return
	}
	l, st := &sc.queue, &sc.status[s.index]
	st.held = l.capped
	// Where characters hide, they queue whether or not they have moved, or others' turns would tell.
	if !l.capped {
		s.waiting = false
	} else if !s.waiting && (sc.full || sc.Hides != nil && s.character || sc.goesWithOwner(s) || st.quiet == 0 || st.traitsChanged || l.wanted[s.index].Load()) {
		s.waiting, l.waiting = true, append(l.waiting, s)
	}
}
