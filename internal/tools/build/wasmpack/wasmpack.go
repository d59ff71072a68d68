// Package wasmpack makes Go's WebAssembly a smaller download.
//
// Go's linker writes many numbers that compression can do nothing with: addresses of data,
// distances of branches and return addresses. This package says the same with fewer of them.
// It touches no arithmetic of the program's, and stack traces stay as they were.
package wasmpack

import "errors"

const (
	header      = "\x00asm\x01\x00\x00\x00"
	codeSection = 10
	dataSection = 11
)

var errForm = errors.New("it is not WebAssembly as Go's linker writes it")

// Pack returns a module that behaves the same, and starts with the same memory.
func Pack(module []byte) ([]byte, error) {
	r := reader{rest: module}
	r.expect(header)
	packed := []byte(header)
	for len(r.rest) > 0 && !r.failed {
		id, body := r.byte(), r.bytes()
		ok := true
		switch id {
		case codeSection:
			body, ok = rewriteCode(body)
		case dataSection:
			body, ok = rewriteData(body)
		}
		if !ok {
			return nil, errForm
		}
		packed = appendBytes(append(packed, id), body)
	}
	if r.failed {
		return nil, errForm
	}
	return packed, nil
}
