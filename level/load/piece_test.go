package load_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load"
)

// piecesOf reads a file whose node 0 is plain ground, and whose node 1 is the root of the rest.
func piecesOf(t *testing.T, nodes string) (*load.Result, []level.Piece) {
	t.Helper()
	r := mustRead(t, "a.gltf", doc{roots: "0,1", nodes: `{"mesh":0},` + nodes}.String(), load.Options{})
	if _, err := level.Bake(r.Source); err != nil {
		t.Fatal(err)
	}
	return r, r.Source.Pieces
}

func sameSurface(a, b level.Surface) bool {
	return a.OneWay == b.OneWay && a.Slippery == b.Slippery && near(a.Conveyor, b.Conveyor, 1e-9)
}

func TestSurfacesAreReadAsPeopleTypeThem(t *testing.T) {
	for node, want := range map[string]level.Surface{
		`"extras":{"one_way":true}`:                             {OneWay: true},
		`"extras":{"One Way":1}`:                                {OneWay: true},
		`"extras":{"oneWay":"True"}`:                            {OneWay: true},
		`"extras":{"slippery":1}`:                               {Slippery: 1},
		`"extras":{"slippery":true}`:                            {Slippery: 1},
		`"extras":{"slippery":0.30000001192092896}`:             {Slippery: 0.3},
		`"extras":{"conveyor":-2}`:                              {Conveyor: at(0, 0, -2)},
		`"extras":{"conveyor":[2, 0, 1]}`:                       {Conveyor: at(2, 0, 1)},
		`"extras":{"conveyor":"(2,0,1)"}`:                       {Conveyor: at(2, 0, 1)},
		`"extras":{"conveyor":2},"rotation":[0,1,0,1]`:          {Conveyor: at(2, 0, 0)},
		`"extras":{"conveyor":[0,0,2]},"rotation":[0,1,0,1]`:    {Conveyor: at(2, 0, 0)},
		`"extras":{"conveyor":[0,0,2]},"scale":[5,5,5]`:         {Conveyor: at(0, 0, 2)},
		`"name":"shelf-slippery-oneway.001"`:                    {OneWay: true, Slippery: 1},
		`"name":"shelf-slippery-oneway","extras":{"one_way":0}`: {Slippery: 1},
	} {
		r, pieces := piecesOf(t, `{"mesh":0,`+node+`}`)
		if len(pieces) != 1 || !sameSurface(pieces[0].Surface, want) || pieces[0].Prefab || len(r.Source.Triangles) != 1 || len(r.Warnings) > 0 {
			t.Errorf("%s gives %+v and %q, want %+v", node, pieces, r.Warnings, want)
		}
	}
}

func TestMistakesWarnAndLeaveTheNodeAsItWas(t *testing.T) {
	for node, warning := range map[string]string{
		`"extras":{"slippery":7}`:               "slippery must be true, false or a number from 0 to 1, not 7",
		`"extras":{"one_way":"up"}`:             "one_way must be true or false",
		`"extras":{"prefab":"Assets/a.prefab"}`: "prefab must be true or false",
		`"extras":{"conveyor":[1,2]}`:           "conveyor must be a speed or three numbers",
		`"extras":{"conveyor":[]}`:              "conveyor must be a speed or three numbers",
		`"extras":{"conveyor":[[1],2,3]}`:       "conveyor must be a speed or three numbers",
		`"extras":{"conveyor":1e9}`:             "up to 100 m/s",
		`"extras":{"conveyor":[0,2,0]}`:         "Blender does not convert",
		`"extras":{"conveyer":2}`:               "did you mean conveyor?",
		`"extras":{"Removeable":1}`:             "did you mean removable?",
		`"extras":{"slipery":1}`:                "did you mean slippery?",
		`"extras":{"perfab":1}`:                 "did you mean prefab?",
		`"extras":{"prefab":0,"conveyor":0}`:    "",
		`"name":"Wall_Prefab"`:                  "",
		`"name":"Conveyor.001"`:                 "",
		`"name":"one way sign"`:                 "",
	} {
		r, pieces := piecesOf(t, `{"mesh":0,`+node+`}`)
		if got := strings.Join(r.Warnings, ""); len(pieces) > 0 || len(r.Source.Triangles) != 2 || !strings.Contains(got, warning) || warning == "" && got != "" {
			t.Errorf("%s gives %+v and %q, want %q", node, pieces, got, warning)
		}
	}
}

