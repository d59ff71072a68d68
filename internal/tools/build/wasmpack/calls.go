package wasmpack

import "slices"

// resumeBits is how many low bits of a return address say where in its function it is.
const resumeBits = 16

const storeI64 instruction = "\x37\x03\x00"

// unwindInPlace makes what follows each call the same bytes. When a goroutine is switched out, every function on
// its stack returns 1. Go branches to a block at the function's end for that, whose distance differs from call to call.
func (f *function) unwindInPlace() {
	one := constant(opI32Const, 1)
	last := len(f.code) - 3
	if f.code[len(goPrologue)] != beginBlock || !hasPrefix(f.code[last:], end, one, end) {
		return
	}
	var code []instruction
	depth := 0
	for i, in := range f.code {
		if in.op() == opBrIf && in.operand() == depth-1 {
			code = append(code, beginIf, one, plain(opReturn), end)
		} else {
			code = append(code, in)
		}
		if depth += in.nesting(); depth == 0 && i >= len(goPrologue) && i < last {
			return // The first block is not the one that ends last.
		}
	}
	f.code = code
}

// shareReturnAddress makes what comes before a call the same bytes in every function. Go stores a return address there,
// whose high bits number the function. They go in a local, which an optimising compiler folds back into a constant.
func (f *function) shareReturnAddress() {
	var stores []int
	for i := range f.code {
		if isReturnAddress(f.code, i) {
			stores = append(stores, i)
		}
	}
	if len(stores) < 2 {
		return
	}
	f.addEntryLocal()
	entry := f.code[stores[0]].operand() >> resumeBits << resumeBits
	code := append(slices.Clone(goPrologue), constant(opI64Const, entry), indexed(opLocalSet, entryLocal))
	from := len(goPrologue)
	for _, i := range stores {
		if offset := f.code[i].operand() - entry; offset >= 0 {
			code = append(code, f.code[from:i]...)
			code = append(code, indexed(opLocalGet, entryLocal), constant(opI64Const, offset), plain(opI64Add))
			from = i + 1
		}
	}
	f.code = append(code, f.code[from:]...)
}

// isReturnAddress reports whether code[i] is a constant that is pushed on Go's stack.
func isReturnAddress(code []instruction, i int) bool {
	return i >= 2 && code[i].op() == opI64Const && code[i].operand() >= 1<<resumeBits &&
		hasPrefix(code[i-2:], indexed(opGlobalSet, stackGlobal), indexed(opLocalGet, stackLocal), code[i], storeI64)
}
