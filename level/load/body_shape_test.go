package load_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load"
)

var (
	cube     = level.Cuboid(geom.Box{Min: at(-1, -1, -1), Max: at(1, 1, 1)})
	lopsided = []level.Triangle{{at(0, 0, 0), at(1, 0, 0), at(0, 2, 0)}, {at(0, 0, 0), at(0, 2, 0), at(0.5, 0.25, 3)}}
)

// lathe turns an outline of radius and height about Y.
func lathe(outline []geom.Vec2, sides int) (mesh []level.Triangle) {
	point := func(ring, side int) geom.Vec3 {
		return yawed(2*math.Pi*float64(side%sides)/float64(sides), at(outline[ring].X, outline[ring].Y, 0))
	}
	for r := range len(outline) - 1 {
		for s := range sides {
			mesh = append(mesh, level.Triangle{point(r, s), point(r, s+1), point(r+1, s)}, level.Triangle{point(r, s+1), point(r+1, s+1), point(r+1, s)})
		}
	}
	return mesh
}

func globe(rings, sides int) []level.Triangle {
	var outline []geom.Vec2
	for r := range rings + 1 {
		sin, cos := math.Sincos(math.Pi * float64(r) / float64(rings))
		outline = append(outline, geom.Vec2{X: sin, Y: -cos})
	}
	return lathe(outline, sides)
}

func objOf(name string, mesh []level.Triangle) string {
	var b strings.Builder
	fmt.Fprintf(&b, "o %s\n", name)
	for _, t := range mesh {
		for _, p := range t {
			fmt.Fprintf(&b, "v %.6f %.6f %.6f\n", p.X, p.Y, p.Z)
		}
		b.WriteString("f -3 -2 -1\n")
	}
	return b.String()
}

func solidOf(t *testing.T, s level.Shape) *rigid.Shape {
	t.Helper()
	solid, err := rigid.NewShape(rigid.FormOf(s))
	if err != nil {
		t.Fatalf("the solver refuses what was loaded: %v", err)
	}
	return solid
}

func partsOf(b level.Body) []level.Part {
	if b.Shape.Kind == level.CompoundShape {
		return b.Shape.Parts
	}
	return []level.Part{{Shape: b.Shape}}
}

// cornersOf returns the corners of a body's boxes and hulls, in the world.
func cornersOf(b level.Body) (corners []geom.Vec3) {
	for _, part := range partsOf(b) {
		points := slices.Clone(part.Shape.Points)
		if half := part.Shape.Size.Scale(0.5); part.Shape.Kind == level.BoxShape {
			points = pointsOf(level.Cuboid(geom.Box{}.Grow(half)))
		}
		for _, p := range points {
			corners = append(corners, b.Rot.Rotate(part.Rot.Rotate(p).Add(part.Pos)).Add(b.Pos))
		}
	}
	return corners
}

func pointsOf(mesh []level.Triangle) (points []geom.Vec3) {
	for _, t := range mesh {
		points = append(points, t[:]...)
	}
	return points
}

func allAmong(some, others []geom.Vec3) bool {
	return !slices.ContainsFunc(some, func(p geom.Vec3) bool {
		return !slices.ContainsFunc(others, func(q geom.Vec3) bool { return near(p, q, 2e-3) })
	})
}

