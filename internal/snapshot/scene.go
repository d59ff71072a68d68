package snapshot

import (
	"slices"

	"github.com/gaitnet/gait/internal/bits"
	"github.com/gaitnet/gait/internal/world"
)

// Config is how a room replicates.
type Config struct {
	Format
	// Radius is how far a client sees. 0 is any distance.
	Radius float64
	// Allowed, if set, is game code that has the last word on which of an entity's traits a player is sent.
	Allowed func(viewer, subject int64, traits, ruled world.Traits) world.Traits
	// Cap is the most sends in one snapshot, for all views together. 0 is no limit.
	Cap int
	// FullEvery makes every so many snapshots use no baseline. 0 is none.
	FullEvery int
}

// Scene is all of a room's entities. A snapshot goes: Begin, Capture each source,
// Index, Look for each view, Serve, and then Plan and Write for each view.
//
// Different views may Look, Plan and Write at the same time, each with a Coder of
// its own, with the same results. Look calls Allowed, so it may do so only without that.
type Scene struct {
	Config
	depth int64
	// leaveRadius is further than Radius, so that an entity at the edge does not flicker.
	leaveRadius float64

	snapshot, tick int64
	full           bool

	// sources has a nil wherever free lists the index.
	sources []*Source
	free    []int
	// globals is those that anyone may see from anywhere, and grid the rest.
	globals []*Source
	grid    grid
	lookAll bool

	// queue is the sources that the cap has put off, in the order in which they began waiting.
	queue []*Source
}

// NewScene returns a scene with no entities.
func NewScene(c Config) *Scene {
	return &Scene{Config: c, depth: int64(Depth(c.SnapshotHz)), leaveRadius: c.Radius + max(c.Radius/20, 2), snapshot: none}
}

// Add returns the source of a new entity. Its owner may be nil.
func (sc *Scene) Add(id int64, owner *Source) *Source {
	s := &Source{ID: id, owner: owner, history: newHistory(int(sc.depth)), index: len(sc.sources)}
	// Most entities never need more, so steady ticks allocate nothing.
	for range 4 {
		s.long = append(s.long, &long{bits: bits.NewWriter(256)})
	}
	if n := len(sc.free); n > 0 {
		s.index, sc.free = sc.free[n-1], sc.free[:n-1]
		sc.sources[s.index] = s
	} else {
		sc.sources = append(sc.sources, s)
	}
	if owner != nil {
		owner.owned = append(owner.owned, s)
	}
	return s
}

// Remove makes views tell their clients that an entity is gone.
func (sc *Scene) Remove(s *Source) {
	if s.owner != nil {
		s.owner.owned = slices.DeleteFunc(s.owner.owned, func(other *Source) bool { return other == s })
	}
	if s.view != nil {
		s.view.close()
	}
	sc.sources[s.index], sc.free = nil, append(sc.free, s.index)
	s.removed, s.traits, s.public, s.view, s.history, s.long = true, 0, 0, nil, History{}, nil
}

// Begin starts a snapshot, taken at a tick.
func (sc *Scene) Begin(snapshot, tick int64) {
	sc.snapshot, sc.tick, sc.full = snapshot, tick, sc.FullEvery > 0 && snapshot%int64(sc.FullEvery) == 0
}

// Index sorts the captured sources by place, and tells the views that have something new near them to look.
func (sc *Scene) Index() {
	clear(sc.globals)
	sc.globals, sc.lookAll = sc.globals[:0], false
	sc.grid.reset(sc.leaveRadius)
	for _, s := range sc.sources {
		switch {
		case s == nil:
		case s.global && s.traits&(sc.Layout.Others|sc.Layout.Ruled) != 0:
			sc.globals, sc.lookAll = append(sc.globals, s), sc.lookAll || s.fresh
			if s.view != nil && sc.Radius > 0 {
				sc.grid.add(s) // so that it can be found as a viewer
			}
		case !s.global:
			sc.grid.add(s)
		}
	}
	sc.grid.sort()
	for _, s := range sc.sources {
		if s == nil || !s.fresh {
			continue
		}
		if s.fresh = false; s.owner != nil && s.owner.view != nil {
			s.owner.view.stale = true
		}
		if !s.global && !sc.lookAll {
			sc.nearby(s, func(v *View) { v.stale = true })
		}
	}
}

// nearby calls f with the views of the players around a source.
func (sc *Scene) nearby(s *Source, f func(*View)) {
	for _, cell := range sc.grid.around(s.at) {
		for i := range cell {
			if off := cell[i].at.Sub(s.at); cell[i].source.view != nil && off.Dot(off) <= float64(sc.leaveRadius*sc.leaveRadius) {
				f(cell[i].source.view)
			}
		}
	}
}

// Watchers calls f with each player who was being sent an entity as of the last snapshot.
func (sc *Scene) Watchers(s *Source, f func(player int64)) {
	offer := func(v *View) {
		if v.Knows(s.ID, 0) {
			f(v.own.source.ID)
		}
	}
	if !s.global && s.history.Newest() != nil {
		sc.nearby(s, offer)
		return
	}
	for _, other := range sc.sources {
		if other != nil && other.view != nil {
			offer(other.view)
		}
	}
}

// Serve holds back what the cap has no room for, and returns the most sends that are left. An entity
// goes to all who see it or to none, so that it is still coded once. The queue has only entities, never their states.
func (sc *Scene) Serve() (sends int) {
	for _, s := range sc.sources {
		if s != nil {
			sends += int(s.watchers.Load())
		}
	}
	capped := sc.Cap > 0 && sends > sc.Cap
	for _, s := range sc.sources {
		if s == nil {
			continue
		}
		if s.held = capped; !capped {
			s.waiting = false
		} else if due := sc.full || max(s.changed, s.privateChanged) == sc.snapshot || s.wanted.Load(); due && !s.waiting {
			s.waiting, sc.queue = true, append(sc.queue, s)
		}
	}
	served, left := len(sc.queue), sc.Cap
	for i, s := range sc.queue {
		if s.removed || !capped {
			continue
		}
		if n := int(s.watchers.Load()); n <= left || left == sc.Cap {
			left, s.held, s.waiting = left-n, false, false
			s.wanted.Store(false)
			continue
		}
		served = i
		break
	}
	if sc.queue = slices.Delete(sc.queue, 0, served); capped {
		return sc.Cap - left
	}
	return sends
}
