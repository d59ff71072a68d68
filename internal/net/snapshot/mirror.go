package snapshot

import (
	"errors"
	"slices"

	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/sim/schema"
)

// ErrNoBaseline reports a packet so late that its baseline has been overwritten.
var ErrNoBaseline = errors.New("the baseline is no longer held")

var (
	errTooMany  = errors.New("too many entities")
	errNoTraits = errors.New("a record has no traits")
)

// Mirror is a client's copy of the entities that it is sent.
type Mirror struct {
	// Own is the client's character.
	Own History
	// OnEntity is called with each new entity, once it has a sample.
	OnEntity func(id int64, h *History)
	// AfterOwn reads what View.AfterOwn wrote.
	AfterOwn func(r *bits.Reader, snapshot, age int64)

	format Format
	depth  int64
	others map[int64]*History
	slots  []slot
	newest int64
	row    schema.Row
	// restarted is set while the room's new view is naming each entity again. Any not named by snapshot strayAt is removed.
	restarted bool
	strayAt   int64
}

// slot maps a slot number in packets to an entity, from the snapshot that named it until the one that removed it.
type slot struct {
	history     *History
	named, gone int64
}

func (s *slot) holds(snapshot int64) bool {
	return s.history != nil && snapshot > s.named && (s.gone < s.named || snapshot < s.gone)
}

// NewMirror returns an empty mirror.
func NewMirror(f Format) *Mirror {
	depth := int64(Depth(f.SnapshotHz))
	return &Mirror{Own: newHistory(depth), format: f, depth: depth, others: map[int64]*History{}, row: make(schema.Row, f.Layout.Words)}
}

// Restart prepares for a new View of the same room, as after a restore. Histories are kept, so nothing jumps on screen.
func (m *Mirror) Restart() { m.slots, m.restarted, m.strayAt = nil, true, 0 }

// dropStrays removes the entities that a new view has not named within a second, as they left between the two views.
func (m *Mirror) dropStrays(at moment) {
	if m.strayAt == 0 {
		m.strayAt = at.snapshot + int64(m.format.SnapshotHz)
	}
	m.restarted = at.snapshot < m.strayAt
	if m.restarted {
		return
	}
	for _, h := range m.others {
		if h.newest < m.strayAt-int64(m.format.SnapshotHz) {
			h.put(&Sample{Snapshot: at.snapshot, Tick: at.tick})
		}
	}
}

// moment is a snapshot, and the tick at which it was taken.
type moment struct{ snapshot, tick int64 }

// Read reads what View.Write wrote for a snapshot taken at the given tick.
func (m *Mirror) Read(r *bits.Reader, snapshot, tick int64, own bool) {
	if snapshot < 0 || snapshot <= m.newest-m.depth {
		r.Fail(ErrNoBaseline)
		return
	}
	var age int64
	at := moment{snapshot, tick}
	if m.restarted {
		m.dropStrays(at)
	}
	if own {
		age = int64(r.Uint(ageOrder))
		m.readRecord(r, &m.Own, at, age)
		if m.AfterOwn != nil && r.Err() == nil {
			m.AfterOwn(r, snapshot, age)
		}
	}
	for next := r.Uint(slotOrder); r.Err() == nil; {
		token, count := 0, uint64(1)
		for token < endToken && !r.Bool() {
			token++
		}
		switch token {
		case endToken:
			if r.Err() == nil {
				m.newest = max(m.newest, snapshot)
			}
			return
		case ageToken:
			age = int64(r.Uint(ageOrder))
			continue
		case stillToken, deferredToken:
			count += r.Uint(0)
		}
		if next+count > maxSlots {
			r.Fail(errTooMany)
			return
		}
		for uint64(len(m.slots)) < next+count {
			m.slots = append(m.slots, slot{named: none, gone: none})
		}
		for ; count > 0 && r.Err() == nil; next, count = next+1, count-1 {
			m.applyToken(r, token, &m.slots[next], at, age)
		}
	}
}

