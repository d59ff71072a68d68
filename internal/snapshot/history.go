// Package snapshot replicates entities as deltas against what each client has
// acknowledged. The room keeps a Source for each entity and a View for each
// client, and a client keeps a Mirror.
package snapshot

import (
	"math/bits"

	"github.com/gaitnet/gait/internal/schema"
	"github.com/gaitnet/gait/internal/world"
)

// none is the number of no snapshot.
const none = -1

// Sample is an entity as of one snapshot.
type Sample struct {
	Snapshot int64
	// Tick is the entity's own. It trails the room's by Lag while it waits for input.
	Tick, Lag int64
	// Traits says which parts of Row are set. With none, the entity is gone.
	Traits world.Traits
	Row    schema.Row
}

// History is an entity's recent samples. They serve as baselines on both
// ends, and as the points that a client interpolates between.
type History struct {
	ring   []Sample
	newest int64
}

// Depth returns how many snapshots a history holds: a power of two that covers 1.5 s.
func Depth(snapshotHz int) int { return 1 << bits.Len(uint(max(snapshotHz*3/2, 8))) }

func newHistory(l *world.Layout, depth int) History {
	h := History{ring: make([]Sample, depth), newest: none}
	words := make([]int64, depth*l.Words)
	for i := range h.ring {
		h.ring[i] = Sample{Snapshot: none, Row: words[i*l.Words : (i+1)*l.Words]}
	}
	return h
}

func (h *History) slot(snapshot int64) *Sample { return &h.ring[snapshot&int64(len(h.ring)-1)] }

// At returns the sample of a snapshot, or nil.
func (h *History) At(snapshot int64) *Sample {
	if snapshot < 0 || h.ring == nil || h.slot(snapshot).Snapshot != snapshot {
		return nil
	}
	return h.slot(snapshot)
}

// Newest returns the latest sample, or nil.
func (h *History) Newest() *Sample { return h.At(h.newest) }

// Before returns the latest sample that is older than s, or nil.
func (h *History) Before(s *Sample) *Sample {
	for n := s.Snapshot - 1; n > h.newest-int64(len(h.ring)); n-- {
		if older := h.At(n); older != nil {
			return older
		}
	}
	return nil
}

func (h *History) put(s Sample) {
	slot := h.slot(s.Snapshot)
	if slot.Snapshot > s.Snapshot {
		return
	}
	copy(slot.Row, s.Row)
	s.Row = slot.Row
	*slot = s
	h.newest = max(h.newest, s.Snapshot)
}
