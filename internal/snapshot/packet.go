package snapshot

import (
	"github.com/gaitnet/gait/internal/bits"
	"github.com/gaitnet/gait/internal/lane"
)

// A packet goes through slots in order, with a token for each record or run.
// A token is so many zeros and then a one; the last needs no one.
const (
	recordToken = iota
	stillToken
	ageToken
	deferredToken
	removalToken
	endToken

	removalBits = removalToken + 1
)

const ageOrder, idOrder, slotOrder = 2, 6, 0

func writeToken(w *bits.Writer, token int) { w.Bits(1<<token, min(token+1, endToken)) }

// WriteNothing writes the entities' part of a packet that has none.
func WriteNothing(w *bits.Writer) {
	w.Uint(0, slotOrder)
	writeToken(w, endToken)
}

// Write fills the rest of packet seq from the plan, with the client's own entity
// first if own is set. It reports whether the snapshot needs another packet.
func (v *View) Write(c *Coder, w *bits.Writer, seq int64, own bool) (more bool) {
	// This leaves space for a run, an age and the end.
	const limit = 8*lane.MaxPayload - 80
	age := uint8(0)
	if own {
		d := v.deltaOf(&v.own)
		w.Uint(uint64(d.age), ageOrder)
		v.own.source.write(&v.scene.Format, w, d)
		age = uint8(d.age)
	}
	first, plan := c.next, c.plan
	w.Uint(uint64(first), slotOrder)

	i := first
	for i < len(plan) && w.Len() < limit {
		switch it := &plan[i]; {
		case it.kind == removal:
			writeToken(w, removalToken)
			i++
		case it.kind != record:
			i += writeRun(w, plan[i:])
		case w.Len()+int(it.size) > limit:
			return v.finish(c, w, seq, own, i)
		case it.age != age:
			writeToken(w, ageToken)
			w.Uint(uint64(it.age), ageOrder)
			age = it.age
		case it.short != 0:
			i += writeShorts(w, plan[i:], limit)
		default:
			if writeToken(w, recordToken); age == 0 {
				w.Uint(uint64(v.entries[i].source.ID), idOrder)
				v.entries[i].told = true
			}
			w.Splice(it.long)
			i++
		}
	}
	return v.finish(c, w, seq, own, i)
}

func (v *View) finish(c *Coder, w *bits.Writer, seq int64, own bool, end int) (more bool) {
	writeToken(w, endToken)
	v.receipts[seq%lane.Window] = receipt{snapshot: v.snapshot, first: uint16(c.next), end: uint16(end), seq: uint16(seq), own: own, open: true}
	c.next = end
	return end < len(c.plan)
}

// writeRun writes the run of still or deferred slots that a plan starts with, and returns its length. Empty slots count as either.
func writeRun(w *bits.Writer, plan []item) (n int) {
	of := empty
	for ; n < len(plan); n++ {
		if k := plan[n].kind; k >= record || k != empty && of != empty && k != of {
			break
		} else if k != empty {
			of = k
		}
	}
	if of == deferred {
		writeToken(w, deferredToken)
	} else {
		writeToken(w, stillToken)
	}
	w.Uint(uint64(n-1), 0)
	return n
}

// writeShorts writes the short records of one age that a plan starts with, as far as a limit
// of bits, and returns how many. Nearly all of a crowd goes through here.
func writeShorts(w *bits.Writer, plan []item, limit int) (n int) {
	var word uint64
	used, age, room := 0, plan[0].age, limit-w.Len()
	for ; n < len(plan); n++ {
		it := &plan[n]
		size := int(it.size) + 1
		if it.kind != record || it.short == 0 || it.age != age || size > room+1 {
			break
		}
		if used+size > 64 {
			w.Bits(word, used)
			word, used = 0, 0
		}
		word |= (it.short&(1<<shortBits-1)<<1 | 1) << (used & 63)
		used, room = used+size, room-size
	}
	w.Bits(word, used)
	return n
}
