package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/room"
)

func TestARoomGetsANavmeshWhenTheGameOrTheFlagsAsk(t *testing.T) {
	t.Setenv("GAIT_CACHE", t.TempDir())
	yard, err := level.Bake(level.Source{Triangles: level.Cuboid(geom.Box{Max: geom.Vec3{X: 9, Y: 1, Z: 9}})})
	if err != nil {
		t.Fatal(err)
	}
	readyMade := filepath.Join(t.TempDir(), "mesh.obj")
	if err := os.WriteFile(readyMade, []byte("v 0 1 0\nv 0 1 5\nv 5 1 0\nf 1 2 3\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	clicks := App{Room: room.Config{Paths: room.PathRules{AllowMoveTo: true}}}
	for _, c := range []struct {
		name   string
		app    App
		level  *level.Level
		choice roomMesh
		mesh   bool
		prints string
	}{
		{name: "unasked", level: yard},
		{name: "for clicks", app: clicks, level: yard, mesh: true, prints: "baking"},
		{name: "for NPCs, from the cache", app: App{Navmesh: true}, level: yard, mesh: true},
		{name: "declined", app: clicks, level: yard, choice: roomMesh{none: true}},
		{name: "imported", level: yard, choice: roomMesh{meshFlags: meshFlags{readyMade: readyMade}}, mesh: true},
		{name: "baking fails", app: App{Navmesh: true, Room: room.Config{Move: &move.Params{}}}, level: yard, prints: "warning"},
	} {
		var printed strings.Builder
		var cmd cobra.Command
		cmd.SetErr(&printed)
		cmd.SetContext(t.Context())
		c.choice.level = &levelFlags{cmd: &cmd}
		mesh, err := c.choice.choose(c.app, c.level, "")
		if err != nil || (mesh != nil) != c.mesh || !strings.HasPrefix(printed.String(), c.prints) || c.prints == "" && printed.Len() > 0 {
			t.Errorf("%s: got a mesh: %t, error %v, and %q", c.name, mesh != nil, err, printed.String())
		}
	}
}

func TestANavmeshThatCannotBeImportedIsBadUsage(t *testing.T) {
	for line, want := range map[string]string{
		"serve --addr 127.0.0.1:0 --navmesh absent.obj": "absent.obj",
		"serve --navmesh a.obj --no-navmesh":            "cannot go with",
		"play --addr 127.0.0.1:0 --navmesh-nodes floor": "needs a file",
	} {
		if r := runCommandLine(t, strings.Fields(line)...); r.status != 2 || !strings.Contains(r.stderr, want) {
			t.Errorf("gait %s: %+v, want status 2 and %q", line, r, want)
		}
	}
}
