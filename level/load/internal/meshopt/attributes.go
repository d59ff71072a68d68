package meshopt

import (
	"encoding/binary"
	"fmt"
	"math/bits"
)

const (
	groupSize    = 16  // deltas that share a bit width
	maxBlockSize = 256 // elements
)

// The bit widths that a group's two header bits choose among.
var (
	widthsV0     = [4]int{0, 2, 4, 8}
	widthsNarrow = [4]int{0, 1, 2, 4}
	widthsWide   = [4]int{1, 2, 4, 8}
)

// How a channel, four bytes of each element, relates to the element before.
const (
	byteDeltas = iota
	shortDeltas
	rotatedXOR
)

func decodeAttributes(src []byte, count, stride int) ([]byte, error) {
	if stride < 4 || stride > 256 || stride%4 != 0 {
		return nil, fmt.Errorf("byteStride is %d, but mode ATTRIBUTES needs a multiple of 4 up to 256", stride)
	}
	if src[0] != 0xa0 && src[0] != 0xa1 {
		return nil, badHeader(src[0])
	}
	v1 := src[0] == 0xa1
	tailSize, minPadded := stride, 32
	if v1 {
		tailSize, minPadded = stride+stride/4, 24
	}
	end := len(src) - max(tailSize, minPadded)
	blockSize := min(8192/stride&^(groupSize-1), maxBlockSize)
	// Even a block of zeros takes a byte for each channel.
	if end < 1 || count/blockSize > end/(stride/4) {
		return nil, errShort
	}
	tail := src[len(src)-tailSize:]
	channels := make([]byte, stride/4)
	copy(channels, tail[stride:])

	s := stream{rest: src[1:end]}
	dst := make([]byte, count*stride)
	for first := 0; first < count && s.err == nil; first += blockSize {
		s.block(dst[first*stride:min(first+blockSize, count)*stride], stride, v1)
	}
	if err := s.finish(); err != nil {
		return nil, err
	}
	for i, mode := range channels {
		if mode > shortDeltas && mode&15 != rotatedXOR {
			return nil, fmt.Errorf("unknown channel mode 0x%02x", mode)
		}
		previous := tail[4*i:]
		for at := 4 * i; at < len(dst); at += stride {
			undoDelta(dst[at:at+4], previous, mode)
			previous = dst[at:]
		}
	}
	return dst, nil
}

// block fills dst with the deltas of its elements. The stream holds the first
// byte of them all, then the second, and so on.
func (s *stream) block(dst []byte, stride int, v1 bool) {
	count := len(dst) / stride
	var controls []byte
	if v1 {
		controls = s.take(stride / 4)
	}
	for column := range stride {
		var deltas [maxBlockSize]byte
		switch {
		case !v1:
			s.groups(&deltas, count, widthsV0)
		case twoBits(controls, column) == 0:
			s.groups(&deltas, count, widthsNarrow)
		case twoBits(controls, column) == 1:
			s.groups(&deltas, count, widthsWide)
		case twoBits(controls, column) == 3:
			copy(deltas[:], s.take(count))
		}
		for i, delta := range deltas[:count] {
			dst[i*stride+column] = delta
		}
	}
}

func twoBits(packed []byte, i int) byte { return packed[i/4] >> (i % 4 * 2) & 3 }

func (s *stream) groups(deltas *[maxBlockSize]byte, count int, widths [4]int) {
	groups := (count + groupSize - 1) / groupSize
	header := s.take((groups + 3) / 4)
	for g := range groups {
		s.group(deltas[g*groupSize:][:groupSize], widths[twoBits(header, g)])
	}
}

func (s *stream) group(deltas []byte, width int) {
	packed := s.take(groupSize * width / 8)
	if width == 0 || width == 8 {
		copy(deltas, packed)
		return
	}
	escape := byte(1<<width - 1)
	for i := range deltas {
		shift := 8 - width - i*width%8
		if width == 1 {
			shift = i % 8 // the one width that is packed lowest bit first
		}
		deltas[i] = packed[i*width/8] >> shift & escape
		if deltas[i] == escape {
			deltas[i] = s.byte()
		}
	}
}

// undoDelta turns one channel of an element from deltas into values.
func undoDelta(b, previous []byte, mode byte) {
	le := binary.LittleEndian
	switch mode & 15 {
	case byteDeltas:
		for i := range b {
			b[i] = previous[i] + unzigzag(b[i])
		}
	case shortDeltas:
		for i := 0; i < len(b); i += 2 {
			le.PutUint16(b[i:], le.Uint16(previous[i:])+unzigzag(le.Uint16(b[i:])))
		}
	case rotatedXOR:
		le.PutUint32(b, le.Uint32(previous)^bits.RotateLeft32(le.Uint32(b), -int(mode>>4)))
	}
}
