//go:build cgo

package capi

import (
	"math"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/server"
)

func playOn(t *testing.T, l *level.Level) *caller {
	var config server.Config
	config.Room.Game, config.Room.Level = gait.NewGame("test", "1"), l
	c := start(t, config.Room.Game, cOptions{server: text(serve(t, config)), cache: text(t.TempDir()), view_distance: 64})
	c.await(statePlaying)
	return c
}

// wantGround checks a chunk's first tile against the level, and returns how many holes that has.
func (c *caller) wantGround(l *level.Level, chunk i32) (holes int) {
	var tiles [4]cTile
	var heights [65 * 65]double
	var isHole [64 * 64]cBool
	c.must(gaitgo_terrain(c.handle, chunk, &tiles[0], 4, sizeOf(&tiles[0])))
	tile, n := tiles[0], c.must(gaitgo_heights(c.handle, chunk, 0, &heights[0], i32(len(heights))))
	want, _ := l.TerrainHeight(float64(tile.origin.x+7*tile.cell), float64(tile.origin.z+9*tile.cell))
	if got := float64(tile.origin.y + heights[9*tile.columns+7]); n != tile.columns*tile.rows || math.Abs(got-want) > 1e-9 {
		c.t.Errorf("the tile %+v has %d heights; one is %g, want %g", tile, n, got, want)
	}
	for _, hole := range isHole[:c.must(gaitgo_holes(c.handle, chunk, 0, &isHole[0], i32(len(isHole))))] {
		holes += toInt(bool(hole))
	}
	return holes
}

func TestALargeLevelComesInChunksAroundThePlayerAndAViewpoint(t *testing.T) {
	county := testlevels.County()
	c := playOn(t, county)
	var chunks [64]i32
	count := func() i32 { return c.must(gaitgo_chunks(c.handle, &chunks[0], i32(len(chunks)))) }
	c.until("it has the ground", func() bool { return c.status.waiting == 0 })
	if n := count(); n != 4 || gaitgo_triangles(c.handle, noPlatform, nil, 0) != 0 || gaitgo_terrain(c.handle, noChunk, nil, 0, 0) != 0 {
		t.Fatalf("it has %d chunks, or has geometry outside them", n)
	}
	c.must(gaitgo_set_viewpoint(c.handle, &cVec3{x: 512, z: 512}))
	c.until("it has those around the viewpoint", func() bool { return count() >= 8 })
	for _, chunk := range chunks[:count()] {
		c.wantGround(county, chunk)
		if got, want := c.must(gaitgo_chunk_triangles(c.handle, chunk, nil, 0)), len(county.Chunk(int(chunk)).Triangles()); int(got) != want {
			t.Errorf("chunk %d has %d triangles, want %d", chunk, got, want)
		}
	}
	c.must(gaitgo_set_viewpoint(c.handle, nil))
	wantError(t, gaitgo_chunk_triangles(c.handle, 0, nil, 0), errArgument, "chunk 0 is not among")
	wantError(t, gaitgo_heights(c.handle, chunks[0], 4, nil, 0), errArgument, "there is no tile 4")
	wantError(t, gaitgo_set_viewpoint(c.handle, &cVec3{x: double(math.NaN())}), errArgument, "not finite")
}

func TestASmallLevelHasItsTerrainWithNoChunk(t *testing.T) {
	h, err := level.NewHeightfield(geom.Box{Max: geom.Vec3{X: 64, Y: 120, Z: 64}}, 1, testlevels.Ground)
	if err != nil {
		t.Fatal(err)
	}
	h.Cut(geom.Box{Min: geom.Vec3{X: 20.2, Z: 20.2}, Max: geom.Vec3{X: 21.8, Y: 120, Z: 21.8}})
	l, err := level.Bake(level.Source{Terrain: h})
	if err != nil {
		t.Fatal(err)
	}
	c := playOn(t, l)
	if holes := c.wantGround(l, noChunk); holes != 4 || gaitgo_chunks(c.handle, nil, 0) != 0 {
		t.Errorf("it has %d holes, want 4 and no chunks", holes)
	}
}
