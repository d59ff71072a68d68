package wasmpack

import (
	"encoding/binary"
	"math/bits"
)

// The kinds of a function's pc tables, which are its sp, file and line, and then its pcdata.
const fileTable, lineTable, unsafePointTable, inlineIndexTable, mostTables = 1, 2, 3, 5, 8

// A pcTable gives a value for each pc of a function. It is pairs of a change in value and a count of pcs.
type pcTable string

// pcTableField returns the place of the offset of one of a function's pc tables, if it has that.
func (t *functionTable) pcTableField(record, kind int) (at int, ok bool) {
	if kind < 3 {
		at = record + firstTableField + 4*kind
	} else {
		at = record + fixedFields + 4*(kind-3)
	}
	return at, kind < 3+t.word(record+pcdataCountField) && t.word(at) != 0
}

// readPCTables returns a function's tables, of which those that it lacks are empty.
func (t *functionTable) readPCTables(record int) (tables [mostTables]pcTable) {
	for kind := range tables {
		at, ok := t.pcTableField(record, kind)
		if !ok || t.failed {
			continue
		}
		rest := t.data[min(t.pcTables+t.word(at), t.index):t.index]
		r := reader{rest: rest}
		for r.skipNumbers(2); len(r.rest) > 0 && r.rest[0] != 0; {
			r.skipNumbers(2)
		}
		r.expect("\x00")
		tables[kind], t.failed = pcTable(rest[:len(rest)-len(r.rest)]), r.failed
	}
	return tables
}

// values returns the value at each pc.
func (table pcTable) values() (values []int) {
	r, value := reader{rest: []byte(table)}, -1
	for len(r.rest) > 1 && !r.failed {
		zigzag, _ := binary.Uvarint(r.rest) // it may be too large for r.number
		r.skipNumbers(1)
		change := int(uint32(zigzag))
		value += -(change & 1) ^ change>>1
		for range min(r.number(), 1<<resumeBits-len(values)) {
			values = append(values, value)
		}
	}
	return values
}

// valueAt is -1 past the end, as the runtime has it.
func valueAt(values []int, pc int) int {
	if pc < len(values) {
		return values[pc]
	}
	return -1
}

// sample returns a table that has these values at some pcs, which rise from 0, and whatever is shortest between them.
func sample(values, pcs []int) pcTable {
	var table []byte
	from, before := 0, -1
	for i, pc := range pcs {
		value, next := valueAt(values, pc), pc+1<<resumeBits
		if i+1 < len(pcs) {
			if next = pcs[i+1]; valueAt(values, next) == value {
				continue
			}
		}
		// Counts that are powers of two are few, and so compress well.
		count := pc + 1 - from
		if round := 1 << bits.Len(uint(count-1)); from+round <= next {
			count = round
		}
		table = binary.AppendUvarint(binary.AppendVarint(table, int64(value-before)), uint64(count))
		from, before = from+count, value
	}
	return pcTable(append(table, 0))
}

// writePCTables puts tables of a kind together. It drops those of unsafe
// points, which only asynchronous preemption reads, and WebAssembly has none.
func (t *functionTable) writePCTables() {
	grouped, offsets := []byte{0}, map[pcTable]int{}
	for kind := range mostTables {
		for i, record := range t.records {
			at, ok := t.pcTableField(record, kind)
			table := t.tables[i][kind]
			switch {
			case !ok:
			case kind == unsafePointTable || table == "":
				t.set(at, 0)
			default:
				if offsets[table] == 0 {
					offsets[table], grouped = len(grouped), append(grouped, table...)
				}
				t.set(at, offsets[table])
			}
		}
	}
	t.failed = t.failed || len(grouped) > t.index-t.pcTables
	clear(t.data[t.pcTables:t.index])
	copy(t.data[t.pcTables:t.index], grouped)
}
