package heightmap

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
)

// ReadRaw reads 16-bit samples that have no header. With 0 columns they must make a
// square. With no byte order they must be little-endian, which is checked.
func ReadRaw(data []byte, columns int, order binary.ByteOrder, maxCells int) (*Map, error) {
	if columns == 0 {
		var square bool
		if columns, square = side(len(data), 2); !square {
			return nil, notSquare(len(data))
		}
	}
	if columns > len(data) || len(data)%(2*columns) != 0 {
		return nil, fmt.Errorf("%d bytes are not whole rows of %d 16-bit samples", len(data), columns)
	}
	m, err := newMap(columns, len(data)/2/columns, maxCells)
	if err != nil {
		return nil, err
	}
	m.Samples = make([]uint16, len(data)/2)
	assumed := order == nil
	if assumed {
		order = binary.LittleEndian
	}
	if _, err := binary.Decode(data, order, m.Samples); err != nil {
		return nil, err
	}
	if assumed && looksSwapped(m.Samples) {
		return nil, errors.New(`it looks big-endian ("Mac"), as it is far smoother read that way; set the terrain's byte order to big, or to little if it is not`)
	}
	return m, nil
}

// side returns the side of a square of samples that takes some bytes.
func side(bytes, sampleSize int) (n int, exact bool) {
	n = int(math.Round(math.Sqrt(float64(bytes) / float64(sampleSize))))
	return n, n > 0 && n*n*sampleSize == bytes
}

func notSquare(bytes int) error {
	advice := "if it is not square, set the terrain's columns"
	if n, ok := side(bytes, 4); ok {
		advice = fmt.Sprintf("it may be %d by %d of 32 bits, or %d by %d of 8, so export 16 bits; or %s", n, n, 2*n, 2*n, advice)
	} else if n, ok := side(bytes, 1); ok {
		advice = fmt.Sprintf("it may be %d by %d of 8 bits, so export 16 bits; or %s", n, n, advice)
	}
	return fmt.Errorf("%d bytes are not a square of 16-bit samples; %s", bytes, advice)
}

// looksSwapped compares how much the ground rises and falls as it was read, and with its bytes swapped.
func looksSwapped(samples []uint16) bool {
	var asRead, swapped int64
	lowByteVaries := false
	for i := 1; i < len(samples); i++ {
		a, b := samples[i-1], samples[i]
		asRead += int64(max(a, b) - min(a, b))
		lowByteVaries = lowByteVaries || byte(a) != byte(b)
		a, b = bits.ReverseBytes16(a), bits.ReverseBytes16(b)
		swapped += int64(max(a, b) - min(a, b))
	}
	// 8 bits in the high byte are smoother swapped, and are not wrong.
	return lowByteVaries && 4*swapped < asRead
}
