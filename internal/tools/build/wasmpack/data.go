package wasmpack

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
)

const (
	// A segment starts "memory 0, i32.const", and its address is closed by "end".
	segmentStart, addressEnd = "\x00\x41", "\x0b"
	// longestGap is the most zeros that are written out.
	longestGap = 256
	// widestJoin is more zeros than the table of functions has in a row, so that it is rewritten in one piece.
	widestJoin = 16 << 10
)

type segment struct {
	address int
	data    []byte
}

// rewriteData joins the tens of thousands of segments into which Go's linker cuts a program's data, to leave
// out each short run of zeros. Compression does that better, and can do nothing with the segments' addresses.
// Unless start is nil, the module must begin by running it.
func rewriteData(section []byte, calls [][]call) (rewritten, start []byte, ok bool) {
	segments, ok := readSegments(section)
	if !ok {
		return nil, nil, false
	}
	segments = join(segments)
	start = rewriteFunctions(segments, calls)
	return writeSegments(split(segments)), start, true
}

// readSegments returns them in order of address. They must not overlap.
func readSegments(section []byte) (segments []segment, ok bool) {
	r := reader{rest: section}
	for count := r.number(); len(segments) < count && !r.failed; {
		r.expect(segmentStart)
		address := r.number()
		r.expect(addressEnd)
		segments = append(segments, segment{address, r.bytes()})
	}
	slices.SortFunc(segments, func(a, b segment) int { return cmp.Compare(a.address, b.address) })
	for i := 1; i < len(segments); i++ {
		if segments[i-1].end() > segments[i].address {
			return nil, false
		}
	}
	return segments, !r.failed && len(r.rest) == 0
}

func (s segment) end() int { return s.address + len(s.data) }

func join(segments []segment) (joined []segment) {
	for _, s := range segments {
		if len(joined) == 0 || s.address-joined[len(joined)-1].end() > widestJoin {
			joined = append(joined, segment{address: s.address})
		}
		last := &joined[len(joined)-1]
		last.data = append(append(last.data, make([]byte, s.address-last.end())...), s.data...)
	}
	return joined
}

// split leaves out the long runs of zeros.
func split(segments []segment) (pieces []segment) {
	gap := make([]byte, longestGap+1)
	for _, s := range segments {
		for rest := s.data; len(rest) > 0; {
			piece, after, _ := bytes.Cut(rest, gap)
			pieces = append(pieces, segment{s.end() - len(rest), piece})
			rest = bytes.TrimLeft(after, "\x00")
		}
	}
	return pieces
}

func writeSegments(segments []segment) []byte {
	section := binary.AppendUvarint(nil, uint64(len(segments)))
	for _, s := range segments {
		section = appendSigned(append(section, segmentStart...), s.address)
		section = appendBytes(append(section, addressEnd...), s.data)
	}
	return section
}
