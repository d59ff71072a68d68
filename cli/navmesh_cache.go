package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/gaitnet/gait/nav"
)

// meshCacheBytes bounds the navmeshes and tiles that are kept on disk.
const meshCacheBytes = 512 << 20

// meshCache is a folder of whole navmeshes and of tiles, each in a file named by its key. It is a nav.Store.
type meshCache struct {
	dir   string
	limit int64
	// failed is told of the first file that cannot be written.
	failed func(error)
	warned sync.Once

	mu sync.Mutex
	// room is how much may be written before the folder is pruned again.
	room int64
}

func (c *meshCache) Load(key nav.Key) []byte {
	path, now := filepath.Join(c.dir, key.String()), time.Now()
	data, _ := os.ReadFile(path)   // A file that is missing or damaged is baked again.
	_ = os.Chtimes(path, now, now) // Marks it as used; a read-only cache still serves.
	return data
}

func (c *meshCache) Save(key nav.Key, data []byte) {
	c.makeRoom(onDisk(int64(len(data))))
	if err := writeWhole(filepath.Join(c.dir, key.String()), data); err != nil {
		c.warned.Do(func() { c.failed(err) })
	}
}

// onDisk rounds a file's size up to whole blocks, as most tiles are far under one.
func onDisk(bytes int64) int64 { return (bytes/4096 + 1) * 4096 }

var meshFile = regexp.MustCompile(`^[0-9a-f]{64}$`)

// makeRoom removes the files that have gone longest unused. It leaves an eighth spare, so that it seldom lists the folder.
func (c *meshCache) makeRoom(bytes int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.room -= bytes
	if c.room >= 0 {
		return
	}
	var files []fs.FileInfo
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && meshFile.MatchString(entry.Name()) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	c.room = c.limit / 8
	for _, file := range files {
		bytes += onDisk(file.Size())
		if bytes > c.limit-c.room {
			_ = os.Remove(filepath.Join(c.dir, file.Name()))
		}
	}
}

// writeWhole renames a file into place, so that no reader sees half of it.
func writeWhole(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "partial-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
