// Package snapshot replicates entities from a room to its clients.
//
// Each entity is sent as a record: its difference from a baseline, which is the newest state of it that
// the client has acknowledged. A baseline's age is how many snapshots old it is, and age 0 means a full
// state. A lost packet is never sent again, because the next one is coded against what did arrive.
//
// The room keeps a Scene, with a Source for each entity and a View for each client. A client keeps a Mirror.
package snapshot

import (
	"math/bits"
	"slices"

	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// none stands in for a snapshot's number where there is no snapshot.
const none = -1

// Sample is an entity as of one snapshot.
type Sample struct {
	Snapshot int64
	// Tick is the tick that the entity has stepped to. It is Lag behind the room's while the entity waits for input.
	Tick, Lag int64
	// Traits says which of Pose and the parts of Row are set. With none, the entity is gone.
	Traits world.Traits
	Pose   world.NetPose
	// Consecutive samples with equal traits share one Row, and have the same Revision.
	Revision uint32
	Row      schema.Row

	motion  motion
	tumble  tumble
	version int16 // Row's index in History.versions, plus 1
}

// History is an entity's recent samples. They serve as baselines on both
// ends, and as the points that a client interpolates between.
type History struct {
	// The ring has depth samples, stride apart. Those in between belong to other entities of the same block.
	ring          []Sample
	depth, stride int64
	newest        int64

	// versions is a pool of reference-counted rows. It grows only to the number of different rows in the ring.
	versions  []version
	free      []int16
	revisions uint32

	// Spacing estimates how many snapshots in a row the room defers this entity for, so that a
	// client can interpolate far enough in the past.
	Spacing  float64
	deferred int
	// LastHidden and LastShown are the newest snapshots that gave a client the entity with its pose hidden, and not.
	LastHidden, LastShown int64
}

type version struct {
	row   schema.Row
	users int
}

// Depth returns how many snapshots a history holds: a power of two that covers 1.5 s.
func Depth(snapshotHz int) int { return 1 << bits.Len(uint(max(snapshotHz*3/2, 8))) }

func newHistory(depth int64) History { return historyIn(make([]Sample, depth), depth, 1) }

func historyIn(ring []Sample, depth, stride int64) History {
	for i := range depth {
		ring[i*stride] = Sample{Snapshot: none}
	}
	return History{ring: ring, depth: depth, stride: stride, newest: none}
}

func (h *History) slot(snapshot int64) *Sample { return &h.ring[snapshot&(h.depth-1)*h.stride] }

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
func (h *History) Before(s *Sample) *Sample { return h.asOf(s.Snapshot - 1) }

// After returns the earliest sample that is newer than s, or nil.
func (h *History) After(s *Sample) *Sample {
	for n := s.Snapshot + 1; n <= h.newest; n++ {
		if next := h.At(n); next != nil {
			return next
		}
	}
	return nil
}

// asOf returns the latest sample that is no newer than a snapshot, or nil.
func (h *History) asOf(snapshot int64) *Sample {
	for n := min(snapshot, h.newest); n > h.newest-h.depth; n-- {
		if s := h.At(n); s != nil {
			return s
		}
	}
	return nil
}

// revise gives a sample its own copy of a row, from the pool. The sample must then go to put.
func (h *History) revise(s *Sample, row schema.Row) {
	if len(h.free) == 0 {
		h.versions = append(h.versions, version{row: make(schema.Row, len(row))})
		h.free = append(slices.Grow(h.free, len(h.versions)), int16(len(h.versions)))
	}
	h.revisions++
	s.version, h.free, s.Revision = h.free[len(h.free)-1], h.free[:len(h.free)-1], h.revisions
	s.Row = h.versions[s.version-1].row
	copy(s.Row, row)
}

// put stores a sample, unless a newer one already has its place in the ring.
func (h *History) put(s *Sample) {
	slot, dropped := h.slot(s.Snapshot), s.version
	if s.version != 0 {
		h.versions[s.version-1].users++
	}
	if slot.Snapshot <= s.Snapshot {
		dropped, *slot, h.newest = slot.version, *s, max(h.newest, s.Snapshot)
	}
	if dropped != 0 {
		v := &h.versions[dropped-1]
		v.users--
		if v.users == 0 {
			h.free = append(h.free, dropped)
		}
	}
}
