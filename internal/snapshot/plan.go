package snapshot

import (
	"slices"
	"sync/atomic"

	"github.com/gaitnet/gait/internal/bits"
)

// Coder is the scratch space of one goroutine. Between a view's Plan and its last Write, it serves that view alone.
type Coder struct {
	plan []item
	// next is the first slot that has yet to be written.
	next    int
	scratch bits.Writer

	// marks says, by source, which are in the view that is looking.
	marks []uint32
	stamp uint32
}

// mark returns a value that none of so many marks has.
func (c *Coder) mark(sources int) uint32 {
	if c.stamp++; c.stamp == 0 || len(c.marks) < sources {
		c.marks, c.stamp = make([]uint32, 2*sources), 1
	}
	return c.stamp
}

// item is what a snapshot says of one slot.
type item struct {
	// A record is one of these two.
	short short
	long  *bits.Writer
	size  int32 // in bits
	kind  kind
	age   uint8
}

type kind uint8

const (
	empty    kind = iota
	still         // as it was in the baseline
	deferred      // changed, but not sent
	record
	removal
)

// Plan decides what the snapshot says of each entity, within a budget of bytes for their records.
func (v *View) Plan(c *Coder, budget int) {
	sc, own := v.scene, v.own.source
	v.takeAcks()
	v.trim()
	n, bit, keep := sc.snapshot, uint64(1)<<(sc.snapshot&63), ^uint64(0)
	for missed := max(v.snapshot+1, n-63); missed <= n; missed++ {
		keep &^= 1 << (missed & 63)
	}
	v.snapshot = n
	if sc.Allowed == nil {
		v.showOwn()
	}

	entries, ruled, reach, total := v.entries, sc.Allowed != nil, float64(sc.leaveRadius*sc.leaveRadius), 0
	c.plan, c.next = slices.Grow(c.plan[:0], len(entries))[:len(entries)], 0
	plan := c.plan[:len(entries)]
	for i := range entries {
		e, it := &entries[i], &plan[i]
		s := e.source
		if e.sent &= keep; s == nil {
			it.kind = empty
			continue
		}
		traits, changed := s.public, s.changed
		if s.owner == own || ruled {
			if traits, changed = v.traitsOf(s), max(changed, s.privateChanged); ruled && !s.removed {
				traits = e.traits
			}
		}
		if off := s.at.Sub(own.at); !s.global && off.Dot(off) > reach && s.owner != own {
			traits = 0
		}
		if traits != e.traits && e.traits != 0 {
			v.show(e, traits)
		}
		switch age := n - e.base; {
		case e.traits == 0:
			it.kind = v.planRemoval(e)
			total += removalBits
		case e.base >= changed && e.base >= e.since && !sc.full:
			it.kind, e.sent = still, e.sent|bit
		case s.held:
			if it.kind = deferred; !s.wanted.Load() {
				s.wanted.Store(true)
			}
		default:
			word := atomic.LoadUint64(&s.short[age&7])
			if word>>56 == uint64(age) && e.baseTraits == s.public && traits == s.public && e.base != none {
				it.short, it.size, it.kind, it.age = word, int32(uint8(word>>shortBits)), record, uint8(age)
			} else {
				v.code(c, e, it)
			}
			e.sent |= bit
			total += int(it.size) + 1
		}
	}
	if total > 8*budget || v.rationed {
		v.ration(plan, 8*budget)
	}
}

// deltaOf returns how to code an entry: against its baseline, if the client still has that.
func (v *View) deltaOf(e *entry) delta {
	if age := v.snapshot - e.base; e.base != none && age < v.scene.depth && !v.scene.full {
		return delta{age, e.baseTraits, e.traits}
	}
	return delta{traits: e.traits}
}

func (v *View) code(c *Coder, e *entry, it *item) {
	d := v.deltaOf(e)
	word, long := e.source.code(&v.scene.Format, &c.scratch, d)
	if *it = (item{short: word, long: long, size: int32(uint8(word >> shortBits)), kind: record, age: uint8(d.age)}); long != nil {
		it.size = int32(long.Len())
	}
	if d.age == 0 {
		it.size += int32(bits.UintLen(uint64(e.source.ID), idOrder))
	}
}

func (v *View) planRemoval(e *entry) kind {
	// The slot stays a while, so that what the player had drawn can still be shot at.
	const lingering = 1 // seconds
	if e.told && e.base < e.since {
		return removal
	}
	if s := e.source; !e.told || s.removed || v.snapshot-e.since > int64(lingering*v.scene.SnapshotHz) {
		v.stale = v.stale || !s.removed && v.inRange(s)
		v.vacate(e)
	} else if v.inRange(s) && s.traits != 0 {
		v.stale = true
	}
	return empty
}
