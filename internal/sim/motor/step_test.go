package motor_test

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

func TestSpeedAndLocomotionFollowTheInput(t *testing.T) {
	t.Parallel()
	east := func(length float64) geom.Vec2 { return geom.Vec2{X: length} }
	atEachRate(t, func(t *testing.T, hz int) {
		for _, c := range []struct {
			in    move.Input
			speed float64
			want  string
		}{
			{move.Input{}, 0, "idle"},
			{move.Input{Buttons: move.Run}, 0, "idle"},
			{move.Input{Move: east(0.01), Buttons: move.Run}, 0, "idle"},
			{move.Input{Move: east(0.02)}, 0.06, "walk"},
			{move.Input{Move: east(1)}, 3, "walk"},
			{move.Input{Move: geom.Vec2{X: 1, Y: 1}}, 3, "walk"},
			{move.Input{Move: east(1e300), Buttons: move.Run}, 6, "run"},
			{move.Input{Move: east(1), Buttons: move.Run | move.Crouch}, 1.5, "crouch"},
			{move.Input{Move: east(math.NaN()), Yaw: math.Inf(1), Pitch: math.NaN()}, 0, "idle"},
		} {
			a := newActor(t, level.Flat(), hz, geom.Vec3{})
			a.hold(toward(90, move.Run), 1)
			a.hold(c.in, 1)
			from := a.Pos
			a.hold(c.in, 10)
			got := a.Pos.Sub(from).Len() / 10
			if !near(got, c.speed, 0.75*float64(hz)/4096) || a.Locomotion.String() != c.want || a.Yaw != 0 || a.Pitch != 0 {
				t.Errorf("%v: %v m/s, want %v and %s: %+v", c.in, got, c.speed, c.want, a.State)
			}
		}
	})
}

func TestAccelerationSetsHowSoonSpeedChanges(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ acceleration, airControl, height, want float64 }{
		{40, 0.3, 0, 4}, {0, 0.3, 0, 6}, {40, 0.3, 50, 1.2}, {0, 0.3, 50, 6}, {40, 0, 50, 0}, {0, 0, 50, 0},
	} {
		a := newActor(t, level.Flat(), 60, at(0, c.height, 0), func(p *move.Params) {
			p.Acceleration, p.AirControl = c.acceleration, c.airControl
		})
		a.hold(toward(0, move.Run), 0.1)
		if !near(a.Vel.X, c.want, 0.002) {
			t.Errorf("%+v: %v m/s after 0.1 s", c, a.Vel.X)
		}
		a.hold(move.Input{}, 0.12)
		if a.Vel.X != 0 {
			t.Errorf("%+v: %v m/s after braking", c, a.Vel.X)
		}
	}
}

func TestAJumpIsOneParabolaAPress(t *testing.T) {
	t.Parallel()
	atEachRate(t, func(t *testing.T, hz int) {
		a, jumps, apex := newActor(t, level.Flat(), hz, geom.Vec3{}), 0, 0.0
		watch := func(before move.State) {
			apex = max(apex, a.Pos.Y)
			if a.Vel.Y > max(before.Vel.Y, 0) {
				jumps++
			}
			if a.Grounded == (a.Locomotion == move.Airborne) {
				t.Fatalf("%+v", a.State)
			}
		}
		a.hold(move.Input{Buttons: move.Jump}, 0.3, watch)
		a.hold(move.Input{}, 0.3, watch)
		a.hold(move.Input{Buttons: move.Jump}, 4, watch) // pressed in the air, and held through the landing
		if jumps != 1 || !near(apex, 5*5/(2*9.81), 0.005) || a.Pos.Y != 0 {
			t.Errorf("%d jumps of %v m, ending at %v", jumps, apex, a.Pos)
		}
	})
}

func TestRunningJumpsKeepTheirPaceOverRamps(t *testing.T) {
	t.Parallel()
	const most = 9.05 // the ramp's own rise, and 65% of a jump
	l := ramp(44).bake(t)
	atEachRate(t, func(t *testing.T, hz int) {
		a := newActor(t, l, hz, at(-2, 0, 0), noInertia)
		for i := range 60 {
			a.hold(toward(0, move.Run|move.Jump*move.Buttons(i%2)), 0.1, func(before move.State) {
				if !near(a.speed(before), 6, 0.001*float64(hz)) || a.Vel.Y > most {
					t.Fatalf("from %+v\nto %+v", before, a.State)
				}
			})
		}
	})
}

