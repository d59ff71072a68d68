package motor_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// incline is one plane through the origin that rises along X.
func incline(degrees float64) mesh {
	top := 60 * math.Tan(geom.Radians(degrees))
	return profile(-60, -top, 60, top)
}

// leap holds an input and Jump until the character lands, and returns how high it rose, and how far it cleared a slope, square to that.
func (a *actor) leap(in move.Input, degrees float64) (rose, cleared float64) {
	from := a.Pos
	sin, cos := geom.SinCos(geom.Radians(degrees))
	in.Buttons |= move.Jump
	for range 5 * a.hz {
		a.c.Step(&a.State, in)
		went := a.Pos.Sub(from)
		rose, cleared = max(rose, went.Y), max(cleared, went.Y*cos-went.X*sin)
		if a.Grounded {
			break
		}
	}
	return rose, cleared
}

func TestAJumpClearsAnyWalkableSlope(t *testing.T) {
	t.Parallel()
	atEachRate(t, func(t *testing.T, hz int) {
		for _, degrees := range []float64{0, 10, 20, 30, 35, 40, 45} {
			l := incline(degrees).bake(t)
			for _, runUp := range []float64{0, 0.05, 0.1, 1} {
				for _, heading := range []float64{0, 40} {
					a, in := newActor(t, l, hz, geom.Vec3{}), toward(heading, move.Run)
					if runUp > 0 {
						a.hold(in, runUp)
					}
					if _, cleared := a.leap(in, degrees); cleared < 0.3 {
						t.Errorf("%v°, heading %v after %v s: it cleared %.3f m", degrees, heading, runUp, cleared)
					}
				}
			}
			if rose, _ := newActor(t, l, hz, geom.Vec3{}).leap(move.Input{}, degrees); !near(rose, 1.274, 0.005) {
				t.Errorf("%v°: a standing jump rose %.3f m", degrees, rose)
			}
		}
	})
}

func TestARunningJumpClearsStairs(t *testing.T) {
	t.Parallel()
	for _, step := range []struct{ rise, tread float64 }{{0.18, 0.28}, {0.15, 0.3}, {0.3, 0.3}, {0.2, 0.5}} {
		l := stairs(80, step.rise, step.tread).bake(t)
		for runUp := range 12 {
			a, in := newActor(t, l, 60, at(-2, 0, 0)), toward(0, move.Run)
			a.hold(in, 1+float64(runUp)/60)
			if _, cleared := a.leap(in, geom.Degrees(math.Atan2(step.rise, step.tread))); cleared < 0.3 {
				t.Errorf("%+v, after %d more steps: it cleared %.3f m", step, runUp, cleared)
			}
		}
	}
}

func TestOnlyARunUpAWalkableSlopeAddsToAJump(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		mesh mesh
		from geom.Vec3
	}{
		"a gentle slope":     {incline(15), at(0, 0, 0)},
		"downhill":           {incline(-40), at(0, 0, 0)},
		"too steep to walk":  {ramp(50), at(-2, 0, 0)},
		"the edge of a kerb": {stairs(1, 0.3, 1), at(-2, 0, 0)},
	} {
		l := c.mesh.bake(t)
		for runUp := range 60 {
			a, in := newActor(t, l, 60, c.from), toward(0, move.Run)
			a.hold(in, float64(runUp)/60)
			a.hold(toward(0, move.Run|move.Jump), 0)
			if a.Vel.Y > 5 {
				t.Errorf("%s, after %d steps: it left at %.2f m/s", name, runUp, a.Vel.Y)
			}
		}
	}
}

func TestCoyoteTimeAllowsOneLateJump(t *testing.T) {
	t.Parallel()
	cliff := profile(-9, 0, 0, 0, 0, -50, 99, -50).bake(t)
	atEachRate(t, func(t *testing.T, hz int) {
		for _, c := range []struct {
			coyote, late float64
			jumps        bool
		}{{0, 0, false}, {0.2, 0, true}, {0.2, 0.15, true}, {0.2, 0.21, false}} {
			a := newActor(t, cliff, hz, at(-1, 0, 0), func(p *move.Params) { p.CoyoteTime = c.coyote })
			for a.Grounded {
				a.hold(toward(0, move.Run), 0)
			}
			if c.late > 0 {
				a.hold(toward(0, move.Run), c.late)
			}
			a.hold(toward(0, move.Jump), 0)
			if jumped := a.Vel.Y > 4.5; jumped != c.jumps {
				t.Errorf("%+v: it rises at %.2f m/s", c, a.Vel.Y)
			}
			was := a.Vel.Y
			a.hold(move.Input{}, 0)
			a.hold(toward(0, move.Jump), 0)
			if a.Vel.Y > was-1.5*9.81/float64(hz) {
				t.Errorf("%+v: it jumped twice", c)
			}
		}
	})
}

func TestNoCoyoteTimeFollowsAJumpOrALaunch(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(*actor){
		"jump":   func(a *actor) { a.hold(move.Input{Buttons: move.Jump}, 0) },
		"launch": func(a *actor) { motor.Launch(&a.State, at(0, 5, 0)) },
	} {
		a := newActor(t, level.Flat(), 60, geom.Vec3{}, func(p *move.Params) { p.CoyoteTime = 1 })
		leave(a)
		a.hold(move.Input{}, 0.3)
		a.hold(move.Input{Buttons: move.Jump}, 0)
		if a.Vel.Y > 2.5 {
			t.Errorf("after a %s it rises at %.2f m/s", name, a.Vel.Y)
		}
	}
}

func TestABufferedPressJumpsOnceOnLanding(t *testing.T) {
	t.Parallel()
	const fall = 0.64 // seconds, from 2 m
	atEachRate(t, func(t *testing.T, hz int) {
		for _, c := range []struct {
			buffer, early float64
			jumps         int
		}{{0, 0.1, 0}, {0.2, 0.1, 1}, {0.2, 0.3, 0}} {
			a, jumps := newActor(t, level.Flat(), hz, at(0, 2, 0), func(p *move.Params) { p.JumpBuffer = c.buffer }), 0
			a.hold(move.Input{}, fall-c.early)
			a.hold(move.Input{Buttons: move.Jump}, 0)
			a.hold(move.Input{}, 3, func(before move.State) {
				if before.Grounded && !a.Grounded {
					jumps++
				}
			})
			if jumps != c.jumps || a.Jumping != (move.Jumping{}) {
				t.Errorf("%+v: %d jumps, and then %+v", c, jumps, a.Jumping)
			}
		}
	})
}

func TestLettingGoCutsAJumpShortButNoLaunch(t *testing.T) {
	t.Parallel()
	atEachRate(t, func(t *testing.T, hz int) {
		for _, c := range []struct {
			cut, held, want float64
			launch          bool
		}{{0, 0.25, 1.274, false}, {0.5, 0.25, 1.026, false}, {1, 0.25, 0.943, false}, {1, 0.75, 1.274, false}, {1, 0.25, 0.943 + 1.274, true}} {
			a, top := newActor(t, level.Flat(), hz, geom.Vec3{}, func(p *move.Params) { p.JumpCut = c.cut }), 0.0
			measure := func(move.State) { top = max(top, a.Pos.Y) }
			a.hold(move.Input{Buttons: move.Jump}, c.held, measure)
			if c.launch {
				motor.Launch(&a.State, at(0, 5, 0))
			}
			a.hold(move.Input{}, 2, measure)
			if !near(top, c.want, 0.01) {
				t.Errorf("%+v: it rose %.3f m", c, top)
			}
		}
	})
}
