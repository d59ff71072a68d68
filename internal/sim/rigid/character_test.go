package rigid

import (
	"fmt"
	"testing"

	"github.com/gaitnet/gait/level"
)

func TestACharacterSharesMomentum(t *testing.T) {
	t.Parallel()
	for _, hz := range tickRates {
		for _, mass := range []float64{1, 80, 8000} {
			s := space(hz)
			b := s.add(box(1, 1, 1), v(1.5, 0.9, 0))
			b.Mass = mass
			b.Sleep()
			c := s.addCharacter(vec{}, 80)
			c.Vel.X = 5
			s.run(0.5)
			want := 400 / (80 + mass)
			near(t, fmt.Sprint("the character's speed against ", mass), c.Vel.X, b.Vel.X, 0.01)
			near(t, "the box's speed", b.Vel.X, want, want/20)
			// The stage moves it at its new speed for the whole tick of the hit.
			near(t, "the gap", b.Pos.X-c.Feet.X-0.9, 2.5/float64(hz), 2.5/float64(hz)+slop)
		}
	}
}

func TestAFastBodyShovesACharacterOnlySideways(t *testing.T) {
	t.Parallel()
	for _, mass := range []float64{0, 80} {
		s := space(60)
		b := s.add(ball(0.3), v(-3, 4.4, 0))
		b.Mass, b.Bounce, b.Vel = 40, 1, v(30, -30, 0)
		c := s.addCharacter(vec{}, mass)
		s.run(0.3)
		if c.Vel.Y != 0 || (c.Vel.X > 5) != (mass > 0) || b.Vel.Y < 0 {
			t.Errorf("a character of %g kg goes at %v, and the ball at %v", mass, c.Vel, b.Vel)
		}
		near(t, "the energy", 40*b.Vel.Dot(b.Vel)+mass*c.Vel.Dot(c.Vel), 40*1800, 40*90)
	}
}

func TestACharacterPushesACrateAlongTheFloor(t *testing.T) {
	t.Parallel()
	for _, hz := range tickRates {
		s := newStage(hz, level.Flat())
		b := s.add(box(1, 0.8, 1), v(1.5, 0.4, 0))
		b.Mass, b.Friction = 20, 0.4
		c := s.addCharacter(vec{}, 80)
		s.run(3, func() {
			c.Vel = v(3, 0, 0)
			if at, sunk := b.Overlap(c.Capsule); sunk && at.Depth > 0.02 {
				t.Fatalf("at %d Hz they overlap by %g", hz, at.Depth)
			}
		})
		near(t, "the crate's speed", b.Vel.X, 3, 0.3)
	}
}

func TestOnlyACharacterThatMovesTowardsABodyWakesIt(t *testing.T) {
	t.Parallel()
	for vel, wakes := range map[vec]bool{{}: false, {X: -2}: false, {Z: 2}: false, {X: 0.1}: true} {
		s := newStage(60, level.Flat())
		b := s.add(box(1, 1, 1), v(0.9, 0.5, 0))
		b.Sleep()
		s.addCharacter(vec{}, 80).Vel = vel
		s.step()
		if b.Asleep() == wakes {
			t.Errorf("at %v, asleep is %t", vel, b.Asleep())
		}
	}
}

func TestABodyOnACharactersHeadFallsWhenTheyLeave(t *testing.T) {
	t.Parallel()
	s := newStage(60, level.Flat())
	hat, beside := s.add(box(0.5, 0.2, 0.5), v(0, 1.9, 0)), s.add(box(1, 1, 1), v(-0.9, 0.5, 0))
	c := s.addCharacter(vec{}, 0)
	s.run(1)
	if !beside.Asleep() {
		t.Error("the box that it stands against is awake")
	}
	c.Vel.X = 5
	s.settle(t, 3)
	near(t, "the hat's height", hat.Bounds().Min.Y, 0, 0.003)
}

func TestWhatPassesThrough(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(b, other *Body, c *Character){
		"ignored":      func(b, other *Body, c *Character) { b.Ignore, other.Mask = c.ID, 2 },
		"stood on":     func(b, other *Body, c *Character) { c.On, other.Layer = b.ID, 0 },
		"other layers": func(b, _ *Body, _ *Character) { b.Mask = 2 },
		"a sensor":     func(b, _ *Body, _ *Character) { b.Sensor = true },
	} {
		s := space(60)
		b, other, c := s.add(ball(0.3), v(-2, 1, 0)), s.add(ball(0.3), v(2, 1, 0)), s.addCharacter(vec{}, 80)
		b.Vel.X = 5
		change(b, other, c)
		s.run(1)
		if b.Vel != v(5, 0, 0) || c.Vel != (vec{}) || other.Vel != (vec{}) {
			t.Errorf("%s: they go at %v, %v and %v", name, b.Vel, other.Vel, c.Vel)
		}
	}
}