func TestAFallStopsSpeedingUpAndEndsOutOfTheLevel(t *testing.T) {
	t.Parallel()
	a := newActor(t, floor(-5, 1).bake(t), 60, at(3, 0, 0))
	a.hold(move.Input{}, 10, func(move.State) {
		if a.c.Fallen(a.State) != (a.Pos.Y < -25) {
			t.Fatalf("Fallen is wrong at %v", a.Pos)
		}
	})
	if a.Vel.Y != -55 {
		t.Errorf("falls at %v m/s", a.Vel.Y)
	}
}

func TestACeilingEndsAJump(t *testing.T) {
	t.Parallel()
	l := join(floor(0, 50), floor(2.2, 50)).bake(t)
	atEachRate(t, func(t *testing.T, hz int) {
		a, apex := newActor(t, l, hz, geom.Vec3{}, noInertia), 0.0
		a.hold(toward(0, move.Jump), 0.5, func(move.State) { apex = max(apex, a.Pos.Y) })
		if !near(apex, 0.4, 0.002) || !a.Grounded || a.Vel.X != 3 {
			t.Errorf("rose %v m, then %+v", apex, a.State)
		}
	})
}

func TestACharacterStaysCrouchedUntilThereIsRoom(t *testing.T) {
	t.Parallel()
	l := join(floor(0, 50), block(at(1, 1.3, -9), at(3, 3, 9))).bake(t)
	atEachRate(t, func(t *testing.T, hz int) {
		a := newActor(t, l, hz, geom.Vec3{})
		a.hold(toward(0, 0), 1)
		if !near(a.Pos.X, 0.6, 0.002) {
			t.Fatalf("standing, reached %v", a.Pos)
		}
		a.hold(toward(0, move.Crouch), 1)
		a.hold(move.Input{}, 1)
		if !a.Crouched || a.Locomotion != move.Crouching {
			t.Fatalf("stood up in the tunnel: %+v", a.State)
		}
		a.hold(toward(0, 0), 2)
		if a.Crouched {
			t.Errorf("still crouched: %+v", a.State)
		}
	})
}

func TestBoundsStopACharacterLikeAWall(t *testing.T) {
	t.Parallel()
	atEachRate(t, func(t *testing.T, hz int) {
		bounds := geom.Box{Min: at(-5, -2, -50), Max: at(5.3, 0.5, 50)}
		a := newActor(t, floor(0, 20).bake(t), hz, geom.Vec3{}, func(p *move.Params) { p.Bounds = bounds })
		inside := func(move.State) {
			if !bounds.Contains(a.Pos) {
				t.Fatalf("outside: %+v", a.State)
			}
		}
		a.hold(toward(30, move.Run|move.Jump), 3, inside)
		if !near(a.Pos.X, 5.3, 0.001) || a.Vel.X != 0 || !near(a.Vel.Z, 3, 0.01) {
			t.Errorf("does not slide along the side: %+v", a.State)
		}
		a.hold(toward(30, move.Run), 20, inside)
		if a.Pos.Y != -2 || a.Pos.Z != 50 || a.Locomotion != move.Idle {
			t.Errorf("does not rest in the bottom corner: %+v", a.State)
		}
	})
}

func TestAnAxisOfBoundsLeftAtZeroIsOpen(t *testing.T) {
	t.Parallel()
	a := newActor(t, level.Flat(), 60, geom.Vec3{}, func(p *move.Params) { p.Bounds.Min.X, p.Bounds.Max.X = -1, 1 })
	a.hold(toward(45, move.Run|move.Jump), 0.6)
	if a.Pos.X != 1 || a.Pos.Y < 1 || a.Pos.Z < 0.5 {
		t.Errorf("%+v", a.State)
	}
}

