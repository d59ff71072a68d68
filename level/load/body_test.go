package load_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load"
)

// cubes returns a file whose nodes[0] is a still wedge, and whose nodes[1] is the only
// other root. Mesh 1 is a cube from -1 to 1, and mesh 2 is lopsided.
func cubes(nodes string) string {
	d := doc{roots: "0,1", nodes: `{"mesh":0},` + nodes}
	var meshes, accessors []string
	for i, mesh := range [][]level.Triangle{{wedge}, cube, lopsided} {
		meshes = append(meshes, fmt.Sprintf(`{"primitives":[{"attributes":{"POSITION":%d}}]}`, i))
		accessors = append(accessors, accessor(len(d.data), 5126, 3*len(mesh), "VEC3", ""))
		for _, t := range mesh {
			for _, p := range t {
				d.data = append(d.data, pack([]float32{float32(p.X), float32(p.Y), float32(p.Z)})...)
			}
		}
	}
	d.meshes, d.accessors = strings.Join(meshes, ","), strings.Join(accessors, ",")
	return d.String()
}

func crate(extras string) string { return cubes(`{"name":"Crate","mesh":1,"extras":{` + extras + `}}`) }

func onlyBody(t *testing.T, name, content string, opts load.Options) level.Body {
	t.Helper()
	r := mustRead(t, name, content, opts)
	if len(r.Source.Bodies) != 1 || len(r.Source.Triangles) != 1 {
		t.Fatalf("%d bodies and %d fixed triangles, want one of each", len(r.Source.Bodies), len(r.Source.Triangles))
	}
	return r.Source.Bodies[0]
}

func bodyNames(r *load.Result) (names []string) {
	for _, b := range r.Source.Bodies {
		names = append(names, b.Name)
	}
	return names
}

func TestOnlyAMarkMakesABody(t *testing.T) {
	for node, want := range map[string]bool{
		`"name":"crate_rigidbody"`:                            true,
		`"name":"RigidBody.002"`:                              true,
		`"name":"barrel rigid_body.001"`:                      true,
		`"name":"spawn_crate","extras":{"rigid_body":true}`:   true,
		`"name":"goal_trigger","extras":{"rigid_body":"net"}`: true,
		`"extras":{"rigid_body":""}`:                          true,
		`"name":"Body"`:                                       false,
		`"name":"crate"`:                                      false,
		`"name":"RigidBodies"`:                                false,
		`"name":"frigid body"`:                                false,
		`"name":"rigidbody","extras":{"rigid_body":0}`:        false,
		`"name":"Sign","extras":{"body":"Welcome","kind":"sign","mass":"heavy","shape":"round"}`: false,
	} {
		r := mustRead(t, "a.gltf", cubes(`{"mesh":1,`+node+`}`), load.Options{})
		if got := len(r.Source.Bodies) == 1; got != want || (len(r.Source.Triangles) == 1) != want || len(r.Source.Spawns) > 0 {
			t.Errorf("%s: %d bodies, %d fixed triangles, %d spawns", node, len(r.Source.Bodies), len(r.Source.Triangles), len(r.Source.Spawns))
		}
	}
}

func TestExtrasAsBlenderWritesThemGiveTheSameBody(t *testing.T) {
	want := level.Body{
		Name: "Crate", Shape: level.Shape{Kind: level.SphereShape, Radius: 1},
		Mass: new(20.0), Friction: new(0.3), Bounce: new(0.0), Damping: new(0.1), SpinDamping: new(2.0), GravityScale: new(-0.5),
		Layer: new(3), Sensor: new(true), Fixed: new(false),
	}
	want.Rot.W = 1
	for _, extras := range []string{
		`"rigid_body":true,"shape":"sphere","mass":20,"friction":0.3,"bounce":0,"damping":0.1,"spin_damping":2,"gravity_scale":-0.5,"layer":3,"sensor":true,"fixed":false`,
		`"Rigid Body":1.0,"Shape":"SPHERE","MASS":"20","Friction":0.30000001192092896,"Bounce":0.0,"Damping":".1","SpinDamping":2,"gravityScale":" -0.5 ","Layer":3.0,"Sensor":1,"Fixed":0`,
		`"_RNA_UI":{"mass":{"min":0}},"RIGIDBODY":"True","shape ":"Sphere ","mass":"2e1","Mass":20,"friction":"0.3","bounce":"0","damping":0.10000000149011612,"spin-damping":"2.0","Gravity Scale":-0.5,"layer":"3","sensor":"1","fixed":"FALSE"`,
	} {
		if got := onlyBody(t, "a.gltf", crate(extras), load.Options{}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v", extras, got)
		}
	}
	if b := onlyBody(t, "a.gltf", crate(`"rigid_body":" Oil drum","mass":null`), load.Options{}); b.Kind != "Oil drum" || b.Mass != nil || b.Sensor != nil || b.Layer != nil {
		t.Errorf("what a node leaves out must be left to its kind: %+v", b)
	}
}

