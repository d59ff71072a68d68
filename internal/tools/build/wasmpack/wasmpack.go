// Package wasmpack makes Go's WebAssembly a smaller download.
//
// Go's linker writes many numbers that compression can do nothing with: addresses of data,
// distances of branches, return addresses and offsets in tables. This package says the same with fewer of them,
// and drops what the runtime never reads.
// It touches no arithmetic of the program's, and stack traces stay as they were.
package wasmpack

import "errors"

const header = "\x00asm\x01\x00\x00\x00"

const typeSection, importSection, functionSection, startSection, codeSection, dataSection = 1, 2, 3, 8, 10, 11

type section struct {
	id   byte
	body []byte
}

var errForm = errors.New("it is not WebAssembly as Go's linker writes it")

// Pack returns a module that behaves the same.
func Pack(module []byte) ([]byte, error) {
	r := reader{rest: module}
	r.expect(header)
	var sections []section
	var start []byte
	var calls [][]call // by each function, from the imports on
	ok := true
	for len(r.rest) > 0 && !r.failed && ok {
		s := section{r.byte(), r.bytes()}
		switch s.id {
		case importSection:
			calls = make([][]call, min((&reader{rest: s.body}).number(), len(s.body)))
		case codeSection:
			var defined [][]call
			s.body, defined, ok = rewriteCode(s.body)
			calls = append(calls, defined...)
		case dataSection:
			s.body, start, ok = rewriteData(s.body, calls)
		}
		sections = append(sections, s)
	}
	if ok && start != nil {
		sections, ok = addStart(sections, start)
	}
	if !ok || r.failed {
		return nil, errForm
	}
	packed := []byte(header)
	for _, s := range sections {
		packed = appendBytes(append(packed, s.id), s.body)
	}
	return packed, nil
}
