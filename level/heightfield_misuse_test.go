package level_test

import (
	"strings"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

func TestAMisshapenHeightfieldGivesAnErrorThatSaysHow(t *testing.T) {
	t.Parallel()
	box := geom.Box{Max: geom.Vec3{X: 9, Z: 9}}
	if _, err := level.NewHeightfield(box, 1, func(_, _ float64) float64 { return 0 }); err == nil || !strings.Contains(err.Error(), "no height") {
		t.Errorf("a flat box gives %v", err)
	}
	for want, h := range map[string]*level.Heightfield{
		"3 by 0 samples": {Cell: 1, Step: 1, Columns: 3},
		"Holes has 1":    {Cell: 1, Step: 1, Columns: 3, Rows: 3, Samples: make([]uint16, 9), Holes: make([]bool, 1)},
	} {
		h.Cut(box)
		if _, err := level.Bake(level.Source{Terrain: h}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
