package snapshot

import (
	"slices"

	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Coder encodes each entity once for each baseline in use, and caches the bits for all the views that
// one goroutine serves. Between a view's Plan and its last Write, it must serve no other view.
type Coder struct {
	scene *Scene
	// serial is the Scene.serial for which the cache is valid.
	serial int64
	// tables caches public records, which hold only the traits that everyone is sent. It is
	// indexed by the baseline's age and then by source.
	tables []code
	ages   []ageUse
	// Records with other sets of traits are cached in a linked list for each source. Links count from 1, and 0 ends a list.
	firsts []int32
	chains []link
	// long is the bits of the records that do not fit in their codes.
	long    []uint64
	scratch bits.Writer
	bodies  schema.Row // room for two
	masked  [2]Sample

	plan []item
	// next is the first slot that has yet to be written.
	next int

	// marks[i] equals stamp if source i is already in the view that Look is updating. A new stamp clears them all.
	marks []uint32
	stamp uint32
}

// ageUse tracks the table of one baseline age: whether it has been cleared for this
// snapshot, and how many codes were used from it in this snapshot and the one before.
type ageUse struct {
	ready              bool
	taken, takenBefore int
}

// code is an encoded record, or 0 for none yet. Its top 16 bits are the record's length in
// bits. The rest are the record itself if it fits, and otherwise its index in Coder.long.
type code uint64

const shortBits = 48

func (c code) size() int     { return int(c >> shortBits) }
func (c code) value() uint64 { return uint64(c) & (1<<shortBits - 1) }

// delta identifies one encoding of an entity: the baseline, the traits that the client has in it, and the traits to send.
type delta struct {
	age            int64 // of the baseline, in snapshots; 0 for none
	base, traits   world.Traits
	baseMask, mask mask
}

type link struct {
	delta
	code code
	next int32
}

// NewCoder returns a coder for the scene's views.
func (sc *Scene) NewCoder() *Coder {
	return &Coder{
		scene: sc, ages: make([]ageUse, sc.depth), chains: make([]link, 0, 256), long: make([]uint64, 0, 1024),
		bodies: make(schema.Row, 2*sc.bodyWords),
	}
}

// begin empties the cache if it holds an earlier snapshot's codes.
func (c *Coder) begin() {
	if sc := c.scene; c.serial != sc.serial {
		c.serial, c.chains, c.long = sc.serial, c.chains[:0], c.long[:0]
		c.tables = slices.Grow(c.tables[:0], int(sc.depth)*len(sc.sources))[:int(sc.depth)*len(sc.sources)]
		c.firsts = slices.Grow(c.firsts[:0], len(sc.sources))[:len(sc.sources)]
		clear(c.firsts)
		for i := range c.ages {
			c.ages[i] = ageUse{takenBefore: c.ages[i].taken}
		}
	}
}

// table returns the cache of public records for one baseline age.
func (c *Coder) table(age int64) []code {
	table := c.tables[int(age)*len(c.firsts):][:len(c.firsts)]
	use, sc := &c.ages[age], c.scene
	if use.ready {
		return table
	}
	clear(table)
	use.ready = true
	if use.takenBefore > 2*len(table) {
		// Nearly all will be wanted, and going through them in order is much kinder to the cache.
		for i := range table {
			if st := &sc.status[i]; st.listed && !st.held && int64(st.quiet) < age && sc.sampleOf(int32(i), sc.snapshot-age).Snapshot == sc.snapshot-age {
				table[i] = c.public(int32(i), age)
			}
		}
	}
	return table
}

// public encodes the traits that everyone is sent, against a baseline that also had just those.
func (c *Coder) public(index int32, age int64) code {
	sc := c.scene
	now, base := sc.sampleOf(index, sc.snapshot), sc.sampleOf(index, sc.snapshot-age)
	return c.encode(index, delta{age: age, base: base.Traits & sc.Layout.Others, traits: now.Traits & sc.Layout.Others})
}

// find returns a record from the cache, encoding it on a miss.
func (c *Coder) find(index int32, d delta) code {
	for at := c.firsts[index]; at != 0; at = c.chains[at-1].next {
		if l := &c.chains[at-1]; l.delta == d {
			return l.code
		}
	}
	c.chains = append(c.chains, link{d, c.encode(index, d), c.firsts[index]})
	c.firsts[index] = int32(len(c.chains))
	return c.chains[len(c.chains)-1].code
}

func (c *Coder) encode(index int32, d delta) code {
	w := &c.scratch
	w.Reset()
	from, to := c.scene.sides(index, d)
	if d.baseMask != d.mask || d.mask.hidden {
		c.applyMasks(&from, &to, d)
	}
	c.scene.write(w, &from, &to, d.age)
	if w.Len() <= shortBits {
		return code(w.Len())<<shortBits | code(w.Words()[0])
	}
	at := len(c.long)
	c.long = append(c.long, w.Words()...)
	return code(w.Len())<<shortBits | code(at)
}

// sides returns the baseline and the current state that a delta compares.
func (sc *Scene) sides(index int32, d delta) (from, to side) {
	now, base := sc.sampleOf(index, sc.snapshot), &blank
	if d.age > 0 {
		base = sc.sampleOf(index, sc.snapshot-d.age)
	}
	return side{Sample: base, traits: d.base, lag: base.Lag}, side{Sample: now, traits: d.traits, lag: now.Lag}
}

func (c *Coder) splice(w *bits.Writer, record code) {
	if size := record.size(); size <= shortBits {
		w.Bits(record.value(), size)
	} else {
		w.Splice(c.long[record.value():], size)
	}
}

// newStamp returns a value that no mark has yet.
func (c *Coder) newStamp() uint32 {
	c.stamp++
	if c.stamp == 0 || len(c.marks) < len(c.scene.sources) {
		c.marks, c.stamp = make([]uint32, 2*len(c.scene.sources)), 1
	}
	return c.stamp
}
