package level_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
)

func TestAPathOverTerrainGoesRoundAHole(t *testing.T) {
	t.Parallel()
	height := func(x, z float64) float64 { return math.Sin(x/3) + z/10 }
	h, err := level.NewHeightfield(geom.Box{Min: at(-8, -3, -8), Max: at(8, 3, 8)}, 1, height)
	if err != nil {
		t.Fatal(err)
	}
	h.Cut(geom.Box{Min: at(-1, 0, -8), Max: at(1, 0, 4)})
	mesh, err := nav.Bake(t.Context(), bakeTerrain(t, h), move.DefaultParams(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var path nav.Path
	nav.NewFinder(mesh).Find(&path, nav.Request{From: at(-5, height(-5, 0), 0), To: at(5, height(5, 0), 0)})
	furthest := 0.0
	for _, p := range path.Points {
		furthest = max(furthest, p.Z)
	}
	if path.Status != nav.Complete || furthest < 4 || furthest > 5.5 {
		t.Errorf("the path is %v: %v", path.Status, path.Points)
	}
}
