package levels

import (
	"net/http"
	"sync"

	"github.com/gaitnet/gait/internal/net/gz"
	"github.com/gaitnet/gait/level"
)

// keptBytes bounds the compressed chunks that are kept. Any other is compressed again when it is asked for.
const keptBytes = 32 << 20

// ServeChunk serves the chunk with the path's {hash}, of any level in use.
func (c *Cache) ServeChunk(w http.ResponseWriter, r *http.Request) {
	hash := r.PathValue("hash")
	c.mu.Lock()
	chunk := c.chunks[hash]
	c.mu.Unlock()
	if chunk == nil {
		http.NotFound(w, r)
		return
	}
	plain := chunk.geometry.Bytes
	serve(w, r, plain, func() []byte { return c.gzipped.get(hash, plain) })
}

// chunk is one that some levels have. Two versions of a level share most of theirs.
type chunk struct {
	geometry *level.Level
	levels   int
}

func (c *Cache) addChunks(l *level.Level) {
	for i, described := range l.Chunks() {
		hash := described.Hash.String()
		if c.chunks[hash] == nil {
			c.chunks[hash] = &chunk{geometry: l.Chunk(i)}
		}
		c.chunks[hash].levels++
	}
}

func (c *Cache) removeChunks(l *level.Level) {
	for _, described := range l.Chunks() {
		hash := described.Hash.String()
		c.chunks[hash].levels--
		if c.chunks[hash].levels == 0 {
			delete(c.chunks, hash)
		}
	}
}

// compressed keeps recent chunks gzipped, up to a limit of bytes.
type compressed struct {
	limit int
	// compressing lets one request compress at a time, which bounds the memory and the processors that a crowd can take.
	compressing sync.Mutex

	mu sync.Mutex
	// When newer is half of the limit, it replaces older. A chunk that is asked for again moves back to newer.
	newer, older map[string][]byte
	size         int
}

func (c *compressed) get(hash string, plain func() []byte) []byte {
	if data := c.find(hash); data != nil {
		return data
	}
	c.compressing.Lock()
	defer c.compressing.Unlock()
	data := c.find(hash)
	if data == nil {
		data = gz.Compress(plain())
		c.mu.Lock()
		c.keep(hash, data)
		c.mu.Unlock()
	}
	return data
}

func (c *compressed) find(hash string) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	if data := c.older[hash]; data != nil && c.newer[hash] == nil {
		c.keep(hash, data)
		return data
	}
	return c.newer[hash]
}

func (c *compressed) keep(hash string, data []byte) {
	if cap(data) > c.limit/2 {
		return
	}
	if c.newer == nil || c.size+cap(data) > c.limit/2 {
		c.newer, c.older, c.size = map[string][]byte{}, c.newer, 0
	}
	c.newer[hash], c.size = data, c.size+cap(data)
}
