package load_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load"
	"github.com/gaitnet/gait/move"
)

func TestRealLevelsHaveTheirKnownTrianglesAndBounds(t *testing.T) {
	for _, c := range []struct {
		file               string
		triangles, skipped int
		min, max           geom.Vec3
	}{
		{"recast/dungeon.obj", 10133, 0, at(-25.02, 0, -90.04), at(49.31, 40.18, 8.89)},
		{"recast/nav_test.obj", 1612, 0, at(-28.89, -4.87, -46.30), at(62.49, 17.01, 31.05)},
		{"playground/playground.glb", 1140, 0, at(-40.13, -28.84, -96.87), at(53.54, 17.69, 196.73)},
		{"dive/level.glb", 2245, 0, at(-60.01, -7.31, -36.19), at(47.38, 8.33, 52.50)},
		{"town/town_model.gltf", 30477, 0, at(-1024, -4.64, -1024), at(1024, 17.76, 1024)},
		{"tower/tower.glb", 11316, 1, at(-3, 0, -3), at(3, 16.44, 3)},
	} {
		t.Run(c.file, func(t *testing.T) {
			r, err := load.LevelFile(testlevels.Path(t, c.file), load.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if r.Triangles != c.triangles || len(r.Skipped) != c.skipped {
				t.Errorf("%d triangles, and skipped %v; want %d, and %d nodes", r.Triangles, r.Skipped, c.triangles, c.skipped)
			}
			for _, off := range []geom.Vec3{r.Bounds.Min.Sub(c.min), r.Bounds.Max.Sub(c.max)} {
				if max(math.Abs(off.X), math.Abs(off.Y), math.Abs(off.Z)) > 0.005 {
					t.Errorf("bounds are %v, want %v to %v", r.Bounds, c.min, c.max)
				}
			}
			wantWarnings(t, r)
		})
	}
}

func TestRealNavmeshFileIsALevel(t *testing.T) {
	if l := testlevels.Load(t, "dive/navmesh.glb"); len(l.Triangles()) == 0 {
		t.Error("nothing is solid")
	}
}

func TestRealLevelsBakeWithSomewhereToStand(t *testing.T) {
	testlevels.Each(t, func(t *testing.T, l *level.Level) {
		c, err := motor.NewController(l, move.DefaultParams(), 60)
		if err != nil {
			t.Fatal(err)
		}
		if spawns, _ := c.Spawns(); len(spawns) == 0 {
			t.Error("no spawn was found")
		}
	})
}
