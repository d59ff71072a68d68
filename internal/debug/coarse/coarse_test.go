package coarse_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/debug/coarse"
	"github.com/gaitnet/gait/level"
)

func TestCoarseTerrainCoversTheGroundWithFewTriangles(t *testing.T) {
	h, err := level.NewHeightfield(geom.Box{Max: geom.Vec3{X: 100, Y: 10, Z: 100}}, 1, func(x, _ float64) float64 { return x / 10 })
	if err != nil {
		t.Fatal(err)
	}
	h.Cut(geom.Box{Min: geom.Vec3{X: 20, Z: 20}, Max: geom.Vec3{X: 30, Z: 30}})
	l, err := level.Bake(level.Source{Terrain: h})
	if err != nil {
		t.Fatal(err)
	}
	count, area := 0, 0.0
	for tri := range coarse.Terrain(l, geom.Vec2{X: -45, Y: -45}, geom.Vec2{X: 55, Y: 55}, 10) {
		count, area = count+1, area+tri.Area()*tri.Normal().Y
		if math.Abs(tri[2].Y-tri[2].X/10) > 0.001 {
			t.Fatalf("%v is off the ground", tri)
		}
	}
	if count != 2*35 || math.Abs(area-(55*55-100)) > 1e-6 {
		t.Errorf("%d triangles cover %v m²", count, area)
	}
}
