package wasmpack

import "encoding/binary"

const (
	opUnreachable = 0x00
	opNop         = 0x01
	opBlock       = 0x02
	opLoop        = 0x03
	opIf          = 0x04
	opElse        = 0x05
	opEnd         = 0x0b
	opBr          = 0x0c
	opBrIf        = 0x0d
	opBrTable     = 0x0e
	opReturn      = 0x0f
	opCall        = 0x10
	opCallTable   = 0x11
	opDrop        = 0x1a
	opSelect      = 0x1b
	opLocalGet    = 0x20
	opLocalSet    = 0x21
	opLocalTee    = 0x22
	opGlobalGet   = 0x23
	opGlobalSet   = 0x24
	opFirstLoad   = 0x28
	opLastStore   = 0x3e
	opMemorySize  = 0x3f
	opMemoryGrow  = 0x40
	opI32Const    = 0x41
	opI64Const    = 0x42
	opF32Const    = 0x43
	opF64Const    = 0x44
	opFirstMath   = 0x45
	opI64Add      = 0x7c
	opLastMath    = 0xc4
	opExtended    = 0xfc

	// These follow opExtended.
	lastTruncation, memoryCopy, memoryFill = 7, 10, 11

	typeI32, typeI64, typeNone = 0x7f, 0x7e, 0x40
)

// An instruction is an opcode and its operands, as they are encoded.
type instruction string

func plain(op byte) instruction { return instruction([]byte{op}) }

func indexed(op byte, index int) instruction {
	return instruction(binary.AppendUvarint([]byte{op}, uint64(index)))
}

// constant takes no negative value.
func constant(op byte, value int) instruction {
	return instruction(appendSigned([]byte{op}, value))
}

func (in instruction) op() byte { return in[0] }

// operand is the first one. A negative constant comes out as -1.
func (in instruction) operand() int {
	n, size := binary.Uvarint([]byte(in[1:]))
	if signed := in.op() == opI32Const || in.op() == opI64Const; size <= 0 || signed && in[size]&0x40 != 0 {
		return -1
	}
	return int(n)
}

// nesting is how many more blocks are open after it than before.
func (in instruction) nesting() int {
	switch in.op() {
	case opBlock, opLoop, opIf:
		return 1
	case opEnd:
		return -1
	}
	return 0
}

// instruction reads one of those that Go emits, and fails at any other.
func (r *reader) instruction() instruction {
	start := r.rest
	switch op := r.byte(); {
	case op >= opFirstMath && op <= opLastMath, op == opUnreachable, op == opNop,
		op == opElse, op == opEnd, op == opReturn, op == opDrop, op == opSelect:
	case op >= opLocalGet && op <= opGlobalSet, op >= opBlock && op <= opIf, op == opBr, op == opBrIf,
		op == opCall, op == opMemorySize, op == opMemoryGrow, op == opI32Const, op == opI64Const:
		r.skipNumbers(1)
	case op >= opFirstLoad && op <= opLastStore, op == opCallTable:
		r.skipNumbers(2)
	case op == opBrTable:
		r.skipNumbers(r.number() + 1)
	case op == opF32Const:
		r.take(4)
	case op == opF64Const:
		r.take(8)
	case op == opExtended:
		switch extended := r.number(); {
		case extended == memoryCopy:
			r.skipNumbers(2)
		case extended == memoryFill:
			r.skipNumbers(1)
		case extended > lastTruncation:
			r.failed = true
		}
	default:
		r.failed = true
	}
	return instruction(start[:len(start)-len(r.rest)])
}
