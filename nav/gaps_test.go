package nav_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/nav"
)

// eachFacing runs a test for shapes that are turned, and shifted on the lattice.
func eachFacing(t *testing.T, name string, test func(t *testing.T, frame geom.Placement)) {
	for i := range sweep.Size(3, 24) {
		frame := geom.Placement{Pos: at(0.013*float64(i), 0, 0), Yaw: geom.Radians(float64(i*30%360 + i/12*7))}
		t.Run(fmt.Sprint(name, " facing ", i), func(t *testing.T) {
			t.Parallel()
			test(t, frame)
		})
	}
}

func TestOpenStairsHaveAPathWhicheverWayTheyFace(t *testing.T) {
	t.Parallel()
	for _, slit := range []float64{0, 0.01, 0.04, 0.08} {
		eachFacing(t, fmt.Sprint(slit), func(t *testing.T, frame geom.Placement) {
			const steps, rise, going = 8, 0.18, 0.28
			parts := slices.Concat(floor(0, -2, -2, 5, 2), box(at(steps*going, steps*rise, -1), at(4.5, (steps+1)*rise, 1)))
			for i := range steps {
				x, y := float64(i)*going, float64(i+1)*rise
				parts = append(parts, box(at(x, y-0.04, -1), at(x+going-slit, y, 1))...)
			}
			w := build(t, placed(frame, 0, parts))
			foot, top := frame.World(at(-1, 0, 0)), frame.World(at(3.5, (steps+1)*rise, 0))
			w.mustWalk(t, foot, top)
			w.mustWalk(t, top, foot)
		})
	}
}

func TestPlanksHaveAPathUnlessTheCapsuleFallsBetween(t *testing.T) {
	t.Parallel()
	for _, gap := range []float64{0.25, 0.4, 0.9} {
		eachFacing(t, fmt.Sprint(gap), func(t *testing.T, frame geom.Placement) {
			w := build(t, placed(frame, 0, slices.Concat(floor(0, -2, -1, 0, 1), floor(0, gap, -1, gap+0.3, 1), floor(0, 2*gap+0.3, -1, 4, 1))))
			from, to := frame.World(at(-1, 0, 0)), frame.World(at(3, 0, 0))
			if gap < 0.8 {
				w.mustWalk(t, from, to)
			} else if status := w.find(from, to).Status; status != nav.Unreachable {
				t.Errorf("the way across is %v", status)
			}
		})
	}
}
