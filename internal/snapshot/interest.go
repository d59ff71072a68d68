package snapshot

import (
	"slices"

	"github.com/gaitnet/gait/internal/world"
)

const (
	// lookHz is how often a view looks for what has walked into it. What spawns or is
	// cut to a place in it is found at once, and what leaves is never sent again.
	lookHz = 5
	// usualSlots is what a view has room for from the start.
	usualSlots = 64
	// maxSlots bounds a view, and so what a room can make a client remember.
	maxSlots = 1<<16 - 1
	// maxLeaving is the removals past which a client that acknowledges nothing is told of no new entity.
	maxLeaving = 256
)

// traitsOf returns what the client is sent of an entity in range, unless game code says otherwise.
func (v *View) traitsOf(s *Source) world.Traits {
	if s.owner == v.own.source {
		return s.public | s.traits&v.scene.Layout.Owner
	}
	return s.public
}

func (v *View) allowed(s *Source) world.Traits {
	sc, traits := v.scene, v.traitsOf(s)
	if sc.Allowed == nil || s.traits == 0 {
		return traits
	}
	return sc.Allowed(v.own.source.ID, s.ID, traits, s.traits&sc.Layout.Ruled&^traits)
}

func (v *View) showOwn() {
	sc, own := v.scene, v.own.source
	traits := own.traits & sc.Layout.Owner
	if ruled := own.traits & sc.Layout.Ruled &^ traits; ruled != 0 {
		traits = sc.Allowed(own.ID, own.ID, traits, ruled)
	}
	if traits != v.own.traits {
		v.own.traits, v.own.since = traits, sc.snapshot
	}
}

func (v *View) inRange(s *Source) bool {
	off := s.at.Sub(v.own.source.at)
	return s.global || s.owner == v.own.source || off.Dot(off) <= float64(v.scene.Radius*v.scene.Radius)
}

// Look takes in the entities that have come into view.
func (v *View) Look(c *Coder) {
	sc, own := v.scene, v.own.source
	due := sc.Radius > 0 && (sc.snapshot+own.ID)%int64(max(sc.SnapshotHz/lookHz, 1)) == 0
	if !due && !v.stale && !sc.lookAll && sc.Allowed == nil && v.snapshot == sc.snapshot-1 {
		return
	}
	v.stale = false
	v.showOwn()
	held := c.mark(len(sc.sources))
	c.marks[own.index] = held
	for i := range v.entries {
		e := &v.entries[i]
		if e.source == nil || e.source.removed {
			continue
		}
		switch s := e.source; {
		case e.traits != 0 && sc.Allowed != nil:
			v.show(e, v.allowed(s))
		case e.traits == 0 && e.base >= e.since && v.inRange(s) && v.allowed(s) != 0:
			v.vacate(e) // it comes back as a stranger, now that the client has seen it go
			continue
		}
		c.marks[e.source.index] = held
	}
	if v.leaving >= maxLeaving && v.snapshot-v.heard > sc.depth {
		v.stale = true
		return
	}

	slot := 0
	offer := func(s *Source) {
		if c.marks[s.index] != held {
			c.marks[s.index], slot = held, v.admit(s, slot)
		}
	}
	for _, s := range own.owned {
		offer(s)
	}
	for _, s := range sc.globals {
		offer(s)
	}
	reach := float64(sc.Radius * sc.Radius)
	for _, cell := range sc.grid.around(own.at) {
		for i := range cell {
			if off := cell[i].at.Sub(own.at); off.Dot(off) <= reach && c.marks[cell[i].index] != held {
				offer(cell[i].source)
			}
		}
	}
}

// admit gives an entity the first free slot from one on, if the client may see it, and returns where to look next.
func (v *View) admit(s *Source, slot int) int {
	traits := v.allowed(s)
	if traits == 0 {
		return slot
	}
	for slot < len(v.entries) && !v.free(&v.entries[slot]) {
		slot++
	}
	if slot == maxSlots {
		v.stale = true
		return slot
	} else if slot == len(v.entries) {
		v.entries = append(v.entries, entry{})
	}
	v.entries[slot] = entry{source: s, traits: traits, since: v.scene.snapshot, base: none}
	v.byID = slices.Insert(v.byID, v.find(s.ID), slotted{s.ID, slot})
	s.watchers.Add(1)
	return slot + 1
}

// free reports whether a slot has been empty for so long that no packet that a client would take still speaks of it.
func (v *View) free(e *entry) bool {
	return e.source == nil && v.scene.snapshot-e.since > v.scene.depth
}

// trim gives back the slots at the end, and their memory once a crowd has gone.
func (v *View) trim() {
	for n := len(v.entries); n > 0 && v.free(&v.entries[n-1]); n-- {
		v.entries = v.entries[:n-1]
	}
	if cap(v.entries) > 4*len(v.entries)+256 {
		v.entries, v.byID = slices.Clone(v.entries), slices.Clone(v.byID)
	}
}
