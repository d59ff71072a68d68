package snapshot

import (
	"slices"
	"sort"

	"github.com/gaitnet/gait/internal/lane"
	"github.com/gaitnet/gait/internal/world"
)

// View is what the room knows of one client's mirror.
type View struct {
	scene *Scene
	own   entry
	// entries are by slot. A packet names an entity by its slot, once the client is known to have its id.
	entries []entry
	byID    []slotted

	// snapshot is the last that was planned, and heard the last in which something was acknowledged.
	snapshot, heard int64
	// stale says that there may be something to take in.
	stale bool
	// rationed says that the last snapshot was over its budget.
	rationed bool
	leaving  int

	acked    []receipt
	receipts [lane.Window]receipt
}

type slotted struct {
	id   int64
	slot int
}

type entry struct {
	source *Source // nil for an empty slot
	// traits have been sent in every snapshot from since on. With none, the entity is leaving.
	// An empty slot has been so since then.
	traits world.Traits
	since  int64
	// The baseline, and the traits that the client got in it.
	base       int64
	baseTraits world.Traits
	// Bit n%64 of sent says whether snapshot n gave its state.
	sent uint64
	// priority builds up while it is put off.
	priority float32
	told     bool
}

// receipt is what a packet held: every slot from first up to end.
type receipt struct {
	snapshot   int64
	first, end uint16
	seq        uint16
	own, open  bool
}

// NewView returns the view of the player whose character is own.
func (sc *Scene) NewView(own *Source) *View {
	own.owner, own.view = own, &View{
		scene: sc, own: entry{source: own, since: none, base: none},
		snapshot: sc.snapshot, heard: sc.snapshot, stale: true, acked: make([]receipt, 0, 16),
		entries: make([]entry, 0, usualSlots), byID: make([]slotted, 0, usualSlots),
	}
	own.history.reserve(sc.Layout.Words) // its body changes all the time
	return own.view
}

func (v *View) close() {
	for i := range v.entries {
		if e := &v.entries[i]; e.traits != 0 {
			e.source.watchers.Add(-1)
		}
	}
	v.entries, v.byID = nil, nil
}

// find returns the place in byID of the first entity whose id is at least id.
func (v *View) find(id int64) int {
	return sort.Search(len(v.byID), func(i int) bool { return v.byID[i].id >= id })
}

func (v *View) entry(id int64) *entry {
	if i := v.find(id); i < len(v.byID) && v.byID[i].id == id {
		return &v.entries[v.byID[i].slot]
	}
	return nil
}

// Knows reports whether the client may see an entity, or was sent it in so many recent snapshots.
func (v *View) Knows(id int64, snapshots int) bool {
	if e := v.entry(id); e != nil {
		return e.traits != 0 || v.snapshot-e.since+1 < int64(snapshots)
	}
	return id == v.own.source.ID
}

// Sent reports whether an entity's state was in one of the client's last 64 snapshots.
func (v *View) Sent(id, snapshot int64) bool {
	e, age := v.entry(id), v.snapshot-snapshot
	return e != nil && age >= 0 && age < 64 && e.sent>>(snapshot&63)&1 == 1
}

// Sees returns how many entities the client is being sent, besides its own.
func (v *View) Sees() int { return len(v.byID) - v.leaving }

// Acknowledge makes what packet seq held the baseline for later snapshots.
// The work is left for the next of those, which goes through the entries anyway.
func (v *View) Acknowledge(seq int64) {
	if r := &v.receipts[seq%lane.Window]; r.open && r.seq == uint16(seq) {
		r.open, v.acked = false, append(v.acked, *r)
	}
}

func (v *View) takeAcks() {
	for _, r := range v.acked {
		v.heard = v.snapshot
		if r.own {
			v.own.acknowledge(r.snapshot)
		}
		bit := uint64(1) << (r.snapshot & 63)
		if v.snapshot-r.snapshot >= 64 {
			bit = 0
		}
		entries := v.entries[:min(int(r.end), len(v.entries))]
		for i := int(r.first); i < len(entries); i++ {
			// A removal is in every snapshot until it is acknowledged.
			if e := &entries[i]; e.sent&bit != 0 || e.traits == 0 {
				e.acknowledge(r.snapshot)
			}
		}
	}
	v.acked = v.acked[:0]
}

func (e *entry) acknowledge(snapshot int64) {
	if snapshot >= e.since && snapshot > e.base {
		e.base, e.baseTraits = snapshot, e.traits
	}
}

// show changes the traits that are sent of an entity.
func (v *View) show(e *entry, traits world.Traits) {
	if traits == e.traits {
		return
	}
	if e.traits, e.since = traits, v.scene.snapshot; traits == 0 {
		e.source.watchers.Add(-1)
		v.leaving++
	}
}

// vacate empties the slot of an entity that the client is sure not to hold.
func (v *View) vacate(e *entry) {
	i := v.find(e.source.ID)
	v.byID, v.leaving = slices.Delete(v.byID, i, i+1), v.leaving-1
	*e = entry{since: v.scene.snapshot}
}
