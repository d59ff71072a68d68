package rigid

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/sweep"
)

func TestBadFormsAreRefused(t *testing.T) {
	t.Parallel()
	r, sphere := random(1), Form{Kind: Sphere, Radius: 1}
	var globe, sheet, line []vec
	for range 500 {
		p := randomVec(r, 1)
		globe, sheet, line = append(globe, p.Unit()), append(sheet, v(p.X, p.X+p.Z, p.Z)), append(line, v(1, 2, 3).Scale(p.X))
	}
	for _, c := range []struct {
		want string
		form Form
	}{
		{"0 is not a kind", Form{}},
		{"radius must be from 0.005 to 100 m, and is 0", Form{Kind: Sphere}},
		{"is NaN", Form{Kind: Sphere, Radius: math.NaN()}},
		{"height, with both ends, must be from 2", Form{Kind: Capsule, Radius: 1, Height: 1}},
		{"side must be from 0.01 to 200 m, and is -1", Form{Kind: Box, Size: v(1, -1, 1)}},
		{"is 1e+09", Form{Kind: Box, Size: v(1, 1, 1e9)}},
		{"4 to 4096 points, and has 3", Form{Kind: Hull, Points: globe[:3]}},
		{"and has 4097", Form{Kind: Hull, Points: make([]vec, MaxPoints+1)}},
		{"over 64 vertices", Form{Kind: Hull, Points: globe}},
		{"over 64 vertices", Form{Kind: Hull, Points: globe[:MaxVertices+1]}},
		{"one plane", Form{Kind: Hull, Points: sheet}},
		{"one plane", Form{Kind: Hull, Points: line}},
		{"one plane", Form{Kind: Hull, Points: make([]vec, 9)}},
		{"flat", Form{Kind: Hull, Points: []vec{{}, {X: 1}, {Z: 1}, {Y: 0.001}}}},
		{"is +Inf", Form{Kind: Hull, Points: []vec{{}, {X: 1}, {Z: 1}, {Y: math.Inf(1)}}}},
		{"1 to 32 parts, and has 0", Form{Kind: Compound}},
		{"and has 33", Form{Kind: Compound, Parts: make([]Part, MaxParts+1)}},
		{"part 1: a compound cannot hold", Form{Kind: Compound, Parts: []Part{{Form: sphere}, {Form: Form{Kind: Compound}}}}},
		{"part 0: each coordinate of the position", Form{Kind: Compound, Parts: []Part{{Form: sphere, Pos: v(0, 1e5, 0)}}}},
		{"rotation is not finite", Form{Kind: Compound, Parts: []Part{{Form: sphere, Rot: geom.Quat{X: math.NaN()}}}}},
	} {
		if _, err := NewShape(c.form); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestAHullOfALatticeIsABox(t *testing.T) {
	t.Parallel()
	for seed := range int64(sweep.Size(5, 300)) {
		r, cloud := random(seed), Form{Kind: Hull}
		turn := randomRot(r)
		if seed == 0 {
			turn = geom.Quat{}
		}
		for _, i := range append(r.Perm(343), r.Perm(343)...) {
			cloud.Points = append(cloud.Points, turn.Rotate(v(float64(i%7), float64(i/7%7)/2, float64(i/49)/3)))
		}
		hull := must(NewShape(cloud))
		if len(hull.Form().Points) != 8 || len(hull.Triangles(0)) != 12 {
			t.Fatalf("seed %d: %d vertices and %d triangles", seed, len(hull.Form().Points), len(hull.Triangles(0)))
		}
		near(t, "the volume", hull.Volume(), 36, 1e-9)
		near(t, "the centre's error", hull.Centre().Sub(turn.Rotate(v(3, 1.5, 1))).Len(), 0, 1e-9)
	}
}

// checkHull checks that a hull holds its cloud, and that its own form gives it again.
func checkHull(t *testing.T, cloud []vec) {
	hull, err := NewShape(Form{Kind: Hull, Points: cloud})
	if err != nil {
		return
	}
	b := Body{Shape: hull}
	for _, p := range cloud {
		if hit, ok := b.Ray(p, hull.Centre()); ok && hit.Point.Sub(p).Dot(hit.Face) > 5e-4*hull.reach {
			t.Fatalf("%v is outside, at %+v", p, hit)
		}
	}
	if again := must(NewShape(hull.Form())); !reflect.DeepEqual(again, hull) {
		t.Fatal("its form gives another shape")
	}
}

func TestAHullHoldsItsCloud(t *testing.T) {
	t.Parallel()
	for seed := range int64(sweep.Size(12, 3000)) {
		r := random(seed)
		var cloud []vec
		for range 4 + r.IntN(120) {
			p := randomVec(r, 2)
			if seed%3 > 0 { // nearly on the faces of a box
				p = geom.Box{Min: cube(-1), Max: cube(1)}.Clamp(p).Add(randomVec(r, math.Pow(10, -float64(2+seed%5))))
			}
			cloud = append(cloud, p)
		}
		checkHull(t, cloud)
	}
}

func FuzzHull(f *testing.F) {
	f.Add([]byte{0, 0, 0, 9, 0, 0, 0, 9, 0, 0, 0, 9, 3, 3, 3, 9, 9, 0})
	f.Fuzz(func(t *testing.T, data []byte) {
		var cloud []vec
		for ; len(data) >= 3; data = data[3:] {
			cloud = append(cloud, v(float64(data[0]), float64(data[1]), float64(data[2])).Scale(0.1))
		}
		checkHull(t, cloud)
	})
}

func TestMassProperties(t *testing.T) {
	t.Parallel()
	halves := Form{Kind: Compound, Parts: []Part{
		{Form: box(1, 1, 3).Form(), Pos: v(5, 0.5, 0)},
		{Form: box(3, 1, 1).Form(), Pos: v(5, -0.5, 0), Rot: geom.AxisAngle(v(0, 1, 0), math.Pi/2)},
	}}
	// A capsule of radius 1 and height 4 is a tube with 0.6 of the mass, and a ball with 0.4.
	across := 0.6*(3+4)/12 + 0.4*(0.4+1+0.75)
	for _, c := range []struct {
		shape           *Shape
		volume          float64
		centre, inertia vec
	}{
		{ball(2), 32 * math.Pi / 3, vec{}, cube(1.6)},
		{box(1, 2, 3), 6, vec{}, v(13, 10, 5).Scale(1.0 / 12)},
		{must(NewShape(halves)), 6, v(5, 0, 0), v(13, 10, 5).Scale(1.0 / 12)},
		{capsule(1, 4), 10 * math.Pi / 3, vec{}, v(across, 0.6*0.5+0.4*0.4, across)},
	} {
		near(t, "the volume", c.shape.Volume(), c.volume, 1e-9)
		near(t, "the centre's error", c.shape.Centre().Sub(c.centre).Len(), 0, 1e-9)
		b := Body{Shape: c.shape, Properties: Properties{Mass: 2}, State: State{Rot: randomRot(random(1))}}
		b.Twist(b.Rot.Rotate(c.inertia))
		near(t, "the spin's error", b.Spin.Sub(b.Rot.Rotate(cube(0.5))).Len(), 0, 1e-9)
	}
}

func TestPushAndMassAtAgree(t *testing.T) {
	t.Parallel()
	r := random(1)
	for _, shape := range everyShape(1) {
		b := Body{Shape: shape, Properties: Properties{Mass: 7}, State: State{Pos: randomVec(r, 9), Rot: randomRot(r)}}
		at, along := b.Pos.Add(randomVec(r, 1)), randomVec(r, 1).Unit()
		b.Push(along.Scale(b.MassAt(at, along)), at)
		near(t, "the point's speed", b.VelocityAt(at).Dot(along), 1, 1e-9)
	}
}

func TestRoundingTwiceChangesNothing(t *testing.T) {
	t.Parallel()
	r := random(1)
	for i := range 5000 {
		scale := math.Pow(10, float64(i%20-8))
		s := State{Pos: randomVec(r, scale), Rot: randomRot(r), Vel: randomVec(r, scale), Spin: randomVec(r, 1e300)}
		s.Rot.X *= math.Pow(scale, float64(i%2))
		s.Round()
		again := s
		again.Round()
		if again != s || s.Vel.Len() > MaxSpeed || s.Spin.Len() > MaxSpin || math.Abs(quatSquare(s.Rot)-1) > 1e-4 {
			t.Fatalf("%+v, and then %+v", s, again)
		}
		for _, x := range []float64{s.Pos.X * 4096, s.Vel.Y * 4096, s.Spin.Z * 4096, s.Rot.X * RotSteps, s.Rot.W * RotSteps} {
			if x != math.Round(x) || x == 0 && math.Signbit(x) {
				t.Fatalf("%+v is off the grid", s)
			}
		}
	}
	var none State
	none.Round()
	if none.Rot != (geom.Quat{W: 1}) {
		t.Errorf("no rotation became %v", none.Rot)
	}
}
