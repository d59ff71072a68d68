package level

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/store/digest"
)

// The limits of a level in chunks.
const (
	// MaxChunks is the most chunks that a level may have.
	MaxChunks = 1 << 16
	// MaxChunkSize is the most bytes in one chunk.
	MaxChunkSize = 1 << 26
)

// Chunk describes one piece of a large level's fixed geometry. Its bytes are a baked level of their own.
type Chunk struct {
	// Index is its place in [Level.Chunks].
	Index int
	// Hash is the SHA-256 of its bytes, and Size is their length.
	Hash Hash
	Size int
	// Box holds all of it. The boxes of neighbours overlap.
	Box geom.Box
}

// chunks is the fixed geometry of a large level.
type chunks struct {
	list   []Chunk
	bounds geom.Box
	// boxes is a tree over the list, depth first. Each branch halves its part of the list.
	boxes []geom.Box
	// held has the geometry of each chunk, or nil.
	held []atomic.Pointer[Level]
	// whole says that every chunk is held, for good.
	whole bool
	// mesh caches the triangles of a whole level.
	mesh atomic.Pointer[[]Triangle]
	// misses counts the casts that have passed through a chunk that was not held.
	misses atomic.Int64
}

// Chunks lists the pieces of a large level, whether or not it holds them. A small level has none.
// The slice is shared: do not change it.
func (l *Level) Chunks() []Chunk {
	if l.chunks == nil {
		return nil
	}
	return l.chunks.list
}

// Chunk returns the geometry of one of [Level.Chunks], or nil if the level does not hold it.
func (l *Level) Chunk(index int) *Level { return l.chunks.held[index].Load() }

// ChunksIn appends the index of each chunk whose box meets a box, in rising order.
func (l *Level) ChunksIn(to []int, box geom.Box) []int {
	if l.chunks != nil {
		l.chunks.root().within(&box, func(i int) { to = append(to, i) })
	}
	return to
}

// Whole reports whether the level has all of its geometry. One that was decoded from a manifest does not,
// and its queries pass through the chunks that it lacks.
func (l *Level) Whole() bool { return l.chunks == nil || l.chunks.whole }

// Holds reports whether the level has all of its geometry in a box. Queries that stay inside the box then
// give the same bits as on the whole level.
func (l *Level) Holds(box geom.Box) bool {
	all := true
	if !l.Whole() {
		l.chunks.root().within(&box, func(i int) { all = all && l.Chunk(i) != nil })
	}
	return all
}

// Manifest returns the baked form without its chunks, which [Decode] also reads. For a small level that is all of it.
func (l *Level) Manifest() []byte { return slices.Clone(l.encoded) }

// Partial is a copy of a large level whose chunks come and go. Use it from one goroutine
// at a time, though any may query its Level meanwhile.
type Partial struct{ level Level }

// NewPartial returns a copy of a large level that holds no chunks yet, or nil if the level has none.
func NewPartial(l *Level) *Partial {
	c := l.chunks
	if c == nil {
		return nil
	}
	p := &Partial{*l}
	p.level.chunks = &chunks{list: c.list, bounds: c.bounds, boxes: c.boxes, held: make([]atomic.Pointer[Level], len(c.list))}
	return p
}

// Level returns the level. Unlike any other, it changes: with each Load and Unload.
func (p *Partial) Level() *Level { return &p.level }

// Misses counts the times that a ray or a sweep has passed through the box of a chunk that was not held.
// If it is the same after a cast as before, the answer was that of the whole level.
func (p *Partial) Misses() int64 { return p.level.chunks.misses.Load() }

// Load adds a chunk. Data need not be trusted: it must have the hash that the manifest names.
func (p *Partial) Load(index int, data []byte) error {
	if index < 0 || index >= len(p.level.Chunks()) {
		return fmt.Errorf("level: there is no chunk %d", index)
	}
	return p.level.chunks.load(index, data)
}

// Unload lets go of a chunk.
func (p *Partial) Unload(index int) { p.level.chunks.held[index].Store(nil) }

func (c *chunks) load(index int, data []byte) error {
	geometry, err := c.list[index].decode(data, c.bounds)
	if err != nil {
		return fmt.Errorf("level: chunk %d: %w", index, err)
	}
	c.held[index].Store(geometry)
	return nil
}

// Matches reports whether data is the chunk's bytes.
func (c *Chunk) Matches(data []byte) bool { return len(data) == c.Size && digest.Sum(data) == c.Hash }

func (c *Chunk) decode(data []byte, bounds geom.Box) (*Level, error) {
	if !c.Matches(data) {
		return nil, errors.New("the bytes do not have the hash that the manifest names")
	}
	geometry, err := decodePlain(data)
	if err != nil {
		return nil, err
	}
	if b := geometry.Bounds(); c.Box.Union(b) != c.Box || bounds.Union(b) != bounds {
		return nil, errors.New("it reaches outside the box that the manifest gives it")
	}
	return geometry, nil
}
