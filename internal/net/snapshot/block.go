package snapshot

// blockSize is how many sources keep their histories together.
const blockSize = 32

// block holds the histories of sources with neighbouring indices, ordered by snapshot and then by source. Coding
// a snapshot touches only a few ages of each history, and this order keeps those on a few pages of memory.
type block struct {
	samples []Sample
	bodies  []packedBody // nil until one of them is a player
}

func (sc *Scene) newHistory(index int32) History {
	if int(index/blockSize) == len(sc.blocks) {
		sc.blocks = append(sc.blocks, block{samples: make([]Sample, blockSize*sc.depth)})
	}
	return historyIn(sc.blocks[index/blockSize].samples[index%blockSize:], sc.depth, blockSize)
}

// sampleOf returns a sample that must exist. It avoids loading the Source, which would be a cache miss.
func (sc *Scene) sampleOf(index int32, snapshot int64) *Sample {
	return &sc.blocks[index/blockSize].samples[snapshot&(sc.depth-1)*blockSize+int64(index%blockSize)]
}
