package motor_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

func TestPlaceOnFlatGroundIsExact(t *testing.T) {
	t.Parallel()
	c := controller(t, level.Flat(), 60)
	if got, want := c.Place(at(3, 0, -50_000), 1), (move.State{Pos: at(3, 0, -50_000), Yaw: 1, Grounded: true}); got != want {
		t.Errorf("got %+v", got)
	}
	if got, want := c.Place(at(0, 1, 0), 0), (move.State{Pos: at(0, 1, 0), Locomotion: move.Airborne}); got != want {
		t.Errorf("got %+v", got)
	}
}

func TestPlaceMovesOutOfGeometry(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		mesh     mesh
		pos      geom.Vec3
		crouched bool
	}{
		"sunk in the floor": {floor(0, 9), at(0, -0.5, 0), false},
		"on a slope":        {ramp(40), at(5, 5*math.Tan(geom.Radians(40)), 0), false},
		"in a wall":         {join(floor(0, 9), profile(0.1, 0, 0.1, 3)), at(0, 0, 0), false},
		"in a post":         {join(floor(0, 9), block(at(-0.1, 0, -0.1), at(0.1, 3, 0.1))), at(0, 0, 0), false},
		"on stairs":         {stairs(9, 0.3, 0.3), at(1, 1.2, 0), false},
		"in a tunnel":       {join(floor(0, 9), floor(1.4, 9)), at(0, 0, 0), true},
	} {
		l := c.mesh.bake(t)
		s := controller(t, l, 60).Place(c.pos, 0)
		if newReference(l).sunk(s) > 0.002 || s.Pos.Sub(c.pos).Len() > 1 || !s.Grounded || s.Crouched != c.crouched {
			t.Errorf("%s: %+v", name, s)
		}
	}
}

func TestBesideStopsAtWallsAndDrops(t *testing.T) {
	t.Parallel()
	c := controller(t, profile(-3, -9, -3, 0, 1, 0, 1, 0.3, 4, 0.3, 4, 3).bake(t), 60)
	for _, from := range []geom.Vec3{{}, {Y: 2}} {
		if got, ok := c.Beside(from, geom.Vec2{X: 2, Y: 1}); !ok || got.Sub(at(2, 0.3, 1)).Len() > 0.002 {
			t.Errorf("up the step from %v: %v, %v", from, got, ok)
		}
	}
	for _, x := range []float64{5, -4, math.NaN(), 1e300} {
		if got, ok := c.Beside(geom.Vec3{}, geom.Vec2{X: x}); ok {
			t.Errorf("%v m on: %v", x, got)
		}
	}
}
