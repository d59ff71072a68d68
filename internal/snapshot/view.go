package snapshot

import (
	"cmp"
	"slices"

	"github.com/gaitnet/gait/internal/bits"
	"github.com/gaitnet/gait/internal/lane"
	"github.com/gaitnet/gait/internal/world"
)

// maxGone bounds the removals that a view holds for a client that does not
// acknowledge them. Past it, the client is told of no new entity.
const maxGone = 256

// View is what the room knows of one client's mirror.
type View struct {
	layout  *world.Layout
	depth   int64
	allowed func(subject int64, ruled world.Traits) world.Traits

	own     entry
	others  []entry // by id
	highest int64   // the last id taken in
	resume  int64   // the id from which the next packet goes on
	sent    [lane.Window]receipt

	snapshot int64
	left     int // entries still to be written in this snapshot
}

type entry struct {
	source *Source
	id     int64
	// traits have been sent in every snapshot from since on.
	traits world.Traits
	since  int64
	// The baseline, and the traits that the client got in it.
	base       int64
	baseTraits world.Traits
	// sent has bit i set if the entity was in the snapshot i before the newest.
	sent uint64
}

// receipt is what a packet held: every entry with an id from first to last.
type receipt struct {
	seq, snapshot int64
	own           bool
	first, last   int64
}

// NewView returns the view of the client that owns an entity. It calls allowed
// to learn which of an entity's ruled traits that client may see.
func NewView(own *Source, allowed func(subject int64, ruled world.Traits) world.Traits) *View {
	return &View{
		layout: own.layout, depth: int64(len(own.history.ring)), allowed: allowed,
		own: entry{source: own, id: own.ID, since: none, base: none},
	}
}

// Begin starts a snapshot of the given entities, which are in order of id.
func (v *View) Begin(snapshot int64, sources []*Source) {
	shift := min(snapshot-v.snapshot, 64)
	v.snapshot, v.left = snapshot, 0
	v.show(&v.own, shift)

	gone, kept := 0, 0
	for i := range v.others {
		e := &v.others[i]
		if v.show(e, shift); e.source.removed {
			if e.unknown() {
				continue
			}
			gone++
		}
		if !e.unknown() {
			v.left++
		}
		if kept != i {
			v.others[kept] = *e
		}
		kept++
	}
	clear(v.others[kept:])
	v.others = v.others[:kept]
	if gone >= maxGone {
		return
	}

	start, _ := slices.BinarySearchFunc(sources, v.highest+1, func(s *Source, id int64) int { return cmp.Compare(s.ID, id) })
	for _, s := range sources[start:] {
		if v.highest = s.ID; s != v.own.source {
			e := entry{source: s, id: s.ID, since: none, base: none}
			if v.show(&e, 0); !e.unknown() {
				v.left++
			}
			v.others = append(v.others, e)
		}
	}
}

// show works out which of an entity's traits the client is sent in this snapshot.
func (v *View) show(e *entry, shift int64) {
	s := e.source
	traits := s.traits & v.layout.Others
	if s.ID == v.own.id {
		traits = s.traits & v.layout.Owner
	} else if s.Owner == v.own.id {
		traits |= s.traits & v.layout.Owner
	}
	if ruled := s.traits & v.layout.Ruled &^ traits; ruled != 0 {
		traits |= v.allowed(s.ID, ruled)
	}
	if e.sent <<= shift; traits != e.traits {
		e.traits, e.since = traits, v.snapshot
	}
}

// unknown reports whether the client is sure to hold nothing of the entity.
// Such an entity is left out of packets, so that not even its id gets out.
func (e *entry) unknown() bool { return e.traits == 0 && e.base >= e.since }

// Knows reports whether the client may see an entity, or was sent it in so many recent snapshots.
func (v *View) Knows(id int64, snapshots int) bool {
	if i := v.find(id); i < len(v.others) && v.others[i].id == id {
		return v.others[i].traits != 0 || v.others[i].sent&(1<<snapshots-1) != 0
	}
	return id == v.own.id
}

// Sent reports whether an entity was in one of the client's last 64 snapshots.
func (v *View) Sent(id, snapshot int64) bool {
	i, age := v.find(id), v.snapshot-snapshot
	return i < len(v.others) && v.others[i].id == id && age >= 0 && v.others[i].sent>>age&1 == 1
}

// Write fills the rest of packet seq, with the client's own entity first if
// own is set. It reports whether the snapshot needs another packet. One that
// does not get it loses nothing: the next goes on from where this one stopped.
func (v *View) Write(w *bits.Writer, seq int64, own bool) (more bool) {
	rec := receipt{seq: seq, snapshot: v.snapshot, own: own, first: 1}
	var age, id int64
	if own {
		age = v.write(w, &v.own, age)
	}
	start := v.find(v.resume)
	if !slices.ContainsFunc(v.others[start:], func(e entry) bool { return !e.unknown() }) {
		start = 0
	}
	for i := start; i < len(v.others) && v.left > 0; i++ {
		e, mark := &v.others[i], w.Len()
		if e.unknown() {
			continue
		}
		w.Bool(true)
		w.Uint(uint64(e.id-id-1), 0)
		if age = v.write(w, e, age); w.Len() >= 8*lane.MaxPayload {
			w.Truncate(mark)
			break
		}
		if id = e.id; e.traits != 0 {
			e.sent |= 1
		}
		rec.first, rec.last, v.resume = v.others[start].id, id, id+1
		v.left--
	}
	w.Bool(false)
	if v.left == 0 {
		v.resume = 0
	}
	v.sent[seq%lane.Window] = rec
	return v.left > 0
}

// write writes one entity, and returns the age of the baseline that it used.
func (v *View) write(w *bits.Writer, e *entry, lastAge int64) int64 {
	d := delta{traits: e.traits}
	if age := v.snapshot - e.base; e.base != none && age < v.depth && e.traits != 0 && e.baseTraits != 0 {
		d.age, d.base = age, e.baseTraits
	}
	if w.Bool(d.age != lastAge) {
		w.Uint(uint64(d.age), ageOrder)
	}
	w.Splice(e.source.code(d))
	return d.age
}

const ageOrder = 2

// Acknowledge makes what packet seq held the baseline for later snapshots.
func (v *View) Acknowledge(seq int64) {
	rec := &v.sent[seq%lane.Window]
	if rec.seq != seq {
		return
	}
	if rec.own {
		v.own.acknowledge(rec.snapshot)
	}
	for i := v.find(rec.first); i < len(v.others) && v.others[i].id <= rec.last; i++ {
		v.others[i].acknowledge(rec.snapshot)
	}
}

func (e *entry) acknowledge(snapshot int64) {
	if snapshot >= e.since && snapshot > e.base {
		e.base, e.baseTraits = snapshot, e.traits
	}
}

// find returns the place of the first entry whose id is at least id.
func (v *View) find(id int64) int {
	i, _ := slices.BinarySearchFunc(v.others, id, func(e entry, id int64) int { return cmp.Compare(e.id, id) })
	return i
}
