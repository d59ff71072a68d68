package snapshot

import (
	"slices"
	"sort"

	"github.com/gaitnet/gait/internal/world"
)

// View is what the room knows of one client's mirror.
type View struct {
	scene *Scene
	own   *Source
	// The client's own character has an entry too, but no slot.
	ownEntry entry
	ownTerms terms
	// These are by slot. A packet names an entity by its slot, once the client is known to have its id.
	entries []entry
	terms   []terms
	byID    []slotted

	// snapshot is the last that was planned, and heard the last in which something was acknowledged.
	snapshot, heard int64
	// stale says that there may be something to take in, and rationed that the last snapshot was over its budget.
	stale, rationed bool
	leaving         int
	acked           []Receipt
}

type slotted struct {
	id   int64
	slot int
}

// entry is the part of a slot that every snapshot reads.
type entry struct {
	// Bit n%64 of sent says whether snapshot n gave its state.
	sent  uint64
	index int32
	// age is that of its baseline as of the view's snapshot, or longAgo for none. If it is dormant, it is for how long.
	age uint16
	// A plain entry is sent what everyone is, and its baseline has just that. Its terms can be left unread.
	plain, used bool
	// A dormant one has left, and the client knows. It stays for a second, so that what the player had drawn can be shot at.
	dormant bool
}

// terms is the rest of a slot.
type terms struct {
	source *Source
	// traits have been sent in every snapshot from since on. With none, the entity is leaving.
	// An empty slot has been so since then.
	traits, baseTraits world.Traits
	since              int64
	// priority builds up while it is put off.
	priority float32
	// told says that the client may have heard of it, and settled that it has acknowledged these traits.
	told, settled bool
}

// Receipt is what a packet held: a snapshot's low bits, whether the client's own character, and a range of slots.
type Receipt = uint64

func receipt(snapshot int64, own bool, first, end int) Receipt {
	r := uint64(snapshot)<<34 | 1<<33 | uint64(first)<<16 | uint64(end)
	if own {
		r |= 1 << 32
	}
	return r
}

// NewView returns the view of the player whose character is own.
func (sc *Scene) NewView(own *Source) *View {
	own.owner, own.bodies, sc.status[own.index].viewer = own, sc.newBodies(own.index), true
	own.view = &View{
		scene: sc, own: own, ownEntry: entry{age: longAgo}, snapshot: sc.snapshot, heard: sc.snapshot, stale: true, acked: make([]Receipt, 0, 16),
		entries: make([]entry, 0, usualSlots), terms: make([]terms, 0, usualSlots), byID: make([]slotted, 0, usualSlots),
	}
	return own.view
}

func (v *View) close() {
	for slot := range v.terms {
		v.show(slot, 0)
	}
	v.entries, v.terms, v.byID = nil, nil, nil
}

// find returns the place in byID of the first entity whose id is at least id, and whether it is that one.
func (v *View) find(id int64) (int, bool) {
	i := sort.Search(len(v.byID), func(i int) bool { return v.byID[i].id >= id })
	return i, i < len(v.byID) && v.byID[i].id == id
}

// Knows reports whether the client may see an entity, or was sent it in so many recent snapshots.
func (v *View) Knows(id int64, snapshots int) bool {
	if i, ok := v.find(id); ok {
		t := &v.terms[v.byID[i].slot]
		return t.traits != 0 || v.snapshot-t.since+1 < int64(snapshots)
	}
	return id == v.own.ID
}

// Sent reports whether an entity's state was in one of the client's last 64 snapshots.
func (v *View) Sent(id, snapshot int64) bool {
	i, ok := v.find(id)
	return ok && snapshot <= v.snapshot && snapshot > v.snapshot-64 && v.entries[v.byID[i].slot].sent>>(snapshot&63)&1 == 1
}

// Sees returns how many entities the client is being sent, besides its own.
func (v *View) Sees() int { return len(v.byID) - v.leaving }

// Acknowledge makes what a packet held the baseline for later snapshots; 0 is one that held nothing.
// The work is left for the next of those, which goes through the entries anyway.
func (v *View) Acknowledge(r Receipt) {
	if r != 0 {
		v.acked = append(v.acked, r)
	}
}

func (v *View) takeAcks() {
	for _, r := range v.acked {
		ago := (v.snapshot - int64(r>>34)) & (1<<30 - 1)
		snapshot, age := v.snapshot-ago, later(0, ago)
		if v.heard = v.snapshot; r>>32&1 == 1 {
			acknowledge(&v.ownEntry, &v.ownTerms, snapshot, age)
		}
		bit := uint64(1) << (snapshot & 63)
		if ago >= 64 {
			bit = 0
		}
		entries := v.entries[:min(int(uint16(r)), len(v.entries))]
		for slot := int(uint16(r >> 16)); slot < len(entries); slot++ {
			switch e := &entries[slot]; {
			case e.plain && e.sent&bit != 0:
				e.age = min(e.age, age)
			case e.plain || !e.used || e.dormant:
			case e.sent&bit != 0 || v.terms[slot].traits == 0: // a removal is in every snapshot until it is acknowledged
				acknowledge(e, &v.terms[slot], snapshot, age)
			}
		}
	}
	v.acked = v.acked[:0]
}

func acknowledge(e *entry, t *terms, snapshot int64, age uint16) {
	if snapshot >= t.since && age <= e.age {
		e.age, t.baseTraits, t.settled = age, t.traits, true
	}
}

// show changes the traits that are sent of an entity.
func (v *View) show(slot int, traits world.Traits) {
	t := &v.terms[slot]
	if traits == t.traits {
		return
	}
	if t.traits, t.since, t.settled, v.entries[slot].plain = traits, v.scene.snapshot, false, false; traits == 0 {
		t.source.watchers.Add(-1)
		v.scene.watching.Add(-1)
		v.leaving++
	}
}

// vacate empties the slot of an entity that the client is sure not to hold.
func (v *View) vacate(slot int) {
	i, _ := v.find(v.terms[slot].source.ID)
	v.byID, v.leaving = slices.Delete(v.byID, i, i+1), v.leaving-1
	v.entries[slot], v.terms[slot] = entry{}, terms{since: v.scene.snapshot}
}
