package wasmpack

import (
	"bytes"
	"encoding/binary"
)

// appendSigned takes no negative number.
func appendSigned(to []byte, n int) []byte {
	to = binary.AppendUvarint(to, uint64(n))
	// A top bit that would be taken for the sign needs another byte.
	if last := &to[len(to)-1]; *last&0x40 != 0 {
		*last |= 0x80
		to = append(to, 0)
	}
	return to
}

func appendBytes(to, data []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(data))), data...)
}

// reader's failure sticks.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) expect(text string) {
	rest, ok := bytes.CutPrefix(r.rest, []byte(text))
	r.rest, r.failed = rest, r.failed || !ok
}

func (r *reader) number() int {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 || n >= 1<<31 {
		r.failed = true
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

// skipNumbers takes signed ones too, of any size.
func (r *reader) skipNumbers(count int) {
	for count > 0 && !r.failed {
		if r.byte() < 0x80 {
			count--
		}
	}
}

func (r *reader) byte() byte {
	if data := r.take(1); len(data) > 0 {
		return data[0]
	}
	return 0
}

// bytes reads a length, and that many.
func (r *reader) bytes() []byte { return r.take(r.number()) }

func (r *reader) take(n int) (data []byte) {
	if n <= len(r.rest) {
		data, r.rest = r.rest[:n], r.rest[n:]
	} else {
		r.failed = true
	}
	return data
}