func TestABodyIsWhereItsMeshesWere(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	transform := func() string {
		scale := func() float64 { return (0.5 + rng.Float64()) * float64(1-2*rng.IntN(2)) }
		n := rng.NormFloat64
		return fmt.Sprintf(`"translation":[%g,%g,%g],"rotation":[%g,%g,%g,%g],"scale":[%g,%g,%g]`, n(), n(), n(), n(), n(), n(), n(), scale(), scale(), scale())
	}
	for i := range 60 {
		outer := transform()
		if i%2 == 0 {
			outer = `"scale":[2,-2,2]` // no shear, so a cube stays a box
		}
		file := cubes(fmt.Sprintf(`{"name":"Props",%s,"children":[2]},{"name":"NAME","mesh":1,%s,"children":[3]},{"name":"horn","mesh":2,%s}`, outer, transform(), transform()))
		opts := load.Options{Scale: 0.5, Up: load.Axis(i / 2 % 2), LeftHanded: i%3 == 0}
		want := pointsOf(mustRead(t, "a.gltf", file, opts).Source.Triangles[1:])
		b := onlyBody(t, "a.gltf", strings.Replace(file, "NAME", "rigidbody", 1), opts)
		if got := cornersOf(b); !allAmong(got, want) || !allAmong(want, got) {
			t.Fatalf("case %d: corners %v, want %v", i, got, want)
		}
		if isBox := b.Shape.Parts[0].Shape.Kind == level.BoxShape; isBox != (i%2 == 0) {
			t.Errorf("case %d: the cube is a %v", i, b.Shape.Parts[0].Shape.Kind)
		}
		solidOf(t, b.Shape)
	}
}

// outline describes a body's place, and each part's shape, place and axis.
func outline(b level.Body) string {
	round := func(v geom.Vec3) string {
		r := func(x float64) float64 { return math.Round(x*100)/100 + 0 }
		return fmt.Sprint(r(v.X), r(v.Y), r(v.Z))
	}
	text := round(b.Pos) + ":"
	for _, p := range partsOf(b) {
		s := p.Shape
		text += " " + s.Kind.String() + map[level.ShapeKind]string{
			level.BoxShape:     " " + round(s.Size),
			level.SphereShape:  fmt.Sprintf(" %.2g", s.Radius),
			level.CapsuleShape: fmt.Sprintf(" %.2g %.2g along %s", s.Radius, s.Height, round(p.Rot.Rotate(at(0, 1, 0)))),
			level.HullShape:    fmt.Sprintf(" of %d", len(s.Points)),
		}[s.Kind]
		if p.Pos.Len() > 0.005 {
			text += " at " + round(p.Pos)
		}
	}
	return text
}

func TestShapesAreFitted(t *testing.T) {
	const body = `{"name":"rigidbody","translation":[1,2,3],`
	for nodes, want := range map[string]string{
		`"mesh":1,"scale":[-1,2,0.5]}`:                               "box 2 4 1",
		`"mesh":2}`:                                                  "hull of 4",
		`"mesh":1,"extras":{"shape":"CONVEX_HULL"}}`:                 "hull of 8",
		`"mesh":2,"extras":{"shape":"box"}}`:                         "box 1 2 3 at 0.5 1 1.5",
		`"mesh":1,"scale":[1,2,1],"extras":{"shape":"sphere"}}`:      "sphere 2",
		`"mesh":1,"scale":[0.2,1,0.3],"extras":{"shape":"capsule"}}`: "capsule 0.3 2 along 0 1 0",
		`"mesh":1,"scale":[1,0.2,0.3],"extras":{"shape":"capsule"}}`: "capsule 0.3 2 along 1 0 0",
		`"mesh":1,"scale":[0.4,0.2,1],"extras":{"shape":"capsule"}}`: "capsule 0.4 2 along 0 0 1",
		`"scale":[0.5,1,2]}`:                                         "box 1 2 4",
		`"extras":{"rigid_body":"ball"}}`:                            "",
		`"extras":{"rigid_body":"ball","shape":"sphere"}}`:           "sphere 1",

		`"mesh":1,"children":[2]},{"name":"knob","translation":[0,2,0],"extras":{"shape":"sphere"}}`:                  "box 2 2 2 sphere 1 at 0 2 0",
		`"mesh":1,"children":[2,3]},{"name":"label","mesh":0,"extras":{"solid":false}},{"name":"handle"}`:             "box 2 2 2",
		`"mesh":1,"children":[2],"extras":{"shape":"box"}},{"name":"lid","mesh":1,"translation":[0,2,0]}`:             "box 2 4 2 at 0 1 0",
		`"children":[2,3],"extras":{"shape":"compound"}},{"mesh":1,"translation":[0,1,0]},{"mesh":2}`:                 "box 2 2 2 at 0 1 0 hull of 4",
		`"children":[2]},{"name":"a","children":[3],"extras":{"shape":"sphere"}},{"mesh":1,"scale":[0.25,0.25,0.25]}`: "sphere 0.25",
	} {
		b := onlyBody(t, "a.gltf", cubes(body+nodes), load.Options{})
		if got := outline(b); got != "1 2 3: "+want {
			t.Errorf("%s gives %q, want %q", nodes, got, want)
		}
	}
}