func TestABadValueNamesItsNodeAndKey(t *testing.T) {
	for extras, want := range map[string]string{
		`"mass":"heavy"`:      `mass must be a number such as 0.5, not "heavy"`,
		`"mass":"1,5"`:        `mass must be a number such as 0.5, not "1,5"`,
		`"mass":0`:            "mass must be from 0.001",
		`"mass":1,"Mass":2`:   "mass is given twice",
		`"friction":"NaN"`:    "friction must be a number",
		`"bounce":1.5`:        "bounce must be from 0 to 1",
		`"damping":[1]`:       "damping must be a number",
		`"gravityScale":true`: "gravity_scale must be a number",
		`"layer":1.5`:         "layer must be a whole number",
		`"layer":15`:          "layer must be from 0 to 14",
		`"sensor":2`:          "sensor must be true or false",
		`"fixed":""`:          "fixed must be true or false",
		`"shape":"cone"`:      "shape must be box, sphere, capsule, hull or compound",
		`"rigid_body":7`:      "rigid_body must be true, false or the name of a kind",
		`"rigid_body":{}`:     "rigid_body must be",
	} {
		_, err := read("a.gltf", crate(`"rigid_body":true,`+extras), load.Options{})
		wantError(t, err, `a.gltf: nodes[1]: "Crate": `+want)
	}
}

func TestOptionsAndBodies(t *testing.T) {
	file := cubes(`{"name":"Props","children":[2,4]},{"name":"a_rigidbody","children":[3]},{"name":"lid","mesh":1},{"name":"floor","mesh":0}`)
	for _, c := range []struct {
		opts   load.Options
		bodies []string
	}{
		{load.Options{Solid: []string{"floor"}}, []string{"a_rigidbody"}},
		{load.Options{Solid: []string{"*"}}, []string{"a_rigidbody"}},
		{load.Options{NotSolid: []string{"a_*"}}, nil},
		{load.Options{NotSolid: []string{"Props"}}, nil},
	} {
		r := mustRead(t, "a.gltf", file, c.opts)
		if !slices.Equal(bodyNames(r), c.bodies) || len(r.Source.Triangles) > 2 {
			t.Errorf("%+v gives bodies %q and %d fixed triangles", c.opts, bodyNames(r), len(r.Source.Triangles))
		}
	}
}

func TestABodyIsNoPartOfAPlatformOrOfAnotherBody(t *testing.T) {
	r, platforms := platformsOf(t, 1, animated(`{"name":"lift","mesh":0,"children":[2]},
		{"name":"rigidbody","mesh":0,"extras":{"shape":"sphere"},"children":[3]},{"name":"rigidbody","translation":[0,5,0]}`,
		slide(1, 2, 0, 1, 0), slide(2, 2, 0, 1, 0)), load.Options{})
	if len(platforms[0].Triangles) != 1 || !slices.Equal(bodyNames(r), []string{"rigidbody", "rigidbody.2"}) || r.Source.Bodies[1].Pos != at(0, 5, 0) {
		t.Errorf("%d triangles in the platform, and bodies %+v", len(platforms[0].Triangles), r.Source.Bodies)
	}
	wantWarnings(t, r, "bodies that were renamed", "bodies whose animations are not played: 1")
}

func TestEachInstanceIsABody(t *testing.T) {
	d := instanced
	d.roots, d.nodes = "0,1", `{"name":"ball","extras":{"rigid_body":1,"shape":"sphere"},`+d.nodes[1:]+`,{"mesh":0}`
	r := mustRead(t, "a.gltf", d.String(), load.Options{})
	if !slices.Equal(bodyNames(r), []string{"ball", "ball.2"}) || !near(r.Source.Bodies[1].Pos, at(15, 1, 0), 1e-9) {
		t.Errorf("bodies %+v", r.Source.Bodies)
	}
	wantWarnings(t, r)
}

// family returns a node with some children that are all alike.
func family(parent, child string, count int) string {
	var children []string
	for i := range count {
		children = append(children, fmt.Sprint(i+2))
	}
	return cubes(`{` + parent + `,"children":[` + strings.Join(children, ",") + `]}` + strings.Repeat(`,{`+child+`}`, count))
}

func TestBodiesAndPartsAreLimited(t *testing.T) {
	const props, loose, table, leg = `"name":"Props"`, `"extras":{"rigid_body":"crate"}`, `"name":"table_rigidbody"`, `"name":"leg","mesh":1`
	if r := mustRead(t, "a.gltf", family(props, loose, level.MaxBodies), load.Options{}); len(r.Source.Bodies) != level.MaxBodies {
		t.Errorf("%d bodies", len(r.Source.Bodies))
	}
	_, err := read("a.gltf", family(props, loose, level.MaxBodies+1), load.Options{})
	wantError(t, err, "nodes[1026]", "over 1024 bodies")

	if b := onlyBody(t, "a.gltf", family(table, leg, level.MaxParts), load.Options{}); len(b.Shape.Parts) != level.MaxParts {
		t.Errorf("%d parts", len(b.Shape.Parts))
	}
	_, err = read("a.gltf", family(table, leg, level.MaxParts+1), load.Options{})
	wantError(t, err, `"table_rigidbody": its shape has 33 parts, over the limit of 32`)
}
