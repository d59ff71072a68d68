package snapshot

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/sim/world"
)

// item is what one snapshot sends for one slot.
type item struct {
	code code
	kind kind
	age  uint8
}

type kind uint8

const (
	empty    kind = iota
	still         // as it was in the baseline
	deferred      // changed, but not sent
	record
	removal
)

// Plan decides what to send for each entity in this snapshot, within a budget in bytes.
func (v *View) Plan(c *Coder, budget int) {
	sc := v.scene
	c.begin()
	v.takeAcks()
	v.trim()
	v.advance(sc.snapshot - v.snapshot)

	entries, at, bit, total := v.entries, sc.status[v.own.index].at, uint64(1)<<(sc.snapshot&63), 0
	c.plan, c.next = slices.Grow(c.plan[:0], len(entries))[:len(entries)], 0
	plan := c.plan
	for slot := 0; slot < len(entries); slot++ {
		e, it := &entries[slot], &plan[slot]
		st := &sc.status[e.index]
		switch {
		case e.state == unused || e.state == dormant && !st.traitsChanged:
			it.kind = empty
		case e.state == veiled && int64(e.age) < sc.depth && !sc.full && !st.traitsChanged && (st.global || st.at.distanceSq(at) <= sc.leaveSq):
			it.kind, e.sent, total = still, e.sent|bit, total+runBits
		case e.state != plain || int64(e.age) >= sc.depth || sc.full || st.traitsChanged || !st.global && st.at.distanceSq(at) > sc.leaveSq:
			*it = v.planSlot(c, slot)
			if it.kind == still || it.kind == record {
				e.sent |= bit
			}
			total += max(v.sizeOf(slot, it), runBits)
		case e.age <= st.quiet:
			it.kind, e.sent, total = still, e.sent|bit, total+runBits
		case st.held:
			it.kind, total = deferred, total+runBits
			sc.queue.want(e.index)
		default:
			table := c.table(int64(e.age))
			if table[e.index] == 0 {
				table[e.index] = c.public(e.index, int64(e.age))
			}
			n, size := planMovers(entries[slot:], plan[slot:], sc.status, table, at, sc.leaveSq, bit)
			c.ages[e.age].taken += n
			slot, total = slot+n-1, total+size
		}
	}
	// total counts each slot with no record as a run of its own. That is a cheap upper bound, so
	// the exact size is seldom needed.
	if total > 8*budget && v.size(plan) > 8*budget || v.overBudget {
		v.fitBudget(plan, 8*budget)
	}
}

// advance moves the view on by some snapshots, which ages every baseline.
func (v *View) advance(elapsed int64) {
	v.snapshot, v.ownEntry.age = v.snapshot+elapsed, addAge(v.ownEntry.age, elapsed)
	keep := ^uint64(0)
	for ago := range min(elapsed, 64) {
		keep &^= 1 << ((v.snapshot - ago) & 63)
	}
	last := keep & (1 << ((v.snapshot - 1) & 63)) // 0 if that one was missed
	for i := range v.entries {
		e := &v.entries[i]
		e.streak = min(e.streak, math.MaxUint8-1) + 1
		if e.sent&last == 0 {
			e.streak = 0
		}
		e.sent, e.age = e.sent&keep, addAge(e.age, elapsed)
	}
}

// planMovers plans the leading entries that are plain, changed, in range and already in their age's table.
// It returns how many, and their size in bits. This is the hot path for a crowd, so it makes no calls.
func planMovers(entries []entry, plan []item, statuses []status, table []code, at point, leaveSq float32, bit uint64) (n, size int) {
	age := entries[0].age
	plan, table = plan[:len(entries)], table[:len(statuses)]
	for ; n < len(entries); n++ {
		e := &entries[n]
		st, code := &statuses[e.index], table[e.index]
		if e.state != plain || e.age != age || code == 0 || age <= st.quiet || st.traitsChanged || st.held || !st.global && st.at.distanceSq(at) > leaveSq {
			break
		}
		plan[n], e.sent, size = item{code, record, uint8(age)}, e.sent|bit, size+code.size()+1
	}
	return n, size
}

// planSlot is the general case for a slot in use. Plan's own loop has fast paths for the usual cases.
func (v *View) planSlot(c *Coder, slot int) item {
	sc, e, t := v.scene, &v.entries[slot], &v.infos[slot]
	s := t.source
	if s.removed {
		e.index = v.own.index // the scene will reuse its index
	}
	switch {
	case t.traits == 0:
	case !v.within(s, sc.leaveSq):
		v.show(slot, 0)
	case sc.Allowed == nil:
		v.show(slot, v.traitsOf(s))
	}
	if t.traits == 0 {
		return item{kind: v.planRemoval(slot)}
	}
	st, l := &sc.status[s.index], v.veilOf(slot)
	public := t.traits == s.traits&sc.Layout.Others && !l.now.hidden
	e.state = special
	if t.settled && public && s.owner != v.own {
		e.state = plain
	}
	quiet, uncounted := st.quiet, t.traits&^sc.Layout.Others
	if l.now.hidden || !public && t.traits&world.PoseTrait == 0 {
		quiet, uncounted = longAgo, t.traits&^world.PoseTrait
	}
	for i := range uncounted.All() {
		quiet = min(quiet, addAge(0, sc.snapshot-s.changed[i]))
	}
	switch {
	case t.settled && e.age <= quiet && e.age < longAgo && !sc.full:
		if l.now.hidden {
			e.state = veiled
		}
		return item{kind: still}
	case st.held && !l.urgent:
		sc.queue.want(s.index)
		return item{kind: deferred}
	}
	d := v.deltaOf(e, t)
	d.mask = l.now
	if d.age > 0 {
		d.baseMask = l.base
	}
	return item{c.find(s.index, d), record, uint8(d.age)}
}

// deltaOf returns how to encode an entry: against its baseline if the client still has that, and otherwise in full.
func (v *View) deltaOf(e *entry, t *slotInfo) delta {
	if age := int64(e.age); age < v.scene.depth && !v.scene.full {
		return delta{age: age, base: t.baseTraits, traits: t.traits}
	}
	return delta{traits: t.traits}
}

func (v *View) planRemoval(slot int) kind {
	t := &v.infos[slot]
	if t.told && !t.settled {
		return removal
	}
	if e := &v.entries[slot]; e.state != dormant {
		e.state, e.age = dormant, 0
	}
	v.stale = v.stale || t.source.traits != 0 && v.within(t.source, v.scene.enterSq)
	return empty
}

// size returns the bits that a plan takes, leaving out age tokens.
func (v *View) size(plan []item) (total int) {
	for slot := 0; slot < len(plan); slot++ {
		if it := &plan[slot]; it.kind >= record {
			total += v.sizeOf(slot, it)
			continue
		}
		n, of := runOf(plan[slot:])
		total, slot = total+runSize(n, of), slot+n-1
	}
	return total
}

// sizeOf returns the bits that an item takes, unless it is part of a run.
func (v *View) sizeOf(slot int, it *item) int {
	switch {
	case it.kind == removal:
		return removalToken + 1
	case it.kind != record:
		return 0
	case it.age == 0:
		return 1 + bits.UintLen(uint64(v.infos[slot].source.ID), idOrder) + it.code.size()
	}
	return 1 + it.code.size()
}
