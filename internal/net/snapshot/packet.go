package snapshot

import (
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/lane"
)

// A packet lists slots in order, with a token for each record or run of slots. Tokens are in
// unary: token n is n zeros and a one, and the last token leaves out the one.
const (
	recordToken = iota
	stillToken
	ageToken
	deferredToken
	removalToken
	endToken
)

// The orders of exponential-Golomb codes: see bits.Writer.Uint.
const ageOrder, idOrder, slotOrder = 2, 6, 0

func writeToken(w *bits.Writer, token int) { w.Bits(1<<token, min(token+1, endToken)) }

// WriteNothing writes the entities' part of a packet that has none.
func WriteNothing(w *bits.Writer) {
	w.Uint(0, slotOrder)
	writeToken(w, endToken)
}

// Write fills the rest of a packet from the plan, with the client's own entity
// first if own is set. It reports whether the snapshot needs another packet.
func (v *View) Write(c *Coder, w *bits.Writer, own bool) (_ Receipt, more bool) {
	// This leaves space for a run, an age and the end.
	const limit = 8*lane.MaxPayload - 80
	age := uint8(0)
	if own {
		age = v.writeOwn(w, c)
		if v.AfterOwn != nil {
			v.AfterOwn(w, int64(age), limit)
		}
	}
	first, plan := c.next, c.plan
	w.Uint(uint64(first), slotOrder)

	slot := first
	for slot < len(plan) && w.Len()+v.sizeOf(slot, &plan[slot]) < limit {
		switch it := &plan[slot]; {
		case it.kind == removal:
			writeToken(w, removalToken)
			slot++
		case it.kind != record:
			slot += writeRun(w, plan[slot:])
		case it.age != age:
			writeToken(w, ageToken)
			w.Uint(uint64(it.age), ageOrder)
			age = it.age
		case age != 0 && it.code.size() <= shortBits:
			slot += writeShorts(w, plan[slot:], limit)
		default:
			writeToken(w, recordToken)
			if age == 0 {
				t := &v.infos[slot]
				w.Uint(uint64(t.source.ID), idOrder)
				t.told = true
			}
			c.splice(w, it.code)
			slot++
		}
	}
	writeToken(w, endToken)
	c.next = slot
	return receipt(v.snapshot, own, first, slot), slot < len(plan)
}

func (v *View) writeOwn(w *bits.Writer, c *Coder) (age uint8) {
	sc, d := v.scene, v.deltaOf(&v.ownEntry, &v.ownInfo)
	from, to := sc.sides(v.own.index, d)
	to.lag, to.body = v.own.ownLag, sc.bodyOf(v.own, sc.snapshot).unpack(c.bodies[:sc.bodyWords])
	if d.age > 0 {
		from.body = sc.bodyOf(v.own, sc.snapshot-d.age).unpack(c.bodies[sc.bodyWords:])
	}
	w.Uint(uint64(d.age), ageOrder)
	sc.write(w, &from, &to, d.age)
	return uint8(d.age)
}

// runBits is the most that a run of one slot takes.
const runBits = deferredToken + 2

// runOf returns the length of the run of still or deferred slots that a plan starts with. Empty slots count as either.
func runOf(plan []item) (n int, of kind) {
	for ; n < len(plan); n++ {
		if k := plan[n].kind; k >= record || k != empty && of != empty && k != of {
			break
		} else if k != empty {
			of = k
		}
	}
	return n, of
}

func runToken(of kind) int {
	if of == deferred {
		return deferredToken
	}
	return stillToken
}

func runSize(n int, of kind) int { return runToken(of) + 1 + bits.UintLen(uint64(n-1), 0) }

func writeRun(w *bits.Writer, plan []item) int {
	n, of := runOf(plan)
	writeToken(w, runToken(of))
	w.Uint(uint64(n-1), 0)
	return n
}

// writeShorts writes the leading short records of a plan that share one age, up to a limit in bits,
// and returns how many. This is the hot path for a crowd, so it packs them into words itself.
func writeShorts(w *bits.Writer, plan []item, limit int) (n int) {
	var word uint64
	used, age, room := 0, plan[0].age, limit-w.Len()
	for ; n < len(plan); n++ {
		it := &plan[n]
		size := it.code.size() + 1
		if it.kind != record || it.age != age || size > min(room, shortBits+1) {
			break
		}
		if used+size > 64 {
			w.Bits(word, used)
			word, used = 0, 0
		}
		word |= (it.code.value()<<1 | 1) << (used & 63)
		used, room = used+size, room-size
	}
	w.Bits(word, used)
	return n
}
