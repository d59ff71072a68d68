// Package meshopt decodes buffer views compressed with EXT_meshopt_compression
// or its superset KHR_meshopt_compression, as their specifications define them.
package meshopt

import (
	"errors"
	"fmt"
)

// Layout describes a compressed view, in the extension's own terms.
type Layout struct {
	Mode   string // ATTRIBUTES, TRIANGLES or INDICES
	Filter string // empty, NONE, OCTAHEDRAL, QUATERNION, EXPONENTIAL or COLOR
	Count  int    // elements
	Stride int    // bytes in each
}

var errShort = errors.New("the compressed data ends too early")

// Decode returns the Count × Stride bytes that src encodes. It allocates at
// most 1,024 times the size of src.
func Decode(src []byte, l Layout) ([]byte, error) {
	filter, err := findFilter(l)
	if err != nil {
		return nil, err
	}
	if len(src) == 0 || l.Count < 0 {
		return nil, errShort
	}
	switch l.Mode {
	case "ATTRIBUTES":
		dst, err := decodeAttributes(src, l.Count, l.Stride)
		if err == nil && filter != nil {
			for i := 0; i < len(dst); i += l.Stride {
				filter(dst[i : i+l.Stride])
			}
		}
		return dst, err
	case "TRIANGLES", "INDICES":
		if l.Stride != 2 && l.Stride != 4 {
			return nil, fmt.Errorf("byteStride is %d, but mode %s needs 2 or 4", l.Stride, l.Mode)
		}
		if filter != nil {
			return nil, fmt.Errorf("mode %s takes no filter", l.Mode)
		}
		if l.Mode == "TRIANGLES" {
			return decodeTriangles(src, l.Count, l.Stride)
		}
		return decodeIndices(src, l.Count, l.Stride)
	}
	return nil, fmt.Errorf("unknown mode %q", l.Mode)
}

// stream reads compressed bytes. Past the end it gives zeros, and finish
// reports it.
type stream struct {
	rest []byte
	err  error
}

func (s *stream) take(n int) []byte {
	if n > len(s.rest) {
		s.rest, s.err = nil, errShort
		return make([]byte, n)
	}
	b := s.rest[:n]
	s.rest = s.rest[n:]
	return b
}

func (s *stream) byte() byte { return s.take(1)[0] }

func (s *stream) varint() uint32 {
	var v uint32
	for shift := 0; shift < 35; shift += 7 {
		b := s.byte()
		v |= uint32(b&0x7f) << shift
		if b < 0x80 {
			return v
		}
	}
	s.err = errors.New("an index is longer than 5 bytes")
	return 0
}

func (s *stream) finish() error {
	if s.err == nil && len(s.rest) > 0 {
		return fmt.Errorf("%d bytes of compressed data are left over", len(s.rest))
	}
	return s.err
}

func unzigzag[T uint8 | uint16 | uint32](v T) T { return v>>1 ^ -(v & 1) }

func badHeader(header byte) error {
	return fmt.Errorf("the compressed data starts with 0x%02x, which is no known version of this mode", header)
}
