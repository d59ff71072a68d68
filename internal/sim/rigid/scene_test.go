package rigid

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/level"
)

const gravity = 9.81

// stage is a world, and all that is in it.
type stage struct {
	Solver
	world      *collide.World
	tick       int64
	bodies     []*Body
	characters []Character
	contacts   []Contact
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newStage(hz int, l *level.Level) *stage {
	return &stage{Solver: Solver{Gravity: gravity, Hz: hz}, world: collide.NewWorld(l, hz)}
}

// space has no gravity, and nothing near the origin but the triangles given.
func space(hz int, triangles ...level.Triangle) *stage {
	s := newStage(hz, bake(append(floor(-5000, 1), triangles...)))
	s.Gravity = 0
	return s
}

func bake(triangles []level.Triangle, platforms ...level.Platform) *level.Level {
	return must(level.Bake(level.Source{Triangles: triangles, Platforms: platforms}))
}

func v(x, y, z float64) vec { return vec{X: x, Y: y, Z: z} }

func quad(corner, along, across vec) []level.Triangle {
	far := corner.Add(along).Add(across)
	return []level.Triangle{{corner, corner.Add(along), far}, {corner, far, corner.Add(across)}}
}

func floor(y, half float64) []level.Triangle {
	return quad(v(-half, y, -half), v(0, 0, 2*half), v(2*half, 0, 0))
}

// wall stands across the X axis.
func wall(x float64) []level.Triangle { return quad(v(x, -500, -500), v(0, 1000, 0), v(0, 0, 1000)) }

// slope passes through the origin, and falls towards +X. It also returns the turn that lays a body on it.
func slope(angle float64) (*level.Level, geom.Quat) {
	turn := geom.AxisAngle(v(0, 0, 1), -angle)
	return bake(quad(turn.Rotate(v(-100, 0, -100)), v(0, 0, 200), turn.Rotate(v(200, 0, 0)))), turn
}

func ball(radius float64) *Shape { return must(NewShape(Form{Kind: Sphere, Radius: radius})) }
func box(x, y, z float64) *Shape { return must(NewShape(Form{Kind: Box, Size: v(x, y, z)})) }
func capsule(radius, height float64) *Shape {
	return must(NewShape(Form{Kind: Capsule, Radius: radius, Height: height}))
}

func random(seed int64) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

func randomVec(r *rand.Rand, most float64) vec {
	return v(2*r.Float64()-1, 2*r.Float64()-1, 2*r.Float64()-1).Scale(most)
}

func randomRot(r *rand.Rand) geom.Quat { return geom.AxisAngle(randomVec(r, 1), 7*r.Float64()) }

// everyShape returns one shape of each kind, about size wide.
func everyShape(size float64) []*Shape {
	rock, r := Form{Kind: Hull}, random(1)
	for range 16 {
		rock.Points = append(rock.Points, randomVec(r, 1).Unit().Scale(size*0.6))
	}
	hammer := Form{Kind: Compound, Parts: []Part{
		{Form: box(size, size/2, size/2).Form(), Pos: v(0, size/3, 0)},
		{Form: capsule(size/6, size).Form(), Rot: geom.AxisAngle(v(1, 0, 0), 0.2)},
	}}
	return []*Shape{ball(size / 2), box(size, size, size), capsule(size/3, size*1.2), must(NewShape(rock)), must(NewShape(hammer)), box(size*1.5, size/3, size/2)}
}

func (s *stage) add(shape *Shape, pos vec) *Body {
	b := &Body{ID: int64(len(s.bodies) + 1), Shape: shape, State: State{Pos: pos}}
	b.Properties = Properties{Mass: 1, Friction: 0.5, GravityScale: 1, Layer: 1, Mask: math.MaxUint16}
	b.Round()
	s.bodies = append(s.bodies, b)
	return b
}

// addCharacter returns a character that is valid until the next is added.
func (s *stage) addCharacter(feet vec, mass float64) *Character {
	s.characters = append(s.characters, Character{
		ID: int64(1e6 + len(s.characters)), Capsule: level.Capsule{Feet: feet, Radius: 0.4, Height: 1.8}, Mass: mass, Layer: 1,
	})
	return &s.characters[len(s.characters)-1]
}

func (s *stage) step() {
	s.tick++
	s.contacts = s.Step(s.world, s.tick, s.bodies, s.characters)
	for i := range s.characters {
		c := &s.characters[i]
		c.Feet = c.Feet.Add(c.Vel.Scale(1 / float64(s.Hz)))
	}
}

// run steps for a time, and calls any checks after each step.
func (s *stage) run(seconds float64, checks ...func()) {
	for range int(math.Round(seconds * float64(s.Hz))) {
		s.step()
		for _, check := range checks {
			check()
		}
	}
}

func (s *stage) awake() (count int) {
	for _, b := range s.bodies {
		if b.moves() {
			count++
		}
	}
	return count
}

// settle steps until all bodies sleep.
func (s *stage) settle(t testing.TB, seconds float64) {
	t.Helper()
	start := s.tick
	for s.awake() > 0 {
		if float64(s.tick-start) > seconds*float64(s.Hz) {
			t.Errorf("at %d Hz, %d of %d bodies are awake after %g s", s.Hz, s.awake(), len(s.bodies), seconds)
			return
		}
		s.step()
	}
	t.Logf("at %d Hz, asleep after %.2f s", s.Hz, float64(s.tick-start)/float64(s.Hz))
}

func (s *stage) pyramid(rows int) {
	crate := box(1, 1, 1)
	for row := range rows {
		for i := range rows - row {
			s.add(crate, v(1.125*(float64(i)+float64(row)/2), 0.5+float64(row), 0))
		}
	}
}

// heap drops bodies in layers of side by side.
func (s *stage) heap(r *rand.Rand, count, side int, at vec, shapes ...*Shape) {
	for i := range count {
		place := v(float64(i%side), float64(i/side/side+1), float64(i/side%side)).Scale(2.1 * shapes[0].Radius())
		b := s.add(shapes[i%len(shapes)], at.Add(place).Add(randomVec(r, 0.03)))
		b.Rot, b.Spin = randomRot(r), randomVec(r, 2)
		b.Round()
	}
}

func near(t testing.TB, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %.5g, want %.5g within %.2g", what, got, want, within)
	}
}
