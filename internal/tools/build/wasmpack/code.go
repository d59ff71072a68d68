package wasmpack

import (
	"encoding/binary"
	"slices"
)

const (
	// resumeLocal is a function's one parameter, which says where in it to go on.
	resumeLocal = iota
	// stackLocal is a copy of Go's stack pointer.
	stackLocal
	// entryLocal is added by this package, for the function's own address.
	entryLocal
)

// stackGlobal is Go's stack pointer.
const stackGlobal = 0

// goPrologue fills stackLocal.
var goPrologue = []instruction{indexed(opGlobalGet, stackGlobal), indexed(opLocalSet, stackLocal)}

type function struct {
	locals []localGroup
	code   []instruction
}

type localGroup struct {
	count int
	kind  byte
}

// rewriteCode returns a code section that does the same, and compresses better, and the calls that each function makes.
// A function that is not as expected, as a later Go might write, stays as it is, and has nil for its calls.
func rewriteCode(section []byte) (rewritten []byte, calls [][]call, ok bool) {
	r := reader{rest: section}
	count := r.number()
	rewritten = binary.AppendUvarint(nil, uint64(count))
	for i := 0; i < count && !r.failed; i++ {
		body := r.bytes()
		calls = append(calls, nil)
		if f, ok := readFunction(body); ok && f.isCompiled() {
			calls[i] = f.calls()
			f.jumpDirectly()
			f.shortenBranches()
			f.unwindInPlace()
			f.shareReturnAddress()
			body = f.encode()
		}
		rewritten = appendBytes(rewritten, body)
	}
	return rewritten, calls, !r.failed && len(r.rest) == 0
}

func readFunction(body []byte) (f function, ok bool) {
	r := reader{rest: body}
	for groups := r.number(); len(f.locals) < groups && !r.failed; {
		f.locals = append(f.locals, localGroup{r.number(), r.byte()})
	}
	depth := 1
	for depth > 0 && !r.failed {
		in := r.instruction()
		if r.failed {
			break
		}
		f.code = append(f.code, in)
		depth += in.nesting()
	}
	return f, !r.failed && len(r.rest) == 0
}

func (f *function) encode() []byte {
	body := binary.AppendUvarint(nil, uint64(len(f.locals)))
	for _, group := range f.locals {
		body = append(binary.AppendUvarint(body, uint64(group.count)), group.kind)
	}
	for _, in := range f.code {
		body = append(body, in...)
	}
	return body
}

// addEntryLocal declares entryLocal, and moves the others up.
func (f *function) addEntryLocal() {
	f.locals = slices.Insert(f.locals, 1, localGroup{1, typeI64})
	for i, in := range f.code {
		if in.op() >= opLocalGet && in.op() <= opLocalTee && in.operand() >= entryLocal {
			f.code[i] = indexed(in.op(), in.operand()+1)
		}
	}
}

// isCompiled tells what follows Go's calling convention from the runtime's few routines that have other parameters.
func (f *function) isCompiled() bool {
	return len(f.locals) > 0 && f.locals[0] == localGroup{1, typeI32} && hasPrefix(f.code, goPrologue...)
}

func hasPrefix(code []instruction, prefix ...instruction) bool {
	return len(code) >= len(prefix) && slices.Equal(code[:len(prefix)], prefix)
}