// applyToken applies one token to one slot. Packets may come in any order.
func (m *Mirror) applyToken(r *bits.Reader, token int, s *slot, at moment, age int64) {
	switch h := s.history; {
	case token == recordToken && age == 0:
		m.introduce(r, s, at)
	case token == recordToken && h == nil:
		r.Fail(ErrNoBaseline)
	case token == recordToken:
		m.readRecord(r, h, at, age)
	case token == removalToken && at.snapshot > s.named:
		if s.holds(at.snapshot) {
			h.put(&Sample{Snapshot: at.snapshot, Tick: at.tick})
		}
		switch {
		case s.gone <= s.named || at.snapshot < s.gone:
			s.gone = at.snapshot // removals are repeated, and the earliest counts
		case at.snapshot-s.gone >= m.depth:
			s.history, s.gone = nil, at.snapshot // this may remove a later entity, whose first record was lost
		}
	case !s.holds(at.snapshot):
	case token == deferredToken:
		h.deferred++
		h.Spacing = min(max(h.Spacing, float64(h.deferred)), float64(m.depth/2))
	case token == stillToken:
		// It has not changed since its baseline, so any sample from then on will do.
		last := h.asOf(at.snapshot)
		if last == nil {
			r.Fail(ErrNoBaseline)
			return
		}
		same := *last
		same.Snapshot, same.Tick = at.snapshot, at.tick-last.Lag
		m.put(h, &same)
	}
}

// introduce reads a record that has an id and no baseline.
func (m *Mirror) introduce(r *bits.Reader, s *slot, at moment) {
	id := int64(r.Uint(idOrder))
	h, known := m.others[id]
	if !known {
		h = new(newHistory(m.depth))
	}
	m.readRecord(r, h, at, 0)
	if !known && len(m.others) == 2*maxSlots {
		r.Fail(errTooMany)
	}
	if r.Err() != nil {
		return
	}
	if at.snapshot < s.gone {
		h.put(&Sample{Snapshot: s.gone, Tick: at.tick + 1}) // its removal arrived first
	}
	if h != s.history && at.snapshot > s.named || s.named < s.gone && s.gone < at.snapshot {
		s.history, s.named = h, at.snapshot
	}
	if !known {
		m.others[id] = h
		m.OnEntity(id, h)
	}
}

func (m *Mirror) readRecord(r *bits.Reader, h *History, at moment, age int64) {
	base := &Sample{}
	if age > 0 {
		base = h.At(at.snapshot - age)
		if base == nil {
			r.Fail(ErrNoBaseline)
			return
		}
	}
	now := *base
	now.Snapshot = at.snapshot
	left := r.Left()
	rewritten := m.format.read(r, base, &now, age, at.tick, m.row)
	m.format.spendOnPose(&now, left-r.Left())
	if now.Traits == 0 {
		r.Fail(errNoTraits)
	}
	if r.Err() != nil {
		return
	}
	// A change is repeated until it is acknowledged, but counts as one revision.
	if newest := h.Newest(); rewritten && newest != nil && slices.Equal(newest.Row, m.row) {
		now.Row, now.Revision, now.version = newest.Row, newest.Revision, newest.version
	} else if rewritten {
		h.revise(&now, m.row)
	}
	m.put(h, &now)
}

func (m *Mirror) put(h *History, s *Sample) {
	h.put(s)
	if s.Pose.Hidden {
		h.LastHidden = max(h.LastHidden, s.Snapshot)
	} else if s.Traits != 0 {
		h.LastShown = max(h.LastShown, s.Snapshot)
	}
	if h.Spacing > 0 {
		// Spacing falls by one snapshot a second while the waits stay much the same, and quickly once they are shorter.
		waited := float64(h.deferred)
		fallen := min(h.Spacing-(waited+1)/float64(m.format.SnapshotHz), float64(2*waited)+1)
		h.Spacing, h.deferred = max(fallen, min(h.Spacing, waited)), 0
	}
}

// Forget drops a removed entity once no late packet can mention it, and reports whether it did.
func (m *Mirror) Forget(id int64, h *History) bool {
	if h.Newest().Traits != 0 || h.newest > m.newest-m.depth {
		return false
	}
	delete(m.others, id)
	return true
}
