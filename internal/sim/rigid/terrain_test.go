package rigid

import (
	"math"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

func TestBodiesRollAndRestOnTerrainAndDropThroughItsHoles(t *testing.T) {
	t.Parallel()
	height := func(x, _ float64) float64 { return x * x / 80 }
	// Tiles meet at the bottom of the bowl.
	h := must(level.NewHeightfield(geom.Box{Min: v(-32, 0, -32), Max: v(32, 13, 32)}, 0.5, height))
	h.Cut(geom.Box{Min: v(-2, 0, 20), Max: v(2, 0, 24)})
	s := newStage(60, must(level.Bake(level.Source{Terrain: h})))
	rolling, resting, lost := s.add(ball(0.15), v(-10, height(10, 0)+0.155, 0.1)), s.add(box(1, 1, 1), v(0, 2, 9)), s.add(ball(0.5), v(0, 2, 22))
	furthest := 0.0
	s.run(8, func() {
		if gap := rolling.Pos.Y - height(rolling.Pos.X, 0) - 0.15; math.Abs(gap) > 0.015 {
			t.Fatalf("the ball is %v m off the ground at %v", gap, rolling.Pos)
		}
		furthest = max(furthest, rolling.Pos.X)
	})
	near(t, "how far up the other side the ball got", furthest, 10, 0.3)
	near(t, "the box's height", resting.Pos.Y, 0.5, 0.01)
	if lost.Pos.Y > -10 {
		t.Errorf("the ball over the hole is at %v", lost.Pos)
	}
}
