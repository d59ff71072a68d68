package cli

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// writeIsland writes a slope of 33 by 33 samples, a hut and a terrain file that joins them, and returns a path in their folder.
func writeIsland(t *testing.T) func(name string) string {
	t.Helper()
	var raw []byte
	for i := range 33 * 33 {
		raw = binary.LittleEndian.AppendUint16(raw, uint16(i%33*100))
	}
	dir := t.TempDir()
	for name, text := range map[string]string{
		"island.r16":  string(raw),
		"hut.obj":     "o Hut\nv 0 9 0\nv 0 9 1\nv 1 9 0\nf 1 2 3\n",
		"island.toml": "heightmap = 'island.r16'\nheight = 65.535\ncell = 2\norigin = [-32, -1, -32]\nmeshes = 'hut.obj'\n",
		"gait.toml": "[room]\nterrain = 'island.r16'\nterrain_height = 65.535\nterrain_origin = [-32, -1, -32]\n" +
			"[rooms.hut]\nlevel = 'island.toml'\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return func(name string) string { return filepath.Join(dir, name) }
}

func TestLevelCheckReadsATerrainFromItsFileOrFromFlags(t *testing.T) {
	in := writeIsland(t)
	var byFile, byFlags struct {
		checkedLevel
		Terrain struct{ Columns, Cell float64 }
	}
	runCommandLine(t, "level", "check", in("island.toml"), "--json").decode(t, &byFile)
	runCommandLine(t, "level", "check", in("hut.obj"), "--json",
		"--terrain", in("island.r16"), "--terrain-height=65.535", "--terrain-cell=2", "--terrain-origin=-32,-1,-32").decode(t, &byFlags)
	if !byFile.OK || byFile.Hash != byFlags.Hash || byFile.Terrain.Columns != 33 || byFile.Terrain.Cell != 2 || byFile.Max != [3]float64{32, 9, 32} {
		t.Errorf("the file gives %+v, and flags %+v", byFile, byFlags)
	}
	for _, s := range byFile.Spawns {
		if ground := (s.Pos[0]+32)/20 - 1; s.Pos[1] < ground || s.Pos[1] > ground+0.1 {
			t.Errorf("a spawn is at %v, where the ground is at %v", s.Pos, ground)
		}
	}
	if len(byFile.Spawns) < 10 {
		t.Errorf("%d spawns were found", len(byFile.Spawns))
	}
	if r := runCommandLine(t, "level", "check", in("island.r16")); r.status != 2 || !strings.Contains(r.stderr, "--terrain-height") {
		t.Errorf("with no height: %+v", r)
	}
}

func TestSettingsNameATerrain(t *testing.T) {
	in := writeIsland(t)
	r := runCommandLine(t, "serve", "--check", "--config", in("gait.toml"), "--terrain-origin", "1,2.5,3")
	if r.status != 0 || !strings.Contains(r.stdout, "terrain_origin = [1, 2.5, 3]") {
		t.Errorf("%+v", r)
	}
	if r := runCommandLine(t, "serve", "--check", "--config", in("gait.toml"), "--terrain-columns", "5"); !strings.Contains(r.stderr, "not whole rows") {
		t.Errorf("the heightmap was not read: %+v", r)
	}
}
