package snapshot

import (
	"slices"

	"github.com/gaitnet/gait/internal/sim/world"
)

const (
	// lookHz is how often a view searches for entities that have walked into range. One that
	// spawns or teleports into range is found at once, and one that leaves is dropped at once.
	lookHz = 5
	// usualSlots is a new view's capacity.
	usualSlots = 64
	// maxSlots bounds a view, and so what a room can make a client remember.
	maxSlots = 1<<16 - 1
	// maxLeaving bounds the unacknowledged removals. Past it, a client that acknowledges nothing gets no new entities.
	maxLeaving = 256
)

// traitsOf returns the traits of an entity in range that the client is sent by default.
func (v *View) traitsOf(s *Source) world.Traits {
	if s.owner == v.own {
		return s.traits & (v.scene.Layout.Others | v.scene.Layout.Owner)
	}
	return s.traits & v.scene.Layout.Others &^ v.withheld(s)
}

// allowed returns traitsOf, as filtered by game code.
func (v *View) allowed(s *Source) world.Traits {
	sc, traits := v.scene, v.traitsOf(s)
	if sc.Allowed == nil || s.traits == 0 {
		return traits
	}
	return sc.Allowed(v.own.ID, s.ID, traits, s.traits&sc.Layout.Ruled&^traits&^v.withheld(s))
}

// showOwn decides which traits the client is sent of its own character.
func (v *View) showOwn() {
	sc, own, t := v.scene, v.own, &v.ownInfo
	traits := own.traits & sc.Layout.Owner
	if ruled := own.traits & sc.Layout.Ruled &^ traits; ruled != 0 {
		traits = sc.Allowed(own.ID, own.ID, traits, ruled)
	}
	if traits != t.traits {
		t.traits, t.since = traits, sc.snapshot
	}
}

// within reports whether an entity exists and is in range. Distance does not count for a global or owned one.
func (v *View) within(s *Source, rangeSq float32) bool {
	st := &v.scene.status[s.index]
	return !s.removed && (st.global || s.owner == v.own || st.at.distanceSq(v.scene.status[v.own.index].at) <= rangeSq)
}

// Look updates the view's interest set: it adds the entities that have come into range, and runs Config.Allowed and Config.Hides on all.
func (v *View) Look(c *Coder) {
	if v.scene.Hides == nil {
		v.look(c)
		return
	}
	// If a look could find anything it is always made, or a hidden character could show by causing one.
	v.stale = v.stale || v.scene.Radius > 0 || v.leaving > 0
	v.look(c)
	v.drawVeils()
}

func (v *View) look(c *Coder) {
	sc, own := v.scene, v.own
	v.showOwn()
	missed := v.snapshot != sc.snapshot-1
	due := (sc.Radius > 0 || v.leaving > 0) && (sc.snapshot+own.ID)%int64(max(sc.SnapshotHz/lookHz, 1)) == 0
	if !due && !missed && !v.stale && !sc.lookAll && sc.Allowed == nil {
		return
	}
	v.stale = false
	held := c.newStamp()
	c.marks[own.index] = held
	at := sc.status[own.index].at
	for slot := range v.entries {
		e := &v.entries[slot]
		st := &sc.status[e.index]
		recheck := missed || sc.Allowed != nil || e.state == dormant && (int(e.age) >= sc.SnapshotHz || st.global || st.at.distanceSq(at) <= sc.enterSq)
		if e.state != unused && (!recheck || v.review(slot, missed)) {
			c.marks[e.index] = held
		}
	}
	if v.leaving >= maxLeaving && v.snapshot-v.lastAck > sc.depth {
		v.stale = true
		return
	}

	slot := 0
	offer := func(index int32) {
		if c.marks[index] != held {
			c.marks[index], slot = held, v.admit(sc.sources[index], slot)
		}
	}
	for _, s := range own.owned {
		offer(s.index)
	}
	for _, index := range sc.globals {
		offer(index)
	}
	for _, cell := range sc.grid.around(at) {
		for _, other := range cell {
			if other.at.distanceSq(at) <= sc.enterSq {
				offer(other.index)
			}
		}
	}
}

// review checks a slot again, and reports whether it still belongs to its entity.
func (v *View) review(slot int, missed bool) bool {
	e, t := &v.entries[slot], &v.infos[slot]
	if missed && (e.state == plain || e.state == veiled) {
		e.state = special // its traits may have changed meanwhile
	}
	switch s, sc := t.source, v.scene; {
	case e.state == dormant && (int(e.age) >= sc.SnapshotHz || s.removed || v.within(s, sc.enterSq) && v.allowed(s) != 0):
		v.vacate(slot) // if the entity comes back, it is sent in full, as a new one
		return false
	case s.removed:
		e.index, e.state = v.own.index, special
	case t.traits != 0 && sc.Allowed != nil:
		v.show(slot, v.allowed(s))
	}
	return true
}

// admit puts an entity that the client may see in the first free slot from slot on, and returns the next slot to try.
func (v *View) admit(s *Source, slot int) int {
	traits := v.allowed(s)
	if traits == 0 {
		return slot
	}
	for slot < len(v.entries) && !v.free(slot) {
		slot++
	}
	if slot == maxSlots {
		v.stale = true
		return slot
	} else if slot == len(v.entries) {
		v.entries, v.infos = append(v.entries, entry{}), append(v.infos, slotInfo{})
	}
	v.entries[slot], v.infos[slot] = entry{index: s.index, age: longAgo, state: special}, slotInfo{source: s, traits: traits, since: v.scene.snapshot}
	if v.scene.Hides != nil {
		v.veils = append(v.veils, make([]veil, len(v.infos)-len(v.veils))...)
		v.veils[slot] = v.newVeil(s)
	}
	i, _ := v.find(s.ID)
	v.byID = slices.Insert(v.byID, i, idSlot{s.ID, slot})
	v.count(s, 1)
	return slot + 1
}

// free reports whether a slot can be reused: it has been empty for so long that the client
// would refuse any packet that names its last entity.
func (v *View) free(slot int) bool {
	return v.entries[slot].state == unused && v.scene.snapshot-v.infos[slot].since > v.scene.depth
}

// trim drops free slots from the end, and releases their memory once a crowd has gone.
func (v *View) trim() {
	for n := len(v.entries) - 1; n >= 0 && v.free(n); n-- {
		v.entries, v.infos, v.veils = v.entries[:n], v.infos[:n], v.veils[:min(n, len(v.veils))]
	}
	if cap(v.entries) > 4*(len(v.entries)+usualSlots) {
		v.entries, v.infos, v.byID, v.veils = slices.Clone(v.entries), slices.Clone(v.infos), slices.Clone(v.byID), slices.Clone(v.veils)
	}
}
