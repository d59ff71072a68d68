package wasm

import (
	"slices"

	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// chunkNews is how the chunks near the player have changed since the last update.
type chunkNews struct {
	// Fetch has the hashes of those to download.
	Fetch []string
	// Went has indices, and happened before Came.
	Went    []int
	Came    []chunkInfo
	Waiting bool
}

type chunkInfo struct {
	Index     int
	Hash      string
	Bounds    geom.Box
	Triangles []level.Triangle
	Terrain   []level.Heightfield
}

// chunkTeller tells the SDK once of each chunk that comes or goes.
type chunkTeller struct {
	level *level.Level
	told  []int
}

// news returns nil unless there are chunks to tell of.
func (t *chunkTeller) news(c *client.Client) *chunkNews {
	l, near := c.Level(), c.Chunks()
	if !c.Joined() || len(l.Chunks())+len(t.level.Chunks()) == 0 {
		return nil
	}
	n := &chunkNews{Waiting: c.Waiting()}
	for chunk, ok := c.NextChunk(); ok; chunk, ok = c.NextChunk() {
		n.Fetch = append(n.Fetch, chunk.Hash.String())
	}
	has := func(indices []int, i int) bool {
		_, found := slices.BinarySearch(indices, i)
		return found && l == t.level
	}
	for _, i := range t.told {
		if !has(near, i) {
			n.Went = append(n.Went, i)
		}
	}
	for _, i := range near {
		if chunk := l.Chunk(i); !has(t.told, i) {
			n.Came = append(n.Came, chunkInfo{i, chunk.Hash().String(), chunk.Bounds(), chunk.Triangles(), chunk.Terrain()})
		}
	}
	t.level, t.told = l, append(t.told[:0], near...)
	return n
}

// fetchedChunk has no Data if the download failed.
type fetchedChunk struct{ Hash, Data []byte }

// setChunk reports whether the data was right.
func (b *bridge) setChunk(c fetchedChunk) (bool, error) {
	var hash level.Hash
	copy(hash[:], c.Hash)
	if len(c.Data) == 0 {
		b.client.ChunkFailed(hash)
		return false, nil
	}
	return b.client.SetChunk(hash, c.Data) == nil, nil
}

type viewpoint struct {
	Set bool
	At  geom.Vec3
}

func (b *bridge) setViewpoint(v viewpoint) error { return b.client.SetViewpoint(optional(v.At, v.Set)) }
