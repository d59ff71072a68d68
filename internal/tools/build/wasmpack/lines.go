package wasmpack

import (
	"maps"
	"slices"
)

// WebAssembly has no signals and no profiler, so a stack trace can only point at a call. Go's
// tables give a file, a line and an inlined function for every other pc too, and those are dropped.

// The places of fields in a runtime.inlinedCall. A function's inline tree is a list of them, and one of its funcdata.
const inlinedName, inlinedParent, inlinedStartLine, inlinedSize, inlineTree = 4, 8, 12, 16, 3

// A call is one that a function makes.
type call struct {
	// returnsTo is a pc within the caller.
	returnsTo int
	// callee is its number in the module, where imports come first, or -1 if it is indirect.
	callee int
}

// calls lists a function's. The list is not nil.
func (f *function) calls() []call {
	calls := []call{}
	for i, in := range f.code {
		if !isReturnAddress(f.code, i) {
			continue
		}
		c := call{returnsTo: in.operand() & (1<<resumeBits - 1), callee: -1}
		next := slices.IndexFunc(f.code[i:], func(in instruction) bool { return in.op() == opCall || in.op() == opCallTable })
		if next >= 0 && f.code[i+next].op() == opCall {
			c.callee = f.code[i+next].operand()
		}
		calls = append(calls, c)
	}
	return calls
}

// keepLinesOfCalls takes the calls of each function in the module, which are nil where they are not known.
func (t *functionTable) keepLinesOfCalls(calls [][]call) {
	imports := len(calls) - len(t.records)
	sigpanic := slices.IndexFunc(t.records, func(record int) bool { return t.name(record+nameField) == "runtime.sigpanic" })
	t.failed = t.failed || imports < 0 || sigpanic < 0
	for i := 0; i < len(t.records) && !t.failed; i++ {
		tables, pcs := &t.tables[i], map[int]bool{0: true}
		if calls[imports+i] == nil {
			for pc := range tables[lineTable].values() {
				pcs[pc] = true
			}
		}
		for _, c := range calls[imports+i] {
			// The runtime looks up the pc before a return address, except after a fault.
			if c.callee == imports+sigpanic {
				pcs[c.returnsTo] = true
			} else {
				pcs[max(c.returnsTo-1, 0)] = true
			}
		}
		inlined := t.pruneInlineTree(t.records[i], tables[inlineIndexTable].values(), pcs)
		kept := slices.Sorted(maps.Keys(pcs))
		tables[fileTable], tables[lineTable] = sample(tables[fileTable].values(), kept), sample(tables[lineTable].values(), kept)
		tables[inlineIndexTable] = ""
		if inlined != nil {
			tables[inlineIndexTable] = sample(inlined, kept)
		}
	}
}

// pruneInlineTree keeps the inlined calls that some pcs are in, and adds the pcs at which those were inlined.
// It takes and returns each pc's index in the tree, or nil if none is left.
func (t *functionTable) pruneInlineTree(record int, indices []int, pcs map[int]bool) []int {
	if len(indices) == 0 || t.funcdataCount(record) <= inlineTree {
		return nil
	}
	tree, size := (t.end+7)&^7+t.word(t.funcdata(record, inlineTree)), inlinedSize*(slices.Max(indices)+1)
	t.failed = t.failed || slices.Min(indices) < -1 || tree+size > len(t.data)
	if t.failed {
		return nil
	}
	var pruned []byte
	moved := map[int]int{-1: -1}
	var keep func(pc int)
	keep = func(pc int) {
		pcs[pc] = true
		index := valueAt(indices, pc)
		if _, kept := moved[index]; kept {
			return
		}
		at := tree + inlinedSize*index
		t.failed = t.failed || t.word(at) >= 256 || t.name(at+inlinedName) == ""
		t.set(at+inlinedStartLine, 0)
		t.namedAt = append(t.namedAt, tree+len(pruned)+inlinedName)
		moved[index], pruned = len(pruned)/inlinedSize, append(pruned, t.data[at:at+inlinedSize]...)
		keep(t.word(at + inlinedParent))
	}
	for _, pc := range slices.Sorted(maps.Keys(pcs)) {
		keep(pc)
	}
	clear(t.data[tree : tree+size])
	copy(t.data[tree:], pruned)
	if len(pruned) == 0 {
		return nil
	}
	for pc, index := range indices {
		indices[pc] = moved[index]
	}
	return indices
}
