package snapshot

import (
	"errors"

	"github.com/gaitnet/gait/internal/bits"
	"github.com/gaitnet/gait/internal/schema"
	"github.com/gaitnet/gait/internal/world"
)

// maxEntities bounds what a room can make a client remember.
const maxEntities = 1 << 15

// ErrNoBaseline reports a packet so late that its baseline has been overwritten.
var ErrNoBaseline = errors.New("the baseline is no longer held")

var (
	errCrowd   = errors.New("too many entities")
	errNoValue = errors.New("a new trait has no value")
)

// Mirror is a client's copy of the entities that it is sent.
type Mirror struct {
	// Own is the client's character.
	Own History
	// OnEntity is called with each new entity, once it has a sample.
	OnEntity func(id int64, h *History)

	layout *world.Layout
	depth  int64
	others map[int64]*History
	newest int64
	row    schema.Row
}

// NewMirror returns an empty mirror.
func NewMirror(l *world.Layout, depth int) *Mirror {
	return &Mirror{
		Own: newHistory(l, depth), layout: l, depth: int64(depth),
		others: map[int64]*History{}, row: make(schema.Row, l.Words),
	}
}

// Read reads what View.Write wrote for a snapshot taken at the given tick.
func (m *Mirror) Read(r *bits.Reader, snapshot, tick int64, own bool) {
	if snapshot < 0 || snapshot <= m.newest-m.depth {
		r.Fail(ErrNoBaseline)
		return
	}
	var age, id int64
	if own {
		if s := m.read(r, &m.Own, snapshot, tick, &age); r.Err() == nil {
			m.Own.put(s)
		}
	}
	for r.Bool() {
		id += int64(r.Uint(0)) + 1
		h := m.others[id]
		s := m.read(r, h, snapshot, tick, &age)
		switch {
		case r.Err() != nil:
		case h != nil:
			h.put(s)
		case len(m.others) == maxEntities:
			r.Fail(errCrowd)
		default:
			// Even a removal is kept, so that an overtaken packet cannot undo it.
			fresh := newHistory(m.layout, int(m.depth))
			fresh.put(s)
			m.others[id] = &fresh
			m.OnEntity(id, &fresh)
		}
	}
	if r.Err() == nil {
		m.newest = max(m.newest, snapshot)
	}
}

func (m *Mirror) read(r *bits.Reader, h *History, snapshot, tick int64, age *int64) Sample {
	if r.Bool() {
		*age = int64(r.Uint(ageOrder))
	}
	var base Sample
	if *age > 0 {
		if h == nil || h.At(snapshot-*age) == nil {
			r.Fail(ErrNoBaseline)
			return base
		}
		base = *h.At(snapshot - *age)
	}
	lag := int64(r.Uint(0))
	s := Sample{Snapshot: snapshot, Tick: tick - lag, Lag: lag, Traits: base.Traits, Row: m.row}
	if r.Bool() {
		s.Traits = world.Traits(r.Bits(len(m.layout.Traits)))
	}
	clear(s.Row)
	read := func(traits world.Traits) {
		for i := range traits.All() {
			if t := m.layout.Traits[i]; base.Traits.Has(i) {
				t.ReadDelta(r, t.In(base.Row), t.In(s.Row))
			} else {
				t.ReadDelta(r, t.Initial, t.In(s.Row))
			}
		}
	}
	read(s.Traits & world.Character)
	if rest := s.Traits &^ world.Character; rest != 0 && r.Bool() {
		read(rest)
	} else if rest&^base.Traits == 0 {
		m.layout.Copy(rest, s.Row, base.Row)
	} else {
		r.Fail(errNoValue)
	}
	return s
}

// Forget drops an entity if it is gone and no packet can still speak of it,
// and reports whether it did.
func (m *Mirror) Forget(id int64, h *History) bool {
	if h.Newest().Traits != 0 || h.newest > m.newest-m.depth {
		return false
	}
	delete(m.others, id)
	return true
}