func TestABodyFarFromItsNodesOriginIsCentredOnItsMesh(t *testing.T) {
	b := onlyBody(t, "a.gltf", cubes(`{"name":"rigidbody","children":[2]},{"mesh":1,"translation":[500,1,0]}`), load.Options{})
	if got := outline(b); got != "500 1 0: box 2 2 2" {
		t.Error(got)
	}
	b = onlyBody(t, "a.obj", wedgeOBJ+objOf("crate_rigidbody", level.Cuboid(geom.Box{Max: at(2, 4, 6)})), load.Options{Up: load.Z})
	if got := outline(b); got != "1 3 -2: box 2 6 4" || b.Rot != (geom.Quat{W: 1}) {
		t.Error(got, b.Rot)
	}
}

func TestDenseMeshesAreReduced(t *testing.T) {
	egg := globe(50, 100)
	for i := range egg {
		for j := range egg[i] {
			egg[i][j].Y *= 4
		}
	}
	for _, c := range []struct {
		name          string
		mesh          []level.Triangle
		kind          level.ShapeKind
		volume, least float64
	}{
		{"ball", globe(8, 16), level.SphereShape, 4 * math.Pi / 3, 0.99},
		{"egg", egg, level.HullShape, 16 * math.Pi / 3, 0.85},
		{"drum", lathe([]geom.Vec2{{Y: -1}, {X: 1, Y: -1}, {X: 1, Y: 1}, {Y: 1}}, 1000), level.HullShape, 2 * math.Pi, 0.97},
	} {
		b := onlyBody(t, "a.obj", wedgeOBJ+objOf("rigidbody", c.mesh), load.Options{})
		kept := solidOf(t, b.Shape).Volume() / c.volume
		t.Logf("%s: %d points keep %.3f of the volume", c.name, len(b.Shape.Points), kept)
		if b.Shape.Kind != c.kind || kept < c.least || kept > 1.001 {
			t.Errorf("%s: a %v with %.3f of the volume", c.name, b.Shape.Kind, kept)
		}
	}
}

func TestWhatTheSolverWouldRefuseDoesNotLoad(t *testing.T) {
	for nodes, want := range map[string]string{
		`"mesh":0}`:                     `nodes[1]: "rigidbody": shape: a hull needs 4`,
		`"mesh":2,"scale":[1,0.001,1]}`: "shape: the hull is flat",
		`"mesh":1,"scale":[1,0.001,1]}`: "shape: a box's side must be from 0.01 to 200",
		`"mesh":1,"scale":[1,1,101]}`:   "shape: a box's side must be",
		`"mesh":1,"scale":[1,0,1]}`:     "its scale is 0",
		`"translation":[2e6,0,0]}`:      "from the origin",

		`"mesh":1,"children":[2]},{"name":"label","mesh":0}`:                       `nodes[2]: "label": shape: a hull needs 4 to 4096 points, and has 3; give it "solid": false`,
		`"mesh":1,"children":[2]},{"name":"far","mesh":1,"translation":[300,0,0]}`: "part 1: each coordinate",
	} {
		_, err := read("a.gltf", cubes(`{"name":"rigidbody",`+nodes), load.Options{})
		wantError(t, err, want)
	}
}
