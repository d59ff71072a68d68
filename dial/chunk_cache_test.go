package dial

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait/level"
)

func TestTheCacheDropsWhatWasUsedLongestAgoAndNothingElse(t *testing.T) {
	t.Parallel()
	cache := &chunkCache{dir: t.TempDir(), limit: 1000}
	others := filepath.Join(cache.dir, "notes.txt")
	if err := os.WriteFile(others, make([]byte, 5000), 0o600); err != nil {
		t.Fatal(err)
	}
	var chunks []level.Chunk
	for i := range 30 {
		data := slices.Repeat([]byte{byte(i)}, 100)
		chunks = append(chunks, level.Chunk{Hash: sha256.Sum256(data), Size: len(data)})
		cache.write(chunks[i], data)
		_ = os.Chtimes(cache.path(chunks[i]), time.Time{}, time.Unix(int64(1e9+i), 0))
		cache.read(chunks[0])
	}
	files, _ := filepath.Glob(filepath.Join(cache.dir, "*"+chunkSuffix))
	if _, err := os.Stat(others); err != nil || len(files) > 10 || cache.read(chunks[0]) == nil || cache.read(chunks[29]) == nil || cache.read(chunks[1]) != nil {
		t.Errorf("it has kept %d chunks, and of the other file: %v", len(files), err)
	}
}
