package wasmpack

import "slices"

var (
	beginBlock = indexed(opBlock, typeNone)
	beginLoop  = indexed(opLoop, typeNone)
	beginIf    = indexed(opIf, typeNone)
	end        = plain(opEnd)
	getResume  = indexed(opLocalGet, resumeLocal)
	setResume  = indexed(opLocalSet, resumeLocal)
)

// A dispatch is how a function starts that has jumps:
//
//	loop  block block ...  local.get resume  br_table  end ... end ...  end
//
// Each of the blocks ends where a piece of the function begins. To jump, Go sets the resume local and repeats the loop.
type dispatch struct {
	// table is where the br_table is in the code.
	table int
	// loop is the loop's level: how many blocks are around it.
	loop int
	// levels gives, for each value of the resume local, the level of the block that is left.
	levels []int
}

func (f *function) findDispatch() (d dispatch, found bool) {
	head := f.code[len(goPrologue):]
	depth := slices.IndexFunc(head, func(in instruction) bool { return in != beginBlock && in != beginLoop })
	d.table, d.loop = len(goPrologue)+depth+1, slices.Index(head[:depth], beginLoop)
	if d.loop < 0 || slices.Contains(head[d.loop+1:depth], beginLoop) || head[depth] != getResume || f.code[d.table].op() != opBrTable {
		return d, false
	}
	r := reader{rest: []byte(f.code[d.table][1:])}
	for range r.number() {
		d.levels = append(d.levels, depth-1-r.number())
	}
	return d, true
}

// readsResume reports whether code depends on what a jump left in the resume local. An indirect call only borrows it.
func readsResume(code []instruction) bool {
	for i, in := range code {
		if in == getResume && (i < 2 || !hasPrefix(code[i-2:], setResume, constant(opI32Const, 0))) {
			return true
		}
	}
	return false
}

// jumpDirectly makes each jump forwards a single branch out of its block, in place of a trip through the dispatch.
func (f *function) jumpDirectly() {
	d, found := f.findDispatch()
	if !found || readsResume(f.code[d.table:]) {
		return
	}
	code := slices.Clone(f.code[:d.table])
	depth := d.table - 1 - len(goPrologue)
	// So many of the blocks that the function starts with are still open.
	open := depth
	for rest := f.code[d.table:]; len(rest) > 0; rest = rest[1:] {
		in := rest[0]
		if in.op() == opI32Const && open > d.loop && hasPrefix(rest[1:], setResume, indexed(opBr, depth-1-d.loop)) {
			if to := in.operand(); to >= 0 && to < len(d.levels) && d.levels[to] > d.loop && d.levels[to] < open {
				in, rest = indexed(opBr, depth-1-d.levels[to]), rest[2:]
			}
		}
		code = append(code, in)
		depth += in.nesting()
		open = min(open, depth)
	}
	f.code = code
}

// shortenBranches turns "if br end" into "br_if".
func (f *function) shortenBranches() {
	var code []instruction
	for rest := f.code; len(rest) > 0; rest = rest[1:] {
		in := rest[0]
		if in == beginIf && rest[1].op() == opBr && rest[1].operand() > 0 && rest[2] == end {
			in, rest = indexed(opBrIf, rest[1].operand()-1), rest[2:]
		}
		code = append(code, in)
	}
	f.code = code
}
