package motor_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// moor is rough ground with steep banks and a hole, as terrain and as the same triangles.
func moor(t testing.TB) (terrain, asMesh *level.Level) {
	h, err := level.NewHeightfield(geom.Box{Min: at(-50, -10, -50), Max: at(50, 10, 50)}, 1, func(x, z float64) float64 {
		return 4*math.Sin(x/9)*math.Cos(z/7) + 0.3*math.Sin(1.7*x+z) + 2*math.Tanh(2*(x-15))
	})
	if err != nil {
		t.Fatal(err)
	}
	h.Cut(geom.Box{Min: at(-12, 0, -12), Max: at(-8, 0, -8)})
	if terrain, err = level.Bake(level.Source{Terrain: h}); err != nil {
		t.Fatal(err)
	}
	return terrain, mesh(terrain.AppendTriangles(nil, terrain.Bounds())).bake(t)
}

func TestBotsStayOnTerrain(t *testing.T) {
	t.Parallel()
	terrain, asMesh := moor(t)
	c, reference := controller(t, terrain, 60), newReference(asMesh)
	grounded := 0
	roam(c, spawnsOf(c), newBot(1, 60), sweep.Size(40, 600)*60, func(before, after move.State, _ move.Input) {
		if reference.sunk(after) > 0.002 || reference.crosses(before.Pos, after.Pos) {
			t.Fatalf("%+v goes into the ground, to %+v", before, after)
		}
		if after.Grounded {
			grounded++
		}
	})
	if grounded < 10*60 {
		t.Errorf("only %d steps were on the ground", grounded)
	}
}

func TestACharacterFallsOutThroughAHoleInTerrain(t *testing.T) {
	terrain, _ := moor(t)
	c := controller(t, terrain, 60)
	s := move.State{Pos: at(-10, 8, -10)}
	for tick := 0; !c.Fallen(s); tick++ {
		c.Step(&s, move.Input{})
		if tick > 600 {
			t.Fatalf("it is still at %v", s.Pos)
		}
	}
	if want := terrain.Bounds().Min.Y - move.DefaultParams().FallMargin; s.Pos.Y > want || s.Pos.Y < want-1 {
		t.Errorf("it fell out at %v, not %v", s.Pos.Y, want)
	}
}

func BenchmarkStepOnTerrain(b *testing.B) {
	terrain, asMesh := moor(b)
	b.Run("terrain", func(b *testing.B) { benchmarkRoam(b, terrain) })
	b.Run("mesh", func(b *testing.B) { benchmarkRoam(b, asMesh) })
}
