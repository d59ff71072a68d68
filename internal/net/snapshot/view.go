package snapshot

import (
	"slices"
	"sort"

	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/sim/world"
)

// View is the room's state for one client: the entities that it is sent, and its baseline for each.
type View struct {
	// AfterOwn, if set, writes more after the client's own character. It is given that one's age, and a limit in bits.
	AfterOwn func(w *bits.Writer, age int64, limit int)

	scene *Scene
	own   *Source
	// The client's own character has an entry too, but no slot.
	ownEntry entry
	ownInfo  slotInfo
	// entries and infos are indexed by slot. Once the client is known to have an entity's id, packets use the slot.
	entries []entry
	infos   []slotInfo
	byID    []idSlot
	// veils is indexed by slot too, but is empty unless the room hides characters.
	veils []veil

	// snapshot is the last one planned, and lastAck the last in which an acknowledgement came.
	snapshot, lastAck int64
	// stale makes the next Look search for new entities. overBudget is set if the last snapshot deferred something.
	stale, overBudget, away bool
	// starved is how many snapshots in a row the budget has had room for nothing.
	starved int
	leaving int // slots whose entities have left the view
	acked   []Receipt
}

type idSlot struct {
	id   int64
	slot int
}

// entry is the hot part of a slot, which every snapshot reads.
type entry struct {
	// Bit n%64 of sent is set if snapshot n carried the entity's state.
	sent  uint64
	index int32
	// age is its baseline's age, or longAgo for none. For a dormant entry, it is the time since the entity left.
	age uint16
	// streak is how many snapshots in a row carried its state, up to the one before the view's.
	streak uint8
	state  state
}

type state uint8

const (
	unused state = iota
	// A plain entry is sent just the public traits, and its baseline has the same. It takes the
	// fast path, which never reads its slotInfo. Any other entry in view is special.
	plain
	special
	// A veiled entry's character is hidden, and the client has all that it is sent of it. It is still, at no cost, until that changes.
	veiled
	// A dormant entry's entity has left, and the client knows. It stays for a second, so that a
	// rewound shot can still hit what the player had drawn.
	dormant
)

// wasSent reports whether a snapshot, ago before the view's, carried the entry's state.
func (e *entry) wasSent(snapshot, ago int64) bool {
	if ago < 64 {
		return e.sent>>(snapshot&63)&1 == 1
	}
	return ago <= int64(e.streak)
}

// slotInfo is the cold part of a slot.
type slotInfo struct {
	source *Source
	// traits is the set sent in every snapshot from since on, and is empty if the entity is leaving.
	// baseTraits is the set in its baseline. For an unused slot, since is when it was emptied.
	traits, baseTraits world.Traits
	since              int64
	// priority builds up while the budget defers it.
	priority float32
	// told is set once the client has been sent its id, and settled once the client has acknowledged these traits.
	told, settled bool
}

// NewView returns a view for the player whose character is own. It replaces any earlier one.
func (sc *Scene) NewView(own *Source) *View {
	if own.view != nil {
		own.view.close()
	}
	own.owner, own.bodies, sc.status[own.index].viewer = own, sc.newBodies(own.index), true
	own.view = &View{
		scene: sc, own: own, ownEntry: entry{age: longAgo}, snapshot: sc.snapshot, lastAck: sc.snapshot, stale: true, acked: make([]Receipt, 0, 16),
		entries: make([]entry, 0, usualSlots), infos: make([]slotInfo, 0, usualSlots), byID: make([]idSlot, 0, usualSlots),
	}
	return own.view
}

// close releases the view's slots.
func (v *View) close() {
	v.SetAway(true)
	v.entries, v.infos, v.byID, v.veils = nil, nil, nil, nil
}

// find returns the place in byID of the first entity whose id is at least id, and whether it is that one.
func (v *View) find(id int64) (int, bool) {
	i := sort.Search(len(v.byID), func(i int) bool { return v.byID[i].id >= id })
	return i, i < len(v.byID) && v.byID[i].id == id
}

// Knows reports whether the client is being sent an entity, or was within the given number of snapshots.
// A character does not count while it is hidden.
func (v *View) Knows(id int64, snapshots int) bool {
	if i, ok := v.find(id); ok {
		t := &v.infos[v.byID[i].slot]
		if l := v.veilOf(v.byID[i].slot); l.now.hidden {
			return l.shown&1 == 1 && v.snapshot-l.changed+1 < int64(snapshots)
		}
		return t.traits != 0 || v.snapshot-t.since+1 < int64(snapshots)
	}
	return id == v.own.ID
}

// Sent reports whether an entity's state, with any pose that it has, was in one of the client's recent snapshots.
func (v *View) Sent(id, snapshot int64) bool {
	i, ok := v.find(id)
	if !ok || snapshot > v.snapshot {
		return false
	}
	l := v.veilOf(v.byID[i].slot)
	return v.entries[v.byID[i].slot].wasSent(snapshot, v.snapshot-snapshot) && !l.hiddenAt(snapshot)
}

// Recent yields, in order, the entities that the client is being sent or lately was.
func (v *View) Recent(yield func(id int64) bool) {
	for _, s := range v.byID {
		if !yield(s.id) {
			return
		}
	}
}

// Sees returns how many entities the client is being sent, besides its own.
func (v *View) Sees() int { return len(v.byID) - v.leaving }

// show changes the traits that are sent of an entity.
func (v *View) show(slot int, traits world.Traits) {
	t := &v.infos[slot]
	if v.veilOf(slot).now.hidden {
		traits &^= v.scene.Layout.HiddenWithPose
	}
	if traits == t.traits {
		return
	}
	t.traits, t.since, t.settled, v.entries[slot].state = traits, v.scene.snapshot, false, special
	if traits == 0 {
		v.count(t.source, -1)
		v.leaving++
	}
}

func (v *View) count(s *Source, change int32) {
	if !v.away {
		v.scene.addWatchers(s, change)
	}
}

func (sc *Scene) addWatchers(s *Source, change int32) {
	s.watchers.Add(change)
	sc.watching.Add(int64(change))
}

// SetAway says whether the client is disconnected. While it is, it does not count against the room's cap.
func (v *View) SetAway(away bool) {
	if away == v.away {
		return
	}
	change := int32(1)
	v.away = away
	if away {
		change = -1
	}
	for slot := range v.infos {
		if t := &v.infos[slot]; t.traits != 0 {
			v.scene.addWatchers(t.source, change)
		}
	}
}

// vacate empties the slot of an entity that the client no longer holds.
func (v *View) vacate(slot int) {
	i, _ := v.find(v.infos[slot].source.ID)
	v.byID, v.leaving = slices.Delete(v.byID, i, i+1), v.leaving-1
	v.entries[slot], v.infos[slot] = entry{}, slotInfo{since: v.scene.snapshot}
}
