package rigid

import (
	"fmt"
	"math"
	"testing"

	"github.com/gaitnet/gait/level"
)

var tickRates = []int{20, 30, 60, 128}

// textbook checks a figure to 5%, and logs the worst miss of a test.
func textbook(t *testing.T) func(what string, got, want float64) {
	worst := 0.0
	t.Cleanup(func() { t.Logf("worst: %.2f%%", 100*worst) })
	return func(what string, got, want float64) {
		t.Helper()
		worst = max(worst, math.Abs(got/want-1))
		near(t, what, got, want, 0.05*math.Abs(want))
	}
}

func TestBounceHeight(t *testing.T) {
	t.Parallel()
	check := textbook(t)
	for _, hz := range tickRates {
		for _, height := range []float64{0.5, 1, 1.37, 3, 20} {
			for _, bounce := range []float64{0.3, 0.5, 0.8, 1} {
				for kind, shape := range []*Shape{ball(0.2), box(0.4, 0.4, 0.4)} {
					s := newStage(hz, level.Flat())
					b := s.add(shape, v(3, 0.2+height, 0))
					b.Bounce = bounce
					for b.Vel.Y <= 0 && s.tick < 1000 {
						s.step()
					}
					for b.Vel.Y > gravity/float64(hz) {
						s.step()
					}
					// The top of the flight falls between ticks.
					top := b.Pos.Y - 0.2 + b.Vel.Y*b.Vel.Y/(2*gravity)
					check(fmt.Sprintf("shape %d's bounce of %g from %g m at %d Hz", kind, bounce, height, hz), top, bounce*bounce*height)
				}
			}
		}
	}
}

func TestSlidingDistance(t *testing.T) {
	t.Parallel()
	check := textbook(t)
	for _, hz := range tickRates {
		for _, speed := range []float64{2, 5, 15} {
			for _, friction := range []float64{0.2, 0.5, 0.9} {
				s := newStage(hz, level.Flat())
				b := s.add(box(1, 0.5, 1), v(0, 0.25, 0))
				b.Friction, b.Vel = friction, v(0.6, 0, 0.8).Scale(speed)
				for !b.Asleep() && s.tick < 2000 {
					s.step()
				}
				check(fmt.Sprintf("the slide from %g m/s with friction %g at %d Hz", speed, friction, hz), b.Pos.Ground().Len(), speed*speed/(2*friction*gravity))
				near(t, "the heading", b.Pos.X/b.Pos.Z, 0.75, 0.01)
			}
		}
	}
}

func TestRollingDownASlope(t *testing.T) {
	t.Parallel()
	check := textbook(t)
	for _, hz := range tickRates {
		for _, angle := range []float64{0.03, 0.2, 0.6} {
			l, turn := slope(angle)
			s := newStage(hz, l)
			b := s.add(ball(0.25), turn.Rotate(v(0, 0.25, 0)))
			start := b.Pos
			s.run(2)
			pull := 5.0 / 7 * gravity * math.Sin(angle)
			check("the distance", b.Pos.Sub(start).Len(), 2*pull)
			check("the spin", -b.Spin.Z*0.25, 2*pull)
		}
	}
}

func TestABoxStaysOnlyUnderItsFrictionAngle(t *testing.T) {
	t.Parallel()
	check := textbook(t)
	for _, hz := range tickRates {
		for _, tangent := range []float64{0.2, 0.48, 0.6} {
			angle := math.Atan(tangent)
			l, turn := slope(angle)
			s := newStage(hz, l)
			b := s.add(box(1, 1, 1), turn.Rotate(v(0, 0.5, 0)))
			b.Rot = turn
			start := b.Pos
			if tangent < b.Friction {
				s.settle(t, 1)
				near(t, "the slip", b.Pos.Sub(start).Len(), 0, 0.002)
				continue
			}
			s.run(2)
			check("the speed", b.Vel.Len(), 2*gravity*(math.Sin(angle)-b.Friction*math.Cos(angle)))
		}
	}
}

func TestCollisionsKeepMomentum(t *testing.T) {
	t.Parallel()
	check := textbook(t)
	for _, hz := range tickRates {
		for _, mass := range []float64{0.01, 1, 100} {
			for _, bounce := range []float64{0, 0.5, 1} {
				for _, shape := range everyShape(0.5)[:3] {
					s := space(hz)
					a, b := s.add(shape, v(-2.1, 0, 0)), s.add(shape, vec{})
					a.Vel.X, a.Bounce, b.Mass = 10, bounce, mass
					s.run(0.5)
					check("the momentum", a.Vel.X+mass*b.Vel.X, 10)
					check(fmt.Sprint("the speed of the one hit ", hz, mass, bounce, shape.Form().Kind), b.Vel.X, 10*(1+bounce)/(1+mass))
				}
			}
		}
	}
}

func TestDampingAndGravityScale(t *testing.T) {
	t.Parallel()
	check := textbook(t)
	s := newStage(30, level.Flat())
	damped, light := s.add(ball(1), v(0, 50, 0)), s.add(ball(1), v(9, 50, 0))
	damped.Vel.Z, damped.Spin.X, damped.Damping, damped.SpinDamping = 10, 10, 1, 2
	light.GravityScale = -0.5
	s.run(1)
	check("the speed", damped.Vel.Z, 10/math.E)
	check("the spin", damped.Spin.X, 10/math.E/math.E)
	check("the rise", light.Pos.Y-50, gravity/4)
}
