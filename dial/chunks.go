package dial

import (
	"context"
	"net/http"
	"time"

	"github.com/gaitnet/gait/level"
)

// chunkPatience limits one download of a chunk. The client asks again sooner if it is slow.
const chunkPatience = time.Minute

// chunkFetcher downloads the chunks that a client asks for, unless they are on disk.
type chunkFetcher struct {
	cache   *chunkCache
	ctx     context.Context
	cancel  context.CancelFunc
	fetched chan fetchedChunk
}

// fetchedChunk has no data if the download failed.
type fetchedChunk struct {
	hash level.Hash
	data []byte
}

func newChunkFetcher(cache *chunkCache) chunkFetcher {
	ctx, cancel := context.WithCancel(context.Background())
	return chunkFetcher{cache: cache, ctx: ctx, cancel: cancel, fetched: make(chan fetchedChunk)}
}

// loadChunks hands the client the chunks that have come, and starts on those that it wants next.
func (c *Conn) loadChunks() {
	f := &c.chunks
	for more := true; more; {
		select {
		case got := <-f.fetched:
			if got.data == nil {
				c.client.ChunkFailed(got.hash)
			} else {
				_ = c.client.SetChunk(got.hash, got.data) // The client counts that as a failure.
			}
		default:
			more = false
		}
	}
	for chunk, ok := c.client.NextChunk(); ok; chunk, ok = c.client.NextChunk() {
		c.links.Go(func() {
			select {
			case f.fetched <- fetchedChunk{chunk.Hash, f.fetch(c.route, chunk)}:
			case <-f.ctx.Done():
			}
		})
	}
}

func (f *chunkFetcher) fetch(r *route, chunk level.Chunk) []byte {
	if data := f.cache.read(chunk); data != nil {
		return data
	}
	ctx, cancel := context.WithTimeout(f.ctx, chunkPatience)
	defer cancel()
	data, err := fetch(ctx, call{method: http.MethodGet, url: r.besideLevel("chunks/" + chunk.Hash.String())}, int64(chunk.Size))
	if err != nil || !chunk.Matches(data) {
		return nil
	}
	f.cache.write(chunk, data)
	return data
}
