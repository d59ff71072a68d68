package snapshot

import (
	"github.com/gaitnet/gait/internal/bits"
	"github.com/gaitnet/gait/internal/schema"
	"github.com/gaitnet/gait/internal/world"
)

// Source is the room's side of one entity. It codes the entity once for each
// baseline in use, and views splice those bits into their packets.
type Source struct {
	ID int64

	layout  *world.Layout
	history History
	traits  world.Traits
	lag     int64
	coded   []coded
	inUse   int
}

// delta names one way to code an entity.
type delta struct {
	age          int64 // of the baseline, in snapshots; 0 for none
	base, traits world.Traits
}

type coded struct {
	delta
	bits bits.Writer
}

// NewSource returns the source of a new entity.
func NewSource(id int64, l *world.Layout, depth int) *Source {
	// Most observers share a few baselines; making room now keeps steady ticks free of allocation.
	s := &Source{ID: id, layout: l, history: newHistory(l, depth), coded: make([]coded, 8)}
	for i := range s.coded {
		s.coded[i].bits = bits.NewWriter(32 * l.Words)
	}
	return s
}

// Capture records the entity for a snapshot, lag ticks behind the room.
func (s *Source) Capture(snapshot, lag int64, traits world.Traits, row schema.Row) {
	s.history.put(Sample{Snapshot: snapshot, Traits: traits, Row: row})
	s.traits, s.lag, s.inUse = traits, lag, 0
}

// Remove makes views tell their clients that the entity is gone.
func (s *Source) Remove() { s.traits, s.lag, s.inUse, s.history = 0, 0, 0, History{} }

func (s *Source) code(d delta) *bits.Writer {
	for i := range s.inUse {
		if s.coded[i].delta == d {
			return &s.coded[i].bits
		}
	}
	if s.inUse == len(s.coded) {
		s.coded = append(s.coded, coded{})
	}
	c := &s.coded[s.inUse]
	s.inUse++
	c.delta = d

	w := &c.bits
	w.Reset()
	w.Uint(uint64(s.lag), 0)
	if w.Bool(d.traits != d.base) {
		w.Bits(uint64(d.traits), len(s.layout.Traits))
	}
	for i := range s.layout.Traits {
		if !d.traits.Has(i) {
			continue
		}
		t := &s.layout.Traits[i]
		base := t.Zero
		if d.base.Has(i) {
			base = t.In(s.history.At(s.history.newest - d.age).Row)
		}
		t.WriteDelta(w, base, t.In(s.history.Newest().Row))
	}
	return w
}