func TestChildrenInheritASurface(t *testing.T) {
	r, pieces := piecesOf(t, `{"extras":{"slippery":0.5,"conveyor":1},"children":[2,3,4]},{"mesh":0,"name":"a","rotation":[0,1,0,1]},
		{"mesh":0,"name":"a","extras":{"one_way":1,"conveyor":0}},{"mesh":0,"extras":{"slippery":0,"conveyor":false}}`)
	want := []level.Piece{{Name: "a", Surface: level.Surface{Slippery: 0.5, Conveyor: at(0, 0, 1)}}, {Surface: level.Surface{OneWay: true, Slippery: 0.5}}}
	if !slices.EqualFunc(pieces, want, func(a, b level.Piece) bool { return a.Name == b.Name && sameSurface(a.Surface, b.Surface) }) {
		t.Errorf("%+v", pieces)
	}
	wantTriangles(t, r, wedge, wedge)
	wantWarnings(t, r)
}

func TestAPrefabIsItsNodeAndDescendantsInItsOwnFrame(t *testing.T) {
	r, pieces := piecesOf(t, `{"name":"hut","extras":{"prefab":1,"conveyor":3},"translation":[50,1,0],"rotation":[0,1,0,1],"scale":[2,2,2],"children":[2,3,4]},
		{"mesh":0},{"mesh":0,"name":"roof-removable","translation":[0,1,0]},{"mesh":0,"name":"trigger"}`)
	twice := level.Triangle{wedge[0], wedge[1].Scale(2), wedge[2].Scale(2)}
	if len(pieces) != 1 || len(pieces[0].Triangles) != 2 {
		t.Fatalf("%+v", pieces)
	}
	if p := pieces[0]; p.Name != "hut" || !p.Prefab || !sameCorners(p.Triangles[0], twice, 1e-9) ||
		!sameCorners(p.Triangles[1], moved(twice, at(0, 2, 0)), 1e-9) || !near(p.Surface.Conveyor, at(0, 0, 3), 1e-9) {
		t.Errorf("%+v", p)
	}
	wantTriangles(t, r, wedge)
}

func TestARemovablePartStaysInTheWorldsFrame(t *testing.T) {
	r, pieces := piecesOf(t, `{"name":"bridge","extras":{"removable":true},"translation":[5,0,0],"children":[2,3,4,5,6]},{"mesh":0},
		{"mesh":0,"name":"ice-slippery"},{"mesh":0,"name":"bridge-removable"},{"mesh":0,"extras":{"removable":0}},{"name":"air-removable"}`)
	var got []string
	for _, p := range pieces {
		got = append(got, fmt.Sprint(p.Name, " ", len(p.Triangles), p.Triangles[0][0], p.Prefab))
	}
	if want := []string{"bridge 2 {5 0 0} false", "bridge.2 1 {5 0 0} false"}; !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
	wantTriangles(t, r, wedge, moved(wedge, at(5, 0, 0)))
	wantWarnings(t, r, `nothing that is solid and still: 1, starting with "air-removable"`, `renamed`, `"bridge" is one solid`)
}

