package levels

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

func TestChunksAreServedCompressedInBoundedMemoryWhileTheirLevelIsInUse(t *testing.T) {
	l := testlevels.County()
	c := NewCache(l.Size())
	c.gzipped.limit = 100 << 10
	get := func(serve http.HandlerFunc, hash level.Hash) (body []byte, header http.Header) {
		r, w := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil), httptest.NewRecorder()
		r.SetPathValue("hash", hash.String())
		r.Header.Set("Accept-Encoding", "gzip")
		serve(w, r)
		if unzip, err := gzip.NewReader(w.Body); err == nil {
			body, _ = io.ReadAll(unzip)
		}
		return body, w.Header()
	}
	release, err := c.Acquire(&room.Config{Level: l})
	if err != nil {
		t.Fatal(err)
	}
	if body, _ := get(c.ServeHTTP, l.Hash()); !bytes.Equal(body, l.Manifest()) {
		t.Errorf("the level is served as %d bytes, want its manifest", len(body))
	}
	for _, chunk := range append(l.Chunks()[:40:40], l.Chunks()[:40]...) {
		body, header := get(c.ServeChunk, chunk.Hash)
		kept := 0
		for _, generation := range []map[string][]byte{c.gzipped.newer, c.gzipped.older} {
			for _, data := range generation {
				kept += cap(data)
			}
		}
		if !chunk.Matches(body) || !strings.Contains(header.Get("Cache-Control"), "immutable") || kept == 0 || kept > c.gzipped.limit {
			t.Fatalf("chunk %d is served as %d bytes with %v, and %d are kept", chunk.Index, len(body), header, kept)
		}
	}
	release()
	if body, _ := get(c.ServeChunk, l.Chunks()[0].Hash); body != nil || len(c.chunks) > 0 {
		t.Errorf("%d chunks outlast their level", len(c.chunks))
	}
}

func TestALevelThatIsTooLargeWithItsChunksOrLacksThemIsRefused(t *testing.T) {
	l := testlevels.County()
	for want, l := range map[string]*level.Level{"the limit is": l, "without its chunks": level.NewPartial(l).Level()} {
		if _, err := NewCache(l.Size() - 1).Acquire(&room.Config{Level: l}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
