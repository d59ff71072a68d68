package rigid

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/level"
)

// everyShot runs a scene for each tick rate, and each kind of shape in two sizes.
func everyShot(t *testing.T, scene func(t *testing.T, hz int, shape *Shape, r *rand.Rand)) {
	t.Parallel()
	shapes := append(everyShape(0.04), everyShape(0.6)...)
	for seed := range int64(sweep.Size(1, 40)) {
		for _, hz := range tickRates {
			for kind, shape := range shapes {
				t.Run(fmt.Sprintf("seed %d, %d Hz, shape %d", seed, hz, kind), func(t *testing.T) {
					scene(t, hz, shape, random(seed<<16+int64(hz<<8+kind)))
				})
			}
		}
	}
}

// staysBefore checks that a body's centre is short of a place on the X axis.
func staysBefore(t *testing.T, b *Body, x func() float64) func() {
	return func() {
		if centre := b.Pos.Add(b.Rot.Rotate(b.Shape.Centre())); !(centre.X < x()) {
			t.Fatalf("body %d is at %v, past %g", b.ID, centre, x())
		}
	}
}

func zero() float64 { return 0 }

func shoot(s *stage, shape *Shape, r *rand.Rand, scatter float64) *Body {
	b := s.add(shape, v(-2-9*r.Float64(), 0, 0))
	b.Vel = v(1, 0, 0).Add(randomVec(r, scatter)).Unit().Scale(float64(100 * (1 + r.IntN(2))))
	b.Rot, b.Spin, b.Bounce = randomRot(r), randomVec(r, 100*float64(r.IntN(2))), float64(r.IntN(3))/2
	return b
}

func TestNothingPassesAWallOfNoThickness(t *testing.T) {
	everyShot(t, func(t *testing.T, hz int, shape *Shape, r *rand.Rand) {
		s := space(hz, append(wall(0), wall(-12)...)...)
		b := shoot(s, shape, r, 0.5)
		s.run(0.6, staysBefore(t, b, zero), func() {
			if b.Pos.X < -12.2 {
				t.Fatalf("it bounced out, to %v", b.Pos)
			}
		})
	})
}

func TestNothingPassesAThinBody(t *testing.T) {
	everyShot(t, func(t *testing.T, hz int, shape *Shape, r *rand.Rand) {
		s := space(hz)
		b, sheet := shoot(s, shape, r, 0.05), s.add(box(MinSize, 200, 200), vec{})
		sheet.Mass, sheet.Fixed = 100, r.IntN(2) == 0
		sheet.Sleep()
		s.run(0.4, staysBefore(t, b, func() float64 { return sheet.Pos.X + 0.02 }))
	})
}

func TestTwoShotsMeetHeadOn(t *testing.T) {
	everyShot(t, func(t *testing.T, hz int, shape *Shape, r *rand.Rand) {
		s := space(hz)
		a, b := s.add(shape, v(-2-9*r.Float64(), 0, 0)), s.add(shape, v(3, 0, 0))
		a.Vel.X, b.Vel.X, a.Spin = MaxSpeed, -MaxSpeed, randomVec(r, 50)
		s.run(0.2)
		if a.Vel.X > 0.9*MaxSpeed {
			t.Errorf("it went on at %v", a.Vel)
		}
	})
}

func TestABodyThatIsHitDoesNotPassWhatIsBehindIt(t *testing.T) {
	everyShot(t, func(t *testing.T, hz int, shape *Shape, r *rand.Rand) {
		for _, s := range []*stage{space(hz, wall(0)...), space(hz)} {
			b := s.add(shape, v(-shape.Radius()-0.5*r.Float64(), 0, 0))
			ram := s.add(box(0.5, 3, 3), v(-2-5*r.Float64(), 0, 0))
			b.Rot, ram.Vel.X, ram.Mass, ram.Bounce = randomRot(r), 100, math.Pow(100, r.Float64()), float64(r.IntN(2))/2
			if len(s.world.Level.Triangles()) == 2 {
				s.add(box(MinSize, 200, 200), vec{}).Fixed = true
			}
			s.run(0.4, staysBefore(t, b, zero), staysBefore(t, ram, zero))
		}
	})
}

func TestAHeavyBodyDoesNotSqueezeALightOneThrough(t *testing.T) {
	everyShot(t, func(t *testing.T, hz int, shape *Shape, r *rand.Rand) {
		s := space(hz, wall(0)...)
		b, ram := s.add(shape, v(-shape.Radius(), 0, 0)), s.add(box(1, 3, 3), v(-2, 0, 0))
		b.Rot, ram.Mass = randomRot(r), math.Pow(100, 1+r.Float64())
		s.run(1, staysBefore(t, b, zero), staysBefore(t, ram, zero), func() { ram.Vel.X += 50 / float64(hz) })
	})
}

