package rigid

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gaitnet/gait/level"
)

func TestContactsComeOnceEachAndInOrder(t *testing.T) {
	t.Parallel()
	s := newStage(60, bake(append(floor(0, 9), wall(-0.53)...)))
	crate := box(1, 1, 1)
	s.add(crate, v(0, 0.5, 0))
	s.add(crate, v(1.04, 0.5, 0)).Report = true
	s.add(crate, v(0, 1.5, 0)).Report = true
	s.add(crate, v(2.1, 0.5, 0))
	c := s.addCharacter(v(1.04, 0, 0.92), 80)
	want := [][2]int64{{2, 0}, {2, 1}, {2, 3}, {2, c.ID}, {3, 0}, {3, 1}}
	s.run(1, func() {
		var got [][2]int64
		for _, c := range s.contacts {
			got = append(got, [2]int64{c.A, c.B})
		}
		if !slices.Equal(got, want) {
			t.Fatalf("at tick %d the pairs are %v, want %v", s.tick, got, want)
		}
		if s.tick == 5 {
			near(t, "the floor's impulse", s.contacts[0].Impulse, gravity/60, 0.002)
			near(t, "the gap", s.contacts[1].Gap, 0.04, 0.001)
			near(t, "the normal from the side", s.contacts[1].Normal.X, 1, 0.001)
			near(t, "the normal from below", s.contacts[5].Normal.Y, 1, 0.001)
			near(t, "the point", s.contacts[5].Point.Sub(v(0, 1, 0)).Len(), 0, 0.01)
		}
	})
}

func TestAHitIsReportedWithItsSpeedAndImpulse(t *testing.T) {
	t.Parallel()
	s := space(30)
	a, b := s.add(ball(0.5), v(-5.1, 0, 0)), s.add(ball(0.5), vec{})
	a.Vel.X, a.Bounce, b.Report = 20, 1, true
	var all []Contact
	s.run(1, func() { all = append(all, s.contacts...) })
	if len(all) != 1 || all[0].A != 2 || all[0].B != 1 || all[0].Normal != v(1, 0, 0) {
		t.Fatalf("got %+v", all)
	}
	near(t, "the speed", all[0].Speed, 20, 0.01)
	near(t, "the impulse", all[0].Impulse, 20, 0.01)
}

func TestASensorSeesWhatPassesRightThrough(t *testing.T) {
	everyShot(t, func(t *testing.T, hz int, shape *Shape, r *rand.Rand) {
		s := space(hz)
		b, sensor := shoot(s, shape, r, 0.05), s.add(box(MinSize, 5, 5), vec{})
		beside := s.add(box(1, 1, 1), v(0, 3, 0))
		for _, b := range []*Body{sensor, beside} {
			b.Sensor, b.Fixed, b.Report, b.Mask, b.Layer = true, true, true, 1, 2
			b.Sleep()
		}
		b.Round()
		want, seen := b.Vel, 0
		s.run(0.3, func() {
			for _, c := range s.contacts {
				seen++
				if c.A != sensor.ID || c.B != b.ID || c.Gap >= 0 || c.Impulse != 0 {
					t.Errorf("got %+v", c)
				}
			}
		})
		if seen == 0 || b.Vel != want {
			t.Errorf("it was seen %d times, and goes at %v", seen, b.Vel)
		}
	})
}

func TestASensorFallsThroughTheLevel(t *testing.T) {
	t.Parallel()
	s := newStage(60, level.Flat())
	b := s.add(ball(0.5), v(0, 1, 0))
	b.Sensor, b.Report = true, true
	s.run(1, func() {
		if len(s.contacts) > 0 {
			t.Fatalf("got %+v", s.contacts)
		}
	})
	near(t, "its height", b.Pos.Y, 1-gravity/2, 0.05)
}
