package rigid

import (
	"fmt"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/level"
)

func TestTenBoxesStandAndSleep(t *testing.T) {
	t.Parallel()
	for _, hz := range []int{20, 30, 60, 128} {
		for _, c := range []struct{ size, drop, untidy, gravity float64 }{{1, 0, 0, gravity}, {1, 0.05, 0.08, gravity}, {0.5, 0.02, 0.03, 25}, {0.2, 0.01, 0.01, gravity}} {
			t.Run(fmt.Sprint(hz, c), func(t *testing.T) {
				s, r := newStage(hz, level.Flat()), random(2)
				s.Gravity = c.gravity
				for i := range 10 {
					b := s.add(box(c.size, c.size, c.size), randomVec(r, c.untidy).Ground().AtHeight((c.size+c.drop)*(float64(i)+0.5)))
					b.Rot = geom.AxisAngle(v(0, 1, 0), 5*c.untidy*r.Float64())
				}
				top := s.bodies[9]
				start := top.Pos
				s.settle(t, 3)
				near(t, "the top's height", top.Pos.Y, 9.5*c.size, 0.025)
				near(t, "the top's drift", top.Pos.Sub(start).Ground().Len(), 0, 0.03)
			})
		}
	}
}

func TestAStackThatIsKeptAwakeDoesNotCreep(t *testing.T) {
	t.Parallel()
	s, r := newStage(60, level.Flat()), random(3)
	for i := range 10 {
		s.add(box(1, 1, 1), randomVec(r, 0.1).Ground().AtHeight(float64(i)+0.5))
	}
	top := s.bodies[9]
	start := top.Pos
	s.run(20, top.Wake)
	near(t, "the top's drift", top.Pos.Sub(start).Len(), 0, 0.002)
}

func TestAPyramidSleeps(t *testing.T) {
	t.Parallel()
	for _, hz := range []int{30, 60} {
		for _, drop := range []float64{0, 0.01} {
			s := newStage(hz, level.Flat())
			s.pyramid(20)
			for _, b := range s.bodies {
				b.Pos.Y *= 1 + drop
			}
			s.settle(t, 4)
			near(t, "the top's height", s.bodies[209].Pos.Y, 19.5, 0.05)
		}
	}
}

func TestATumbledPileSleeps(t *testing.T) {
	t.Parallel()
	for seed := range sweep.Seeds(10) {
		s := newStage(30+30*int(seed%2), level.Flat())
		s.heap(random(seed), sweep.Size(45, 200), sweep.Size(3, 4), vec{}, box(0.6, 0.6, 0.6))
		s.settle(t, 10)
		for _, b := range s.bodies {
			if low := b.Bounds().Min.Y; low < -0.005 {
				t.Errorf("seed %d: a box is %g into the floor", seed, -low)
			}
		}
	}
}

func TestAPileOfEveryShapeSleepsInABin(t *testing.T) {
	t.Parallel()
	bin := floor(0, 50)
	for _, side := range []float64{-0.7, 2} {
		bin = append(append(bin, wall(side)...), quad(v(-9, 0, side), v(18, 0, 0), v(0, 50, 0))...)
	}
	for seed := range sweep.Seeds(10) {
		s := newStage(30+30*int(seed%2), bake(bin))
		s.heap(random(seed), sweep.Size(36, 120), 3, vec{}, everyShape(0.6)...)
		for _, b := range s.bodies {
			b.SpinDamping = 1 // or a ball on the floor rolls for ever
		}
		s.settle(t, 15)
	}
}

func TestAHeavyBoxRestsOnALightOne(t *testing.T) {
	t.Parallel()
	for _, hz := range []int{20, 60} {
		for _, drop := range []float64{0, 0.1, 2} {
			s := newStage(hz, level.Flat())
			light, heavy := s.add(box(0.5, 0.5, 0.5), v(0, 0.25, 0)), s.add(box(1, 1, 1), v(0.05, 1+drop, 0.03))
			heavy.Mass = 100
			lowest := 1.0
			s.run(1, func() { lowest = min(lowest, heavy.Pos.Y) })
			s.settle(t, 2)
			near(t, "the heavy box's lowest", lowest, 1, 0.02)
			near(t, "the heavy box's height", heavy.Pos.Y, 1, 0.006)
			near(t, "the light box's drift", light.Pos.Ground().Len(), 0, 0.02)
		}
	}
}

func TestBodiesSpawnedInsideEachOtherEaseApart(t *testing.T) {
	t.Parallel()
	for kind, shape := range everyShape(0.6) {
		for _, scatter := range []float64{0, 0.2} {
			s, r := newStage(60, level.Flat()), random(4)
			for range 6 {
				b := s.add(shape, v(0, 0.4, 0).Add(randomVec(r, scatter)))
				b.SpinDamping, b.Report = 1, true
			}
			fastest := 0.0
			s.run(4, func() {
				for _, b := range s.bodies {
					fastest = max(fastest, b.Vel.Ground().Len(), b.Vel.Y)
				}
			})
			if fastest > 4 {
				t.Errorf("shape %d: one went at %g m/s", kind, fastest)
			}
			for _, c := range s.contacts {
				if c.Gap < -0.01 {
					t.Errorf("shape %d, scattered by %g: %d and %d still overlap by %g", kind, scatter, c.A, c.B, -c.Gap)
				}
			}
		}
	}
}
