package snapshot

import (
	"github.com/gaitnet/gait/internal/bits"
	"github.com/gaitnet/gait/internal/world"
)

// Source is the room's side of one entity. It codes the entity once for each
// baseline in use, and views splice those bits into their packets.
type Source struct {
	ID int64
	// Owner is the entity of the player who owns it, or 0.
	Owner int64

	layout  *world.Layout
	history History
	traits  world.Traits
	removed bool
	// An owner-moved character's pose has a tick of its own, apart from that of its steps.
	lag, ownLag int64
	coded       []coded
	inUse       int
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

// Capture records the entity for a snapshot. Its body is ownLag ticks behind the room.
func (s *Source) Capture(sample Sample, ownLag int64) {
	s.history.put(sample)
	s.traits, s.lag, s.ownLag, s.inUse = sample.Traits, sample.Lag, ownLag, 0
}

// History returns what was captured lately.
func (s *Source) History() *History { return &s.history }

// Remove makes views tell their clients that the entity is gone.
func (s *Source) Remove() { s.removed, s.traits, s.lag, s.inUse, s.history = true, 0, 0, 0, History{} }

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
	if d.traits&world.BodyTrait != 0 {
		w.Uint(uint64(s.ownLag), 0)
	} else {
		w.Uint(uint64(s.lag), 0)
	}
	if w.Bool(d.traits != d.base) {
		w.Bits(uint64(d.traits), len(s.layout.Traits))
	}
	row, base := s.history.Newest(), s.history.At(s.history.newest-d.age)
	write := func(traits world.Traits) {
		for i := range traits.All() {
			t := s.layout.Traits[i]
			if d.base.Has(i) {
				t.WriteDelta(w, t.In(base.Row), t.In(row.Row))
			} else {
				t.WriteDelta(w, t.Initial, t.In(row.Row))
			}
		}
	}
	write(d.traits & world.Character)
	// Most of a game's traits seldom change, so one bit speaks for them all.
	if rest := d.traits &^ world.Character; rest != 0 && w.Bool(rest&^d.base != 0 || !s.layout.Equal(rest, base.Row, row.Row)) {
		write(rest)
	}
	return w
}

// Removed reports whether Remove has been called.
func (s *Source) Removed() bool { return s.removed }