func TestAnOBJNamesItsPieces(t *testing.T) {
	file := "o floor\n" + wedgeOBJ + "o shelf-oneway\n" + wedgeOBJ + "o wall-prefab\nv 10 1 0\nv 10 3 2\nv 12 1 0\nf -3 -2 -1\n"
	pieces := mustRead(t, "a.obj", file, load.Options{}).Source.Pieces
	if len(pieces) != 2 || pieces[0].Name != "shelf" || !pieces[0].Surface.OneWay || pieces[1].Name != "wall" || pieces[1].Triangles[0][0] != at(-1, 0, -1) {
		t.Errorf("%+v", pieces)
	}
	_, err := read("a.obj", "o wall-prefab\n"+wedgeOBJ, load.Options{})
	wantError(t, err, "everything solid is a prefab")
}

func TestAPlatformHasASurfaceAndAPrefabIsNeverOne(t *testing.T) {
	r, platforms := platformsOf(t, 1, animated(`{"children":[2,3]},{"name":"lift-oneway","mesh":0,"rotation":[0,1,0,1],"extras":{"conveyor":2}},{"name":"fan-prefab","mesh":0}`,
		slide(2, 1, 0, 1), slide(3, 1, 0, 1)), load.Options{})
	if p := platforms[0]; p.Name != "lift" || !sameSurface(p.Surface, level.Surface{OneWay: true, Conveyor: at(0, 0, 2)}) || len(r.Source.Pieces) != 1 {
		t.Errorf("%+v and %+v", p, r.Source.Pieces)
	}
}

func TestTiltsAreFollowedToAMillimetre(t *testing.T) {
	x, slant := at(1, 0, 0), at(1, 2, -1)
	about := func(axis geom.Vec3, degrees func(s float64) float64) func(float64) geom.Vec3 {
		return func(s float64) geom.Vec3 { return geom.AxisAngle(axis, geom.Radians(degrees(s))).Rotate(wedge[1]) }
	}
	rocking, rolling := func(s float64) float64 { return 40*thereAndBack(s, 1) - 20 }, func(s float64) float64 { return 120 * s }
	for name, c := range map[string]struct {
		file    string
		seconds float64
		keys    int
		trail   func(s float64) geom.Vec3
	}{
		"a seesaw":      {animated(lift, roll(1, x, 1, -20, 20)), 2, 3, about(x, rocking)},
		"a log":         {animated(lift, roll(1, at(1, 0, 1), 3, 0, 120, 240, 360)), 3, 2, about(at(1, 0, 1), rolling)},
		"a paddle":      {animated(lift, roll(1, x, 3, 0, 90, 180, 270, 360)), 3, 2, about(x, rolling)},
		"a leaning top": {animated(lift, roll(1, slant, 3, 0, 120, 240, 360)), 3, 400, about(slant, rolling)},
		"turned aside": {animated(`{"rotation":[0,1,0,2],"children":[2]},`+lift, roll(2, x, 1, -20, 20)), 2, 3, func(s float64) geom.Vec3 {
			return yawed(2*math.Atan2(1, 2), about(x, rocking)(s))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r, platforms := platformsOf(t, 1, c.file, load.Options{})
			wantTrail(t, platforms[0], c.seconds, c.trail)
			wantWarnings(t, r)
			if keys := len(platforms[0].Path); keys > c.keys {
				t.Errorf("%d keys, want at most %d", keys, c.keys)
			}
		})
	}
}

func TestADrawbridgeIsDriven(t *testing.T) {
	_, platforms := platformsOf(t, 1, animated(`{"mesh":0,"extras":{"driven":1}}`, roll(1, at(1, 0, 0), 2, 0, -90)), load.Options{})
	if p := platforms[0]; !p.Driven || !near(p.Path.FrameAt(2).World(wedge[1]), at(0, 2, 0), 1e-6) {
		t.Errorf("%+v", p)
	}
}

func TestALevelThatRocksAsAWholeStaysStill(t *testing.T) {
	r, _ := platformsOf(t, 0, animated(`{}`, roll(0, at(1, 0, 0), 1, 0, 5)), load.Options{})
	wantTriangles(t, r, wedge)
	wantWarnings(t, r, "it tilts, and a level needs some ground that stays still")
}