func TestACharacterDoesNotSqueezeABodyThrough(t *testing.T) {
	everyShot(t, func(t *testing.T, hz int, shape *Shape, r *rand.Rand) {
		s := newStage(hz, bake(append(floor(0, 500), wall(0)...)))
		b := s.add(shape, v(-shape.Radius(), shape.Radius(), 0.01))
		b.Rot = randomRot(r)
		c := s.addCharacter(v(-1.5, -0.3, 0), 0)
		c.Vel.X = 0.5 + 7*r.Float64()
		if r.IntN(2) == 0 {
			b.Pos.X, c.Feet, c.Vel = -3, v(-3, 1, 0), v(0, -c.Vel.X, 0)
		}
		s.run(1.5, staysBefore(t, b, zero), func() {
			if centre := b.Pos.Add(b.Rot.Rotate(shape.Centre())); centre.Y < 0 || b.Vel.Len() > 60 {
				t.Fatalf("it is at %v, going at %v", centre, b.Vel)
			}
		})
	})
}

func TestASpinningPlankDoesNotSinkIntoWalls(t *testing.T) {
	t.Parallel()
	corridor := bake(append(append(wall(0), wall(-12)...), floor(-1.5, 400)...))
	for seed := range int64(sweep.Size(8, 200)) {
		s := newStage(tickRates[seed%4], corridor)
		b := shoot(s, box(2, 0.1, 0.3), random(seed), 0.5)
		b.Spin, b.Report = v(40, 70, 50), true
		s.run(1.5, func() {
			for _, c := range s.contacts {
				if c.Gap < -0.05 {
					t.Fatalf("seed %d: it is %g deep", seed, -c.Gap)
				}
			}
		})
	}
}

func TestANearMissIsNotDeflected(t *testing.T) {
	t.Parallel()
	for _, hz := range tickRates {
		for kind, shape := range everyShape(0.3) {
			for i := range 40 {
				var ledge []level.Triangle
				if i%2 == 0 {
					ledge = quad(v(0, 0, -5), v(0, -5, 0), v(0, 0, 10))
				}
				s := space(hz, ledge...)
				b := s.add(shape, v(-0.2-float64(i*i)/300, 0, 0))
				b.Pos.Y = 0.003 + float64(i%5)*0.005 - b.Bounds().Min.Y
				b.Vel.X = []float64{10, 30, 100}[i%3]
				if ledge == nil {
					s.add(box(1, 1, 1), v(0.5, -0.5, 0)).Sleep()
				}
				want := b.Vel
				s.run(0.7)
				if b.Vel != want || b.Spin != (vec{}) {
					t.Errorf("at %d Hz, shape %d on pass %d left at %v", hz, kind, i, b.Vel)
				}
			}
		}
	}
}

func TestNoFiniteInputGivesNaN(t *testing.T) {
	t.Parallel()
	shapes := append(everyShape(0.04), box(MaxSize, MinSize, MinSize), ball(MaxSize/2), capsule(MinSize/2, MaxSize), box(1, 1, 1), ball(1))
	odd := []float64{0, 0, 1, 1, -1, 0.5, 1e-300, 1e-9, 1e9, 1e300, -1e300, math.MaxFloat64}
	for seed := range int64(sweep.Size(100, 4000)) {
		r := random(seed)
		x := func() float64 { return odd[r.IntN(len(odd))] }
		s := newStage(tickRates[seed%4], bake(append(floor(0, 9), wall(0)...)))
		if seed%5 == 0 {
			s.Gravity = x()
		}
		for range 5 {
			b := s.add(shapes[r.IntN(len(shapes))], v(float64(r.IntN(2)), float64(r.IntN(2)), 0))
			b.Vel, b.Spin, b.Report = v(x(), x(), x()), v(x(), x(), x()), true
			b.Mass, b.Friction, b.Bounce, b.Damping, b.SpinDamping, b.GravityScale = x(), x(), x(), x(), x(), x()
			if r.IntN(4) == 0 {
				b.Pos.X, b.Rot.X, b.Rot.W, b.Fixed, b.Sensor = x(), x(), x(), r.IntN(2) == 0, r.IntN(4) == 0
			}
		}
		c := s.addCharacter(v(0, x(), 0), x())
		c.Vel, c.Radius, c.Height = v(x(), x(), x()), x(), x()
		for range 4 {
			s.step()
			for _, b := range s.bodies {
				if b.moves() && (b.Pos.Y == -level.MaxCoordinate || !b.Pos.Add(b.Vel).Add(b.Spin).Finite()) {
					t.Fatalf("seed %d: %+v", seed, b.State)
				}
			}
			for _, c := range s.contacts {
				if !c.Point.Finite() || !c.Normal.Finite() || !v(c.Gap, c.Speed, c.Impulse).Finite() {
					t.Fatalf("seed %d: %+v", seed, c)
				}
			}
			if !c.Vel.Finite() {
				t.Fatalf("seed %d: %+v", seed, c)
			}
		}
	}
}
