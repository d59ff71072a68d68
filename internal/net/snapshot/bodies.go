package snapshot

import (
	"math/bits"

	"github.com/gaitnet/gait/internal/sim/schema"
)

// usualBodyWords is room for a packedBody that walks, jumps and bumps into things. A larger one grows.
const usualBodyWords = 28

// packedBody is a player's body as of one snapshot, without its zeros: most words are for mechanics that it is not using.
// For each 64 words of the row it has a mask, and then those that are not zero.
type packedBody []int64

func (p *packedBody) pack(row schema.Row) {
	words := (*p)[:0]
	for ; len(row) > 0; row = row[min(64, len(row)):] {
		at, mask := len(words), int64(0)
		words = append(words, 0)
		for i, word := range row[:min(64, len(row))] {
			if word != 0 {
				words, mask = append(words, word), mask|1<<(i&63)
			}
		}
		words[at] = mask
	}
	*p = words
}

// unpack fills a row, and returns it.
func (p packedBody) unpack(row schema.Row) schema.Row {
	clear(row)
	for first := 0; len(p) > 0; first += 64 {
		mask := uint64(p[0])
		for p = p[1:]; mask != 0; mask, p = mask&(mask-1), p[1:] {
			row[first+bits.TrailingZeros64(mask)] = p[0]
		}
	}
	return row
}

// newBodies returns a source's first body in its block. The others follow, blockSize apart.
func (sc *Scene) newBodies(index int32) []packedBody {
	b := &sc.blocks[index/blockSize]
	if b.bodies == nil {
		b.bodies = make([]packedBody, blockSize*sc.depth)
		words := make([]int64, len(b.bodies)*usualBodyWords)
		for i := range b.bodies {
			b.bodies[i] = words[i*usualBodyWords:][:0:usualBodyWords]
		}
	}
	return b.bodies[index%blockSize:]
}

func (sc *Scene) bodyOf(s *Source, snapshot int64) *packedBody {
	return &s.bodies[snapshot&(sc.depth-1)*blockSize]
}