func TestARestoredStateReplaysIdentically(t *testing.T) {
	t.Parallel()
	l := rubble(1).bake(t)
	var states []move.State
	var inputs []move.Input
	roam(controller(t, l, 60), []level.Spawn{{Pos: at(0, 4, 0)}}, newBot(1, 60), 3600, func(before, _ move.State, in move.Input) {
		states, inputs = append(states, before), append(inputs, in)
	})
	received, err := level.Decode(l.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	seen := map[move.Locomotion]bool{}
	for from := range len(states) - 30 {
		c, s := controller(t, received, 60), states[from]
		seen[s.Locomotion] = true
		for tick := from; tick < from+30; tick++ {
			c.Step(&s, inputs[tick])
			if s != states[tick+1] {
				t.Fatalf("restored at %d, tick %d is %+v, want %+v", from, tick, s, states[tick+1])
			}
		}
	}
	if len(seen) != 5 {
		t.Errorf("the run covered only %v", seen)
	}
}

func TestStatesLieOnTheGridAndStillOnesNeverChange(t *testing.T) {
	t.Parallel()
	for seed := range 4 {
		c, still := controller(t, rubble(seed).bake(t), 60), 0
		roam(c, []level.Spawn{{Pos: at(0, 4, 0)}}, newBot(seed, 60), 10_000, func(before, s move.State, in move.Input) {
			for _, x := range []float64{s.Pos.X, s.Pos.Y, s.Pos.Z, s.Vel.X, s.Vel.Y, s.Vel.Z} {
				if x*4096 != math.Round(x*4096) || x == 0 && math.Signbit(x) || s.Yaw != in.Yaw {
					t.Fatalf("%+v", s)
				}
			}
			if in.Move == (geom.Vec2{}) && s.Grounded && s.Vel == (geom.Vec3{}) && before.Grounded {
				still++
				again := s
				c.Step(&again, in)
				if again != s {
					t.Fatalf("from %+v\nto %+v", s, again)
				}
			}
		})
		if still == 0 {
			t.Error("the bot never stood still")
		}
	}
}

func TestAStepAllocatesNothing(t *testing.T) {
	a, b := newActor(t, rubble(2).bake(t), 60, at(0, 4, 0)), newBot(2, 60)
	allocations := testing.AllocsPerRun(1, func() {
		for range 5000 {
			a.c.Step(&a.State, b.input())
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestAnyStateCanBeStepped(t *testing.T) {
	t.Parallel()
	c := controller(t, rubble(3).bake(t), 60)
	for _, x := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e308, -1e200, 1e30} {
		for _, grounded := range []bool{false, true} {
			lost := move.State{Pos: at(x, x, 0), Grounded: grounded}
			c.Step(&lost, toward(0, move.Jump))
			if !lost.Pos.Finite() && !c.Fallen(lost) {
				t.Errorf("%+v does not count as fallen", lost)
			}
			flung := move.State{Pos: at(0, 4, 0), Vel: at(x, 0, x), Grounded: grounded}
			c.Step(&flung, toward(0, 0))
			if !flung.Vel.Finite() || !(math.Abs(flung.Pos.X) < 8) {
				t.Errorf("a velocity of %v gives %+v", x, flung)
			}
		}
	}
}

func TestBadParametersAreRefusedByName(t *testing.T) {
	t.Parallel()
	fields := reflect.TypeFor[move.Params]()
	for i := range fields.NumField() {
		for _, bad := range []float64{math.NaN(), math.Inf(1), -1} {
			p := move.DefaultParams()
			if field := reflect.ValueOf(&p).Elem().Field(i); field.CanFloat() {
				field.SetFloat(bad)
			} else {
				p.Bounds.Max.X = bad
			}
			_, err := motor.NewController(level.Flat(), p, 60)
			if name := fields.Field(i).Name; err == nil || !strings.HasPrefix(err.Error(), "move: "+name+" is") {
				t.Errorf("%s = %v: %v", name, bad, err)
			}
		}
	}
	if _, err := motor.NewController(nil, move.DefaultParams(), 60); err == nil {
		t.Error("no level was accepted")
	}
	if _, err := motor.NewController(level.Flat(), move.DefaultParams(), 0); err == nil {
		t.Error("0 Hz was accepted")
	}
}
