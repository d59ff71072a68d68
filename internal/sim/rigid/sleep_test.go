package rigid

import (
	"testing"

	"github.com/gaitnet/gait/level"
)

func TestASlowBallKeepsRolling(t *testing.T) {
	t.Parallel()
	for _, hz := range tickRates {
		s := newStage(hz, level.Flat())
		b := s.add(ball(0.2), v(0, 0.2, 0))
		b.Vel.X, b.Spin.Z = 0.03, -0.15
		s.run(5)
		near(t, "its speed", b.Vel.X, 0.03, 0.002)
	}
}

func TestNothingSleepsInMidAir(t *testing.T) {
	t.Parallel()
	s := newStage(60, level.Flat())
	feather, load := s.add(box(1, 1, 1), v(0, 5, 0)), s.add(box(1, 1, 1), v(0, 6, 0))
	lone := s.add(ball(1), v(9, 5, 0))
	for _, b := range []*Body{feather, load, lone} {
		b.GravityScale, b.Vel.Y = 0.002, 0.02
	}
	s.run(5)
	if s.awake() != 3 {
		t.Errorf("%d are awake", s.awake())
	}
}

func TestATouchWakesAWholeIslandAtOnce(t *testing.T) {
	t.Parallel()
	s := newStage(60, level.Flat())
	s.pyramid(5)
	apart := s.add(box(1, 1, 1), v(-1.2, 0.5, 0))
	s.settle(t, 1)
	before := apart.State
	b := s.add(ball(0.2), v(2.25, 6, 0))
	b.Report = true
	for len(s.contacts) == 0 {
		if s.awake() != 1 {
			t.Fatalf("%d are awake with the ball at %v", s.awake(), b.Pos)
		}
		s.step()
	}
	s.step()
	if s.awake() != 16 || apart.State != before {
		t.Errorf("%d are awake, and the box that stands apart is %+v", s.awake(), apart.State)
	}
}

func TestHeldAndFixedBodiesDoNotChange(t *testing.T) {
	t.Parallel()
	s := newStage(60, level.Flat())
	held, fixed := s.add(box(1, 1, 1), v(0, 2.00001, 0)), s.add(box(1, 1, 1), v(3, 2, 0))
	held.Held, held.Vel.X, held.Rest, fixed.Fixed = true, 3, 7, true
	before := [2]State{held.State, fixed.State}
	riders := []*Body{s.add(box(1, 1, 1), v(0, 4, 0)), s.add(box(1, 1, 1), v(3, 4, 0))}
	s.settle(t, 2)
	if after := [2]State{held.State, fixed.State}; after != before {
		t.Errorf("they became %+v", after)
	}
	for _, b := range riders {
		near(t, "a rider's height", b.Pos.Y, 3, 0.003)
	}
}
