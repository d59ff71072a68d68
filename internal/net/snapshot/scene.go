package snapshot

import (
	"slices"
	"sync/atomic"

	"github.com/gaitnet/gait/internal/sim/world"
)

// Config is how a room replicates.
type Config struct {
	Format
	// Radius is how far a client sees. 0 is any distance.
	Radius float64
	// Allowed, if set, is game code that decides which of an entity's traits a player is sent.
	// It is given those that are sent by default, and those that only a rule can add.
	Allowed func(viewer, subject int64, traits, ruled world.Traits) world.Traits
	// Hides, if set, says whether a player is sent a character without its pose, and without the traits that go with that.
	Hides func(viewer, subject int64) bool
	// Cap is the most records in one snapshot, over all views. 0 is no limit.
	Cap int
	// FullEvery makes every nth snapshot a keyframe, with no baselines. 0 is never.
	FullEvery int
}

// Scene is all of a room's entities. To make a snapshot, call Begin, Capture for each
// source, Index, Look for each view, Serve, and then Plan and Write for each view.
//
// Views may Plan and Write concurrently if each goroutine has its own Coder. The packets are the same either way.
type Scene struct {
	Config
	depth, bodyWords int64
	// An entity comes into view at one squared distance, and leaves at a larger one, so that it does not flicker.
	enterSq, leaveSq float32

	snapshot, tick, serial int64
	full                   bool

	// These tables are by Source.index. A removed source's index is not reused for one snapshot,
	// so that views notice the removal.
	sources                 []*Source
	status                  []status
	blocks                  []block
	retiring, retired, free []int32

	// globals lists the sources that are seen from any distance. grid has the rest.
	globals []int32
	grid    grid
	// fresh lists the sources that have just appeared, teleported or changed traits. Views near them must look at once.
	fresh   []*Source
	lookAll bool

	// watching counts the pairs of a view and a source that it is sent.
	watching atomic.Int64
	queue    capQueue
}

// LeaveRadius returns how far away an entity leaves a view that it enters at a radius.
func LeaveRadius(radius float64) float64 { return radius + max(radius/20, 2) }

// NewScene returns a scene with no entities.
func NewScene(c Config) *Scene {
	further := LeaveRadius(c.Radius)
	return &Scene{
		Config: c, depth: int64(Depth(c.SnapshotHz)), bodyWords: int64(c.Layout.Traits[0].Len()), snapshot: none,
		enterSq: float32(c.Radius * c.Radius), leaveSq: float32(further * further), grid: grid{perMetre: 1 / further},
	}
}

// Add returns the source of a new entity. Its owner may be nil.
func (sc *Scene) Add(id int64, owner *Source) *Source {
	s := &Source{ID: id, owner: owner, index: int32(len(sc.sources)), changed: make([]int64, len(sc.Layout.Traits))}
	if n := len(sc.free); n > 0 {
		s.index, sc.free = sc.free[n-1], sc.free[:n-1]
		sc.sources[s.index], sc.status[s.index] = s, status{}
	} else {
		sc.sources, sc.status = append(sc.sources, s), append(sc.status, status{})
	}
	s.history, s.carrier = sc.newHistory(s.index), s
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
	sc.sources[s.index], sc.status[s.index] = nil, (status{traitsChanged: true})
	if s.history.newest == none {
		sc.free = append(sc.free, s.index) // no view has heard of it
	} else {
		sc.retiring = append(sc.retiring, s.index)
	}
	s.removed, s.traits, s.view, s.history, s.bodies = true, 0, nil, History{}, nil
}

// Begin starts the next snapshot, taken at a tick.
func (sc *Scene) Begin(snapshot, tick int64) {
	sc.snapshot, sc.tick, sc.full = snapshot, tick, sc.FullEvery > 0 && snapshot%int64(sc.FullEvery) == 0
	sc.free, sc.retired, sc.retiring = append(sc.free, sc.retired...), sc.retiring, sc.retired[:0]
	sc.serial++
}

// Index rebuilds the grid from the captured sources, and flags the views that have something new nearby.
func (sc *Scene) Index() {
	sc.globals, sc.grid.added, sc.lookAll = sc.globals[:0], sc.grid.added[:0], false
	for i := range sc.status {
		st := &sc.status[i]
		if st.listed && st.global {
			sc.globals = append(sc.globals, int32(i))
		}
		if sc.Radius > 0 && (st.viewer || st.listed && !st.global) {
			sc.grid.added = append(sc.grid.added, spot{at: st.at, index: int32(i)})
		}
	}
	sc.grid.sort()
	for _, s := range sc.fresh {
		if s.owner != nil && s.owner.view != nil {
			s.owner.view.stale = true
		}
		if st := &sc.status[s.index]; st.global {
			sc.lookAll = sc.lookAll || st.listed
		} else if !sc.lookAll {
			sc.nearby(st.at, func(v *View) { v.stale = true })
		}
	}
	clear(sc.fresh)
	sc.fresh = sc.fresh[:0]
}

// nearby calls f with the views of the players around a place.
func (sc *Scene) nearby(at point, f func(*View)) {
	for _, cell := range sc.grid.around(at) {
		for _, other := range cell {
			if other.at.distanceSq(at) <= sc.leaveSq && sc.status[other.index].viewer {
				f(sc.sources[other.index].view)
			}
		}
	}
}

// Watchers calls f with each player who was being sent an entity, and any pose that it has, as of the last snapshot.
func (sc *Scene) Watchers(s *Source, f func(player int64)) {
	offer := func(v *View) {
		if v.Knows(s.ID, 0) {
			f(v.own.ID)
		}
	}
	if st := &sc.status[s.index]; st.listed && !st.global {
		sc.nearby(st.at, offer)
		return
	}
	for i := range sc.status {
		if sc.status[i].viewer {
			offer(sc.sources[i].view)
		}
	}
}
