package nav_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
)

func at(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

type shape = []level.Triangle

func quad(a, b, c, d geom.Vec3) shape { return shape{{a, b, c}, {a, c, d}} }

func floor(y, x0, z0, x1, z1 float64) shape {
	return quad(at(x0, y, z0), at(x0, y, z1), at(x1, y, z1), at(x1, y, z0))
}

// wall stands 2.5 m high on the ground.
func wall(x0, z0, x1, z1 float64) shape {
	return quad(at(x0, 0, z0), at(x1, 0, z1), at(x1, 2.5, z1), at(x0, 2.5, z0))
}

// profile extrudes a line through points (x, y) from z = -2 to 2.
func profile(xy ...float64) (s shape) {
	for ; len(xy) >= 4; xy = xy[2:] {
		s = append(s, quad(at(xy[0], xy[1], -2), at(xy[0], xy[1], 2), at(xy[2], xy[3], 2), at(xy[2], xy[3], -2))...)
	}
	return s
}

// box is closed on all six sides.
func box(lo, hi geom.Vec3) shape {
	s := slices.Concat(floor(lo.Y, lo.X, lo.Z, hi.X, hi.Z), floor(hi.Y, lo.X, lo.Z, hi.X, hi.Z))
	rim := []geom.Vec2{lo.Ground(), {X: hi.X, Y: lo.Z}, hi.Ground(), {X: lo.X, Y: hi.Z}}
	for i, a := range rim {
		b := rim[(i+1)%len(rim)]
		s = append(s, quad(a.AtHeight(lo.Y), b.AtHeight(lo.Y), b.AtHeight(hi.Y), a.AtHeight(hi.Y))...)
	}
	return s
}

// placed shears a shape to rise by some grade along X, and moves it into a frame.
func placed(frame geom.Placement, grade float64, s shape) shape {
	for i := range s {
		for j, p := range s[i] {
			s[i][j] = frame.World(p.Add(at(0, grade*p.X, 0)))
		}
	}
	return s
}

// world is a level with its mesh, and a character to walk it.
type world struct {
	level  *level.Level
	params move.Params
	mesh   *nav.Mesh
	finder *nav.Finder
}

func newLevel(t testing.TB, parts ...shape) *level.Level {
	t.Helper()
	l, err := level.Bake(level.Source{Triangles: slices.Concat(parts...)})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func newWorld(t testing.TB, l *level.Level, p move.Params) world {
	t.Helper()
	m, err := nav.Bake(t.Context(), l, p, nil)
	if err != nil {
		t.Fatal(err)
	}
	return world{l, p, m, nav.NewFinder(m)}
}

func build(t testing.TB, parts ...shape) world {
	t.Helper()
	return newWorld(t, newLevel(t, parts...), move.DefaultParams())
}

func (w world) find(from, to geom.Vec3) (path nav.Path) {
	w.finder.Find(&path, nav.Request{From: from, To: to})
	return path
}

// walker is a running character that follows paths.
type walker struct {
	controller *motor.Controller
	follower   motor.Follower
	hz         int
	speed      float64
	state      move.State
	progress   motor.Progress
}

func (w world) walker(t testing.TB, hz int) *walker {
	t.Helper()
	controller, err := motor.NewController(w.level, w.params, hz)
	if err != nil {
		t.Fatal(err)
	}
	return &walker{controller: controller, follower: motor.Follower{Params: &w.params, Hz: hz, Arrival: 0.03}, hz: hz, speed: w.params.RunSpeed}
}

func (w *walker) place(pos geom.Vec3) {
	w.state, w.progress = w.controller.Place(pos, 0), motor.Progress{}
}

// step rounds the input as the wire does.
func (w *walker) step(points []geom.Vec3) motor.Outcome {
	in, outcome := w.follower.Steer(&w.progress, points, w.state, move.Run)
	in.Move = geom.Vec2{X: math.Round(in.Move.X*1000) / 1000, Y: math.Round(in.Move.Y*1000) / 1000}
	w.controller.Step(&w.state, in)
	return outcome
}

// walks reports whether the character gets from one end of a path to the other
// in 1.5 × length ÷ speed + 1 s.
func (w *walker) walks(path nav.Path) bool {
	// A polygon's height is rough, so start above it and find the floor.
	start := path.Points[0]
	w.place(start)
	if pos, ok := w.controller.Beside(start.Add(at(0, 0.3, 0)), geom.Vec2{}); ok && pos.Sub(start).Ground().Len() < 0.05 {
		w.place(pos)
	}
	for range int((1.5*path.Length()/w.speed + 1) * float64(w.hz)) {
		if outcome := w.step(path.Points); outcome != motor.Following {
			miss := w.state.Pos.Sub(path.Points[len(path.Points)-1])
			return outcome == motor.Arrived && miss.Ground().Len() < 0.05 && math.Abs(miss.Y) < 0.5
		}
	}
	return false
}

// mustWalk finds a complete path, and has the character walk it.
func (w world) mustWalk(t *testing.T, from, to geom.Vec3) nav.Path {
	t.Helper()
	path := w.find(from, to)
	if path.Status != nav.Complete {
		t.Fatalf("from %v to %v is %v", from, to, path.Status)
	}
	if c := w.walker(t, 60); !c.walks(path) {
		t.Fatalf("the character ended at %v, on %v", c.state.Pos, path.Points)
	}
	return path
}

// courtyard has walls to go round, a ramp up to a gallery at 3 m with the ground
// below it, and a roof at 6 m that cannot be reached.
func courtyard(t testing.TB) *level.Level {
	t.Helper()
	return newLevel(t, floor(0, -10, -8, 10, 8), profile(-4, 0, 2, 3, 9, 3), floor(6, 5, -2, 9, 2),
		wall(-6, -8, -6, 4), wall(-3, 3, 1, 6), wall(3, -7, 5, -4))
}
