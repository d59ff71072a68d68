package dial

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gaitnet/gait/level"
)

// NoCache is the [Options.Cache] that keeps no chunks on disk.
const NoCache = "-"

const (
	cacheBytes = 1 << 30
	// chunkSuffix marks the files that are the cache's to delete.
	chunkSuffix = ".gaitchunk"
)

// chunkCache keeps chunks in a folder, named by their hashes. Any number of programs may share one. It only
// saves downloads, so its failures are ignored, and what it reads is checked. A nil one keeps nothing.
type chunkCache struct {
	dir   string
	limit int64

	mu sync.Mutex
	// untilTrim is how many more bytes may be written before the folder is measured again.
	untilTrim int64
}

func newChunkCache(dir string) *chunkCache {
	if user, err := os.UserCacheDir(); dir == "" && err == nil {
		dir = filepath.Join(user, "gait", "chunks")
	}
	if dir == "" || dir == NoCache {
		return nil
	}
	return &chunkCache{dir: dir, limit: cacheBytes}
}

func (c *chunkCache) path(chunk level.Chunk) string {
	return filepath.Join(c.dir, chunk.Hash.String()+chunkSuffix)
}

func (c *chunkCache) read(chunk level.Chunk) []byte {
	if c == nil {
		return nil
	}
	file, err := os.Open(c.path(chunk))
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	data := make([]byte, chunk.Size)
	if _, err := io.ReadFull(file, data); err != nil || !chunk.Matches(data) {
		return nil
	}
	_ = os.Chtimes(file.Name(), time.Time{}, time.Now()) // so that it is among the last to go
	return data
}

// write need not be atomic: a reader that finds half a file downloads the chunk.
func (c *chunkCache) write(chunk level.Chunk, data []byte) {
	if c == nil || os.MkdirAll(c.dir, 0o700) != nil || os.WriteFile(c.path(chunk), data, 0o600) != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.untilTrim -= int64(len(data))
	if c.untilTrim < 0 {
		c.untilTrim = c.limit / 16
		c.trim(c.limit - c.untilTrim)
	}
}

// trim deletes the chunks that were used longest ago, until the rest fit in some bytes.
func (c *chunkCache) trim(room int64) {
	entries, _ := os.ReadDir(c.dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), chunkSuffix) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return cmp.Compare(b.ModTime().UnixNano(), a.ModTime().UnixNano()) })
	for _, file := range files {
		room -= file.Size()
		if room < 0 {
			_ = os.Remove(filepath.Join(c.dir, file.Name()))
		}
	}
}
