package wasmpack

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// tableHeader starts the runtime's table of functions, as Go has written it since 1.20: see runtime.pcHeader.
const tableHeader = "\xf1\xff\xff\xff\x00\x00\x01\x08"

// The places of fields in a runtime._func. Its pcdata follow it, and then its funcdata.
const (
	nameField, firstTableField, pcdataCountField, startLineField, funcdataCountField, fixedFields = 4, 16, 28, 36, 43, 44
)

// A function's pc tables are its sp, file and line, and then its pcdata.
const unsafePointTable, inlineIndexTable, mostTables = 3, 5, 8

// functionTable is the data from that header on, and is a third of a compressed module. Its failure sticks.
type functionTable struct {
	data []byte
	// These are places in data. The index has an entry and an offset for each function, and their records end at end.
	names, namesEnd, pcTables, index, end int
	records                               []int
	failed                                bool
}

// rewriteFunctions makes the table compress better, in whichever segment has it. It returns
// the code that the module must then start with, or nil if the table is not as expected, and is untouched.
func rewriteFunctions(segments []segment) (start []byte) {
	for _, s := range segments {
		at := bytes.Index(s.data, []byte(tableHeader))
		if at < 0 {
			continue
		}
		t := readFunctionTable(slices.Clone(s.data[at:]))
		t.shortenNames()
		t.dropStartLines()
		t.groupPCTables()
		t.takeDifferences()
		if !t.failed {
			base, first := s.address+at, splitStreams(t.data[t.pcTables:t.index])
			copy(s.data[at:], t.data)
			return []byte(fourLocals + joinStreams(base+t.pcTables, base+t.index, first) + addDifferences(base+t.index, base+t.end) + endBlock)
		}
	}
	return nil
}

func readFunctionTable(data []byte) *functionTable {
	t := &functionTable{data: data}
	t.names, t.namesEnd, t.pcTables, t.index = t.word(32), t.word(40), t.word(56), t.word(64)
	for i := 0; i < t.word(8) && !t.failed; i++ {
		record := t.index + t.word(t.index+8*i+4)
		t.failed = t.failed || record < t.end || record%4 != t.index%4 || t.word(record+pcdataCountField) > mostTables-3
		if !t.failed {
			t.records, t.end = append(t.records, record), t.funcdata(record, t.funcdataCount(record))
		}
	}
	t.failed = t.failed || t.end > len(data) || t.names > t.namesEnd || t.namesEnd > t.pcTables || t.pcTables >= t.index || t.index >= t.end
	if t.failed {
		return &functionTable{failed: true}
	}
	return t
}

func (t *functionTable) word(at int) int {
	if at+4 > len(t.data) {
		t.failed = true
		return 0
	}
	return int(binary.LittleEndian.Uint32(t.data[at:]))
}

func (t *functionTable) set(at, value int) { binary.LittleEndian.PutUint32(t.data[at:], uint32(value)) }

func (t *functionTable) funcdataCount(record int) int {
	return t.word(record+funcdataCountField-3) >> 24
}

// funcdata returns the place of the offset of one of a function's funcdata.
func (t *functionTable) funcdata(record, n int) int {
	return record + fixedFields + 4*(t.word(record+pcdataCountField)+n)
}

// pcTable returns the place of the offset of one of a function's pc tables, if it has that.
func (t *functionTable) pcTable(record, n int) (at int, ok bool) {
	if n < 3 {
		at = record + firstTableField + 4*n
	} else {
		at = record + fixedFields + 4*(n-3)
	}
	return at, n < 3+t.word(record+pcdataCountField) && t.word(at) != 0
}

// readPCTable returns the table at an offset, and the greatest value in it. It is pairs of a change in value and a count of pcs.
func (t *functionTable) readPCTable(offset int) (table []byte, greatest int) {
	rest := t.data[min(t.pcTables+offset, t.index):t.index]
	r, value := reader{rest: rest}, -1
	greatest = value
	for first := true; !r.failed; first = false {
		zigzag, _ := binary.Uvarint(r.rest) // it may be too large for r.number
		change := int(uint32(zigzag))
		r.skipNumbers(1)
		if change == 0 && !first {
			break
		}
		value += -(change & 1) ^ change>>1
		greatest = max(greatest, value)
		r.skipNumbers(1)
	}
	t.failed = t.failed || r.failed
	return rest[:len(rest)-len(r.rest)], greatest
}

// shortenNames empties the brackets in the names of generic functions. The runtime shows "[...]" whatever they hold.
func (t *functionTable) shortenNames() {
	for name := range bytes.SplitSeq(t.data[t.names:t.namesEnd], []byte{0}) {
		open, shut := bytes.IndexByte(name, '['), bytes.LastIndexByte(name, ']')
		if open >= 0 && shut > open {
			clear(name[open+1+copy(name[open+1:], name[shut:]):])
		}
	}
}

// dropStartLines forgets the line on which each function is declared, inlined ones too.
// Only profiles have that, and WebAssembly makes none.
func (t *functionTable) dropStartLines() {
	const inlineTree, callSize = 3, 16 // see runtime.inlinedCall
	base := (t.end + 7) &^ 7
	for _, record := range t.records {
		t.set(record+startLineField, 0)
		indices, inlines := t.pcTable(record, inlineIndexTable)
		if !inlines || t.funcdataCount(record) <= inlineTree {
			continue
		}
		_, last := t.readPCTable(t.word(indices))
		for i := 0; i <= last && !t.failed; i++ {
			call := base + t.word(t.funcdata(record, inlineTree)) + callSize*i
			if call+callSize > len(t.data) {
				break // the last few may be in another segment
			}
			isCall := t.word(call) < 256 && t.word(call+4) < t.namesEnd-t.names && t.word(call+12) < 1<<24
			t.failed = t.failed || !isCall
			if !t.failed {
				t.set(call+12, 0)
			}
		}
	}
}

// groupPCTables puts tables of a kind together. It drops those of unsafe
// points, which only asynchronous preemption reads, and WebAssembly has none.
func (t *functionTable) groupPCTables() {
	grouped, moved := []byte{0}, map[int]int{}
	for kind := range mostTables {
		for _, record := range t.records {
			at, ok := t.pcTable(record, kind)
			if !ok {
				continue
			}
			was := t.word(at)
			if kind == unsafePointTable {
				t.set(at, 0)
				continue
			}
			if moved[was] == 0 && !t.failed {
				table, _ := t.readPCTable(was)
				moved[was], grouped = len(grouped), append(grouped, table...)
				t.failed = t.failed || len(grouped) > t.index-t.pcTables
			}
			t.set(at, moved[was])
		}
	}
	clear(t.data[t.pcTables:t.index])
	copy(t.data[t.pcTables:t.index], grouped)
}
