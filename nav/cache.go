package nav

import (
	"cmp"
	"container/list"
	"sync"
)

// cacheBytes bounds the tiles that one mesh keeps in memory, for all its maps and sizes together.
const cacheBytes = 64 << 20

// cache keeps the parts that were used last. A part's key names all that it was
// made from, so none is ever out of date, and maps with the same changes share theirs.
type cache struct {
	mu      sync.Mutex
	entries map[cacheKey]*list.Element
	// recent has the entries, the last used first.
	recent list.List
	// bytes is their size. limit replaces cacheBytes in tests.
	bytes, limit int
}

// capacity returns the most bytes that it keeps.
func (c *cache) capacity() int { return cmp.Or(c.limit, cacheBytes) }

type cacheKey struct {
	partKey
	changes uint64
}

type cached struct {
	key  cacheKey
	made chan struct{}
	part *part // nil until made is closed
}

// peek returns a part if it is ready.
func (c *cache) peek(key cacheKey) *part {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[key]
	if e == nil {
		return nil
	}
	c.recent.MoveToFront(e)
	return e.Value.(*cached).part
}

// get returns a part, and makes it unless another goroutine has or is doing so.
func (c *cache) get(key cacheKey, makePart func() *part) *part {
	e, fresh := c.reserve(key)
	if fresh {
		c.fill(e, makePart())
	}
	entry := e.Value.(*cached)
	<-entry.made
	return entry.part
}

// put keeps a part that is already made, unless another goroutine is making the same.
func (c *cache) put(key cacheKey, p *part) {
	if e, fresh := c.reserve(key); fresh {
		c.fill(e, p)
	}
}

func (c *cache) reserve(key cacheKey) (e *list.Element, fresh bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[cacheKey]*list.Element{}
	}
	if e = c.entries[key]; e != nil {
		return e, false
	}
	c.entries[key] = c.recent.PushFront(&cached{key: key, made: make(chan struct{})})
	return c.entries[key], true
}

func (c *cache) fill(e *list.Element, p *part) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := e.Value.(*cached)
	entry.part = p
	close(entry.made)
	if c.entries[entry.key] == e {
		c.bytes += p.bytes()
	}
	for c.bytes > c.capacity() {
		oldest := c.recent.Remove(c.recent.Back()).(*cached)
		delete(c.entries, oldest.key)
		if oldest.part != nil {
			c.bytes -= oldest.part.bytes()
		}
	}
}
