package nav_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// atEachSpeed runs f at 20 Hz for fast and ordinary characters, with and without inertia.
func atEachSpeed(t *testing.T, f func(t *testing.T, w world, c *walker)) {
	w := newWorld(t, courtyard(t), move.DefaultParams())
	for _, speed := range []float64{6, 20} {
		for _, acceleration := range []float64{0, 10, 40} {
			t.Run(fmt.Sprint(speed, " mps ", acceleration, " mps2"), func(t *testing.T) {
				w.params.RunSpeed, w.params.Acceleration = speed, acceleration
				f(t, w, w.walker(t, 20))
			})
		}
	}
}

func TestAFastCharacterArrivesWithoutTurningBack(t *testing.T) {
	t.Parallel()
	points := []geom.Vec3{{}, at(30.3, 0, 0), at(31, 0, 0.4), at(31.2, 0, 9), at(55, 0, 20.7)}
	atEachSpeed(t, func(t *testing.T, w world, _ *walker) {
		w.level = level.Flat()
		c := w.walker(t, 20)
		c.place(points[0])
		var last geom.Vec3
		var outcome motor.Outcome
		fastest := 0.0
		for range 400 {
			before := c.state.Pos
			outcome = c.step(points)
			went := c.state.Pos.Sub(before)
			if went.Dot(last) < 0 || went.X+went.Z < 0 {
				t.Fatalf("turned back at %v", before)
			}
			last, fastest = went, max(fastest, went.Len()*20)
		}
		if outcome != motor.Arrived || c.state.Pos.Sub(points[4]).Len() > 0.05 || fastest < 0.8*c.speed {
			t.Errorf("outcome %d at %v, after %.1f m/s", outcome, c.state.Pos, fastest)
		}
	})
}

func TestClickingEveryTickCostsLittle(t *testing.T) {
	t.Parallel()
	atEachSpeed(t, func(t *testing.T, w world, c *walker) {
		ticks := func(goal geom.Vec3, again bool) (count int) {
			c.place(corner)
			path := w.find(corner, goal)
			for ; c.step(path.Points) == motor.Following && count < 1000; count++ {
				if again {
					path, c.progress = w.find(c.state.Pos, goal), motor.Progress{}
				}
			}
			if c.state.Pos.Sub(goal).Len() > 0.05 {
				t.Errorf("ended at %v, not %v", c.state.Pos, goal)
			}
			return count
		}
		for _, goal := range []geom.Vec3{gallery, at(8, 0, -6), at(-5, 0, -7)} {
			if once, always := ticks(goal, false), ticks(goal, true); float64(always) > 1.05*float64(once) {
				t.Errorf("to %v takes %d ticks, against %d with one click", goal, always, once)
			}
		}
	})
}

func TestTheArrivalRadiusEndsAWalkEarlyButCutsNoCorner(t *testing.T) {
	t.Parallel()
	w := newWorld(t, courtyard(t), move.DefaultParams())
	c, path := w.walker(t, 60), w.find(corner, gallery)
	c.follower.Arrival = 2
	c.place(corner)
	for range 600 {
		c.step(path.Points)
	}
	if left := c.state.Pos.Sub(gallery).Len(); left < 1 || left > 2 {
		t.Errorf("ended at %v", c.state.Pos)
	}
}

func TestHasteDoesNotOvershoot(t *testing.T) {
	t.Parallel()
	c := world{level: level.Flat(), params: move.DefaultParams()}.walker(t, 20)
	c.place(geom.Vec3{})
	c.state.Haste = 3
	for range 60 {
		c.step([]geom.Vec3{{}, at(20, 0, 0)})
		if c.state.Pos.X > 20.03 {
			t.Fatalf("went on to %v", c.state.Pos)
		}
	}
	if c.state.Pos.X < 19.97 {
		t.Errorf("ended at %v", c.state.Pos)
	}
}

func TestAPathThatCannotBeWalkedEndsStuck(t *testing.T) {
	t.Parallel()
	c := world{level: courtyard(t), params: move.DefaultParams()}.walker(t, 20)
	for name, points := range map[string][]geom.Vec3{
		"through a wall":   {corner, at(0, 0, -6)},
		"to another floor": {at(4, 0, 0), gallery},
		"to no place":      {corner, at(math.NaN(), 0, 0)},
	} {
		c.place(points[0])
		outcome := motor.Following
		for i := 0; i < 80 && outcome == motor.Following; i++ {
			outcome = c.step(points)
		}
		if outcome != motor.Stuck {
			t.Errorf("%s: outcome %d at %v", name, outcome, c.state.Pos)
		}
	}
}

func TestASetbackIsNotBeingStuck(t *testing.T) {
	t.Parallel()
	open, walled := level.Flat(), newLevel(t, floor(0, -99, -9, 99, 9), wall(20, -9, 20, 9))
	for name, setback := range map[string]func(*move.State){
		"a knockback": func(s *move.State) { motor.Impulse(s, geom.Vec2{X: -1}, 20, 10) },
		"a launch":    func(s *move.State) { motor.Launch(s, at(-10, 12, 0)) },
		"a skid":      func(s *move.State) { motor.Launch(s, at(-40, 1, 0)) },
		"a stun":      func(s *move.State) { s.Haste = -1 },
	} {
		for l, want := range map[*level.Level]motor.Outcome{open: motor.Arrived, walled: motor.Stuck} {
			c := world{level: l, params: move.DefaultParams()}.walker(t, 20)
			c.place(geom.Vec3{})
			outcome := motor.Following
			for tick := 0; tick < 600 && outcome == motor.Following; tick++ {
				switch tick {
				case 20:
					setback(&c.state)
				case 100:
					c.state.Haste = 0
				}
				outcome = c.step([]geom.Vec3{{}, at(30, 0, 0)})
			}
			if outcome != want || c.state.Pos.X < 19 {
				t.Errorf("%s: outcome %d at %v, want %d", name, outcome, c.state.Pos, want)
			}
		}
	}
}
