package solids

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
)

// subject is something of which players are told: a solid, a part or a door.
type subject interface {
	// write adds its records to a message: all of them, or for a client that holds it those made from a tick on.
	write(m *messages, held bool, since int64)
	// dropID returns the ID by which a client is told to forget it, or 0 if it need not be.
	dropID() int64
}

// item is a subject and where it is. A free slot has none.
type item struct {
	box    geom.Box
	global bool
	subject
}

// feed keeps each player told of the subjects in its interest. It sends state and not a log of
// changes, so a player that falls behind is owed each subject once at most, and gets the nearest first.
type feed struct {
	w *authority.World
	// radius is the room's ViewRadius.
	radius     float64
	items      []item
	free       []int
	recipients authority.Slot[recipient]
	messages   messages
	// tap is nil unless the room has a relay.
	tap *Tap
}

// recipient is what one player has been sent, by slot.
type recipient struct {
	held, owed bitset
	// fresh lists those that have changed since the last flush, and isFresh has the same.
	fresh   []int
	isFresh bitset
	// waiting has the rest of what is owed, furthest first as seen from sortedAt, unless unsorted is set.
	waiting  []uint64
	sortedAt geom.Vec3
	unsorted bool
	// drops is the IDs that its client is to forget.
	drops map[int64]bool
	// notes is the newest changes next to the player, with which to explain a correction.
	notes []authority.Event

	// Its interest is the disc of scanRadius around scannedAt.
	scannedAt  geom.Vec3
	scanRadius float64
	// settled is set once it has what is next to its character, as of a count of cuts.
	settled bool
	cut     uint8
	// synced is the tick from which it may lack changes to what it holds.
	synced int64
}

type bitset []byte

func (b bitset) has(i int) bool { return i>>3 < len(b) && b[i>>3]>>(i&7)&1 == 1 }

func (b *bitset) set(i int, to bool) {
	for to && i>>3 >= len(*b) {
		*b = append(*b, 0)
	}
	if b.has(i) != to {
		(*b)[i>>3] ^= 1 << (i & 7)
	}
}

func distance(box *geom.Box, pos geom.Vec3) float64 { return box.Clamp(pos).Sub(pos).Len() }

func groundDistanceSq(box *geom.Box, pos geom.Vec3) float64 {
	gap := func(lo, hi, x float64) float64 {
		if x < lo {
			return lo - x
		} else if x > hi {
			return x - hi
		}
		return 0
	}
	x, z := gap(box.Min.X, box.Max.X, pos.X), gap(box.Min.Z, box.Max.Z, pos.Z)
	return float64(x*x) + float64(z*z)
}

func (r *recipient) wants(it *item, beyond float64) bool {
	radius := r.scanRadius + beyond
	return it.global || groundDistanceSq(&it.box, r.scannedAt) <= float64(radius*radius)
}

// add returns the slot of a new subject, of which nobody is told until it is changed.
func (f *feed) add(s subject, global bool) (slot int) {
	if last := len(f.free) - 1; last >= 0 {
		slot, f.free = f.free[last], f.free[:last]
	} else {
		slot, f.items = len(f.items), append(f.items, item{})
	}
	f.items[slot] = item{subject: s, global: global}
	return slot
}

// changed owes a subject, which is now within a box, to all whom it concerns.
func (f *feed) changed(slot int, box geom.Box) {
	it := &f.items[slot]
	it.box = box
	if f.tap != nil {
		f.tap.note(it.subject)
	}
	for _, p := range f.w.Players {
		r := f.recipients.Of(p.Character)
		if !r.held.has(slot) && !r.wants(it, 0) {
			continue
		}
		r.owed.set(slot, true)
		if !r.isFresh.has(slot) {
			r.isFresh.set(slot, true)
			r.fresh = append(r.fresh, slot)
		}
	}
}

// remove frees a slot.
func (f *feed) remove(slot int) {
	for _, p := range f.w.Players {
		f.drop(f.recipients.Of(p.Character), slot)
	}
	f.items[slot], f.free = item{}, append(f.free, slot)
}

func (f *feed) drop(r *recipient, slot int) {
	if id := f.items[slot].dropID(); id != 0 && r.held.has(slot) {
		if r.drops == nil {
			r.drops = map[int64]bool{}
		}
		r.drops[id] = true
	}
	r.held.set(slot, false)
	r.owed.set(slot, false)
}

// replace has a subject sent in full, and not as a change, to those who are owed it.
func (f *feed) replace(slot int) {
	for _, p := range f.w.Players {
		if r := f.recipients.Of(p.Character); r.owed.has(slot) {
			f.drop(r, slot)
			r.owed.set(slot, true)
		}
	}
}

// brief starts afresh with a player whose client has nothing.
func (f *feed) brief(p *authority.Player) { *f.recipients.Of(p.Character) = recipient{} }

// scan keeps a player's interest around its character. That reaches past its view by more than it can cover before news arrives.
func (f *feed) scan(r *recipient, pos geom.Vec3, speed float64) {
	const margin, seconds, slack = 32, 2, 8
	radius := math.Inf(1)
	if f.radius > 0 {
		radius = f.radius + margin + float64(seconds*speed)
	}
	if r.scanRadius >= radius-slack && (f.radius == 0 || pos.Sub(r.scannedAt).Ground().Len() < slack) {
		return
	}
	r.scannedAt, r.scanRadius = pos, radius
	for slot := range f.items {
		switch it := &f.items[slot]; {
		case it.subject == nil:
		case !r.held.has(slot):
			wanted := r.wants(it, 0)
			r.owed.set(slot, wanted)
			r.unsorted = r.unsorted || wanted
		case !r.wants(it, margin):
			f.drop(r, slot)
		}
	}
}

// sort puts what is owed in order of distance, if that may have changed much.
func (f *feed) sort(r *recipient, pos geom.Vec3) {
	const slack = 3
	if !r.unsorted && (len(r.waiting) == 0 || pos.Sub(r.sortedAt).Len() < slack) {
		return
	}
	r.waiting, r.sortedAt, r.unsorted = r.waiting[:0], pos, false
	for i, owed := range r.owed {
		for slot := 8 * i; owed != 0; slot, owed = slot+1, owed>>1 {
			if owed&1 == 1 {
				r.waiting = append(r.waiting, ^(uint64(math.Float32bits(float32(distance(&f.items[slot].box, pos))))<<32 | uint64(slot)))
			}
		}
	}
	slices.Sort(r.waiting)
}

// nearest returns the first of those that wait.
func (r *recipient) nearest() (slot int, distance float64, ok bool) {
	for ; len(r.waiting) > 0; r.waiting = r.waiting[:len(r.waiting)-1] {
		key := ^r.waiting[len(r.waiting)-1]
		if slot := int(uint32(key)); r.owed.has(slot) {
			return slot, float64(math.Float32frombits(uint32(key >> 32))), true
		}
	}
	r.waiting = nil
	return 0, 0, false
}
