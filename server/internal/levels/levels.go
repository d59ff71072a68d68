// Package levels serves the baked levels of a server's open rooms.
package levels

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/gaitnet/gait/internal/net/gz"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

// Cache holds one copy of each level that is in use, however many rooms are on it.
type Cache struct {
	maxBytes int

	mu     sync.Mutex
	byHash map[string]*entry
	chunks map[string]*chunk

	gzipped compressed
}

type entry struct {
	level *level.Level
	// These are of its manifest, which for a small level is all of it.
	plain, gzipped func() []byte
	users          int
}

// NewCache returns one that refuses a level of over maxBytes.
func NewCache(maxBytes int) *Cache {
	return &Cache{maxBytes: maxBytes, byHash: map[string]*entry{}, chunks: map[string]*chunk{}, gzipped: compressed{limit: keptBytes}}
}

// Of returns every level that a room may be on, by name. The one that it starts on has the empty name.
func Of(c *room.Config) map[string]*level.Level {
	all := map[string]*level.Level{"": c.Level}
	for name, venue := range c.Levels {
		all[name] = venue.Level
	}
	maps.DeleteFunc(all, func(_ string, l *level.Level) bool { return l == nil }) // A template may be incomplete.
	return all
}

// Acquire serves all of a room's levels until release is called. If it fails, it serves none.
func (c *Cache) Acquire(config *room.Config) (release func(), err error) {
	all := Of(config)
	var hashes []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if err := c.check(all[name]); err != nil {
			c.remove(hashes)
			if name != "" {
				err = fmt.Errorf("Levels[%q]: %w", name, err)
			}
			return nil, err
		}
		hashes = append(hashes, c.add(all[name]))
	}
	return func() { c.remove(hashes) }, nil
}

func (c *Cache) check(l *level.Level) error {
	if !l.Whole() {
		return errors.New("the level is a manifest without its chunks")
	} else if l.Size() > c.maxBytes {
		return fmt.Errorf("the level is %d bytes, and the limit is %d", l.Size(), c.maxBytes)
	}
	return nil
}

func (c *Cache) add(l *level.Level) (hash string) {
	hash = l.Hash().String()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byHash[hash] == nil {
		plain := sync.OnceValue(l.Manifest)
		c.byHash[hash] = &entry{level: l, plain: plain, gzipped: sync.OnceValue(func() []byte { return gz.Compress(plain()) })}
		c.addChunks(l)
	}
	c.byHash[hash].users++
	return hash
}

func (c *Cache) remove(hashes []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, hash := range hashes {
		c.byHash[hash].users--
		if c.byHash[hash].users == 0 {
			c.removeChunks(c.byHash[hash].level)
			delete(c.byHash, hash)
		}
	}
}

// ServeHTTP serves the level with the path's {hash}, or its manifest if it has chunks.
func (c *Cache) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	l := c.byHash[r.PathValue("hash")]
	c.mu.Unlock()
	if l == nil {
		http.NotFound(w, r)
		return
	}
	serve(w, r, l.plain, l.gzipped)
}

// serve serves what is named by its hash. That never changes, so caches may keep it for ever.
func serve(w http.ResponseWriter, r *http.Request, plain, gzipped func() []byte) {
	header, body := w.Header(), plain
	header.Set("Content-Type", "application/octet-stream")
	header.Set("Cache-Control", "public, max-age=31536000, immutable")
	header.Add("Vary", "Accept-Encoding")
	if gz.Accepted(r.Header.Get("Accept-Encoding")) {
		header.Set("Content-Encoding", "gzip")
		body = gzipped
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body()))
}
