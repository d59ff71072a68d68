package dial_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/dial"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

func TestChunksAreFetchedUntilTheyAreRightAndThenComeFromTheDisk(t *testing.T) {
	county := testlevels.County()
	a := newArena(t, room.Config{Levels: map[string]room.Venue{"county": {Level: county}}})
	var mu sync.Mutex
	asked := map[string]int{}
	// Each chunk is refused, and then is wrong, before it is right.
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		if strings.Contains(r.URL.Path, "/chunks/") {
			asked[r.URL.Path]++
		}
		times := asked[r.URL.Path]
		mu.Unlock()
		switch times {
		case 1:
			w.WriteHeader(http.StatusBadGateway)
		case 2:
			_, _ = w.Write(level.Flat().Bytes())
		default:
			a.server.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(func() { _ = site.Config.Close() })
	cache := t.TempDir()
	join := func() *client.Client {
		conn, err := dial.Join(t.Context(), site.URL, client.Config{Game: a.game, ViewDistance: 64}, dial.Options{Cache: cache})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(conn.Close)
		a.conns = append(a.conns, conn)
		return conn.Client()
	}
	hasGround := func(c *client.Client) {
		a.until("it has the ground", func() bool { return c.Joined() && c.Level().Hash() == county.Hash() && !c.Waiting() })
	}
	requests := func() (n int) {
		mu.Lock()
		defer mu.Unlock()
		for _, times := range asked {
			n += times
		}
		return n
	}

	first := join()
	if err := a.server.Do(t.Context(), "main", func(r *gait.Room) { _ = r.ChangeLevel("county") }); err != nil {
		t.Fatal(err)
	}
	hasGround(first)
	a.until("it has all that it wants", func() bool {
		return first.Level().Holds(geom.Box{Max: geom.Vec3{Y: 200}}.Grow(geom.Vec3{X: 45, Z: 45}))
	})
	files, _ := filepath.Glob(filepath.Join(cache, "*"))
	if s := first.Stats(); first.Level().Whole() || len(files) < 4 || len(files) > 9 || s.ChunkFailures < 2*len(files) {
		t.Fatalf("it has cached %d chunks, after %d failures", len(files), s.ChunkFailures)
	}

	before := requests()
	hasGround(join())
	if now := requests(); now != before {
		t.Errorf("a second client made %d requests", now-before)
	}

	for _, file := range files {
		if err := os.WriteFile(file, make([]byte, 1<<20), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	third := join()
	hasGround(third)
	if requests() == before || third.Stats().ChunkFailures > 0 {
		t.Errorf("with a damaged cache, a client made %d requests and had %d failures", requests()-before, third.Stats().ChunkFailures)
	}
}
