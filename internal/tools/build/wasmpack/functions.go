package wasmpack

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
)

// tableHeader starts the runtime's table of functions, as Go has written it since 1.20: see runtime.pcHeader.
const tableHeader = "\xf1\xff\xff\xff\x00\x00\x01\x08"

// The places of fields in a runtime._func. Its pcdata follow it, and then its funcdata.
const (
	nameField, firstTableField, pcdataCountField, startLineField, funcdataCountField, fixedFields = 4, 16, 28, 36, 43, 44
)

// functionTable is the data from that header on, and is a quarter of a compressed module. Its failure sticks.
type functionTable struct {
	data []byte
	// These are places in data. The index has an entry and an offset for each function, and their records end at end.
	names, namesEnd, pcTables, index, end int
	records                               []int
	// tables has each function's, and namedAt the places that hold the offset of a name.
	tables  [][mostTables]pcTable
	namedAt []int
	failed  bool
}

// rewriteFunctions makes the table compress better, in whichever segment has it. It returns
// the code that the module must then start with, or nil if the table is not as expected, and is untouched.
func rewriteFunctions(segments []segment, calls [][]call) (start []byte) {
	for _, s := range segments {
		at := bytes.Index(s.data, []byte(tableHeader))
		if at < 0 {
			continue
		}
		t := readFunctionTable(slices.Clone(s.data[at:]))
		t.keepLinesOfCalls(calls)
		t.dropStartLines()
		t.writeNames()
		t.writePCTables()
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
	for _, record := range t.records {
		t.tables, t.namedAt = append(t.tables, t.readPCTables(record)), append(t.namedAt, record+nameField)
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

// name returns the one whose offset is at a place.
func (t *functionTable) name(at int) string {
	name, _, _ := bytes.Cut(t.data[min(t.names+t.word(at), t.namesEnd):t.namesEnd], []byte{0})
	return string(name)
}

// writeNames keeps only those that are in use, and empties the brackets
// of generic functions, as the runtime shows "[...]" whatever they hold.
func (t *functionTable) writeNames() {
	names, offsets := []byte{0}, map[string]int{}
	for _, at := range t.namedAt {
		name := t.name(at)
		if open, shut := strings.IndexByte(name, '['), strings.LastIndexByte(name, ']'); open >= 0 && shut > open {
			name = name[:open+1] + name[shut:]
		}
		if offsets[name] == 0 {
			offsets[name], names = len(names), append(append(names, name...), 0)
		}
		t.set(at, offsets[name])
	}
	t.failed = t.failed || len(names) > t.namesEnd-t.names
	clear(t.data[t.names:t.namesEnd])
	copy(t.data[t.names:t.namesEnd], names)
}

// dropStartLines forgets the line on which each function is declared. Only profiles have that, and WebAssembly makes none.
func (t *functionTable) dropStartLines() {
	for _, record := range t.records {
		t.set(record+startLineField, 0)
	}
}
