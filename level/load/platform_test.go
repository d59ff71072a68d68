package load_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level/load"
)

const lift = `{"name":"lift","mesh":0}`

func TestEveryInterpolationIsFollowedToAMillimetre(t *testing.T) {
	late := slide(1, 2, 0, 4, 0)
	late.times = []float32{0.5, 1.5, 2.5}
	stepped := slide(1, 2, 1, 3, 1)
	stepped.how = "STEP"
	// x = s(s-1)(s-2), whose middle lies on the line between its ends.
	cubic := slide(1, 2, 9, 0, 2, 2, 0, 9)
	cubic.how, cubic.times = "CUBICSPLINE", []float32{0, 2}
	var dense []float32
	for i := range 101 {
		dense = append(dense, float32(i)/25)
	}
	quantised := turn(1, 4, 0, 90, 180, 270, 360)
	quantised.values = []int16{0, 0, 0, 32767, 0, 23170, 0, 23170, 0, 32767, 0, 0, 0, -23170, 0, 23170, 0, 0, 0, 32767}
	halves := turn(1, 4, 0, 180, 360)
	halves.values = []float32{0, 0, 0, 1, 0, 1, 0, -4e-8, 0, 0, 0, -1}
	eased := track{node: 1, path: "rotation", how: "CUBICSPLINE", times: []float32{0, 1}, values: []float32{7: 1, 17: 1, 23: 0}}

	shuttle := func(s float64) geom.Vec3 { return at(4*thereAndBack(s, 1), 0, 2) }
	spin := func(s float64) geom.Vec3 { return yawed(s*math.Pi/2, wedge[1]) }
	for name, c := range map[string]struct {
		track   track
		seconds float64
		keys    int
		trail   func(s float64) geom.Vec3
	}{
		"closed":         {slide(1, 2, 0, 4, 0), 2, 3, shuttle},
		"open and dense": {slide(1, 1, dense...), 2, 3, shuttle},
		"starting late":  {late, 2, 3, shuttle},
		"step":           {stepped, 2, 5, func(s float64) geom.Vec3 { return at(1+2*math.Floor(s), 0, 2) }},
		"cubic":          {cubic, 2, 80, func(s float64) geom.Vec3 { return at(s*(s-1)*(s-2), 0, 2) }},
		"thirds":         {turn(1, 4, 0, 120, 240, 360), 4, 2, spin},
		"halves":         {halves, 4, 2, spin},
		"quantised":      {quantised, 4, 2, spin},
		"cubic turn": {eased, 2, 400, func(s float64) geom.Vec3 {
			u := thereAndBack(s, 1)
			u = u * u * (3 - 2*u)
			return yawed(2*math.Atan2(u, 1-u), wedge[1])
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r, platforms := platformsOf(t, 1, animated(lift, c.track), load.Options{})
			wantTrail(t, platforms[0], c.seconds, c.trail)
			wantTriangles(t, r, wedge)
			wantWarnings(t, r)
			if p := platforms[0]; len(p.Path) > c.keys || p.Name != "lift" || p.Driven || r.Triangles != 2 {
				t.Errorf("%d triangles in all, and %+v", r.Triangles, p)
			}
		})
	}
}

func TestAPlatformKeepsItsParentsAndCarriesItsChildren(t *testing.T) {
	file := animated(`{"scale":[-200,200,200],"translation":[0,0,100],"children":[2]},
		{"name":"cart","rotation":[0,1,0,1],"children":[3,4]},{"mesh":0,"translation":[0,1,0]},{"name":"trigger","mesh":0}`, slide(2, 1, 0, 1))
	r, platforms := platformsOf(t, 1, file, load.Options{Scale: 0.01})
	cart := platforms[0]
	// A mirrored triangle is rewound, so its second corner is the wedge's third.
	wantTrail(t, cart, 2, func(s float64) geom.Vec3 { return at(-2*thereAndBack(s, 1), 2, -1) })
	if len(cart.Triangles) != 1 || cart.Triangles[0].Normal().Y < 0.99 || math.Abs(cart.Path[0].Yaw+math.Pi/2) > 1e-9 {
		t.Errorf("%+v", cart)
	}
	still, _ := platformsOf(t, 0, file, load.Options{Scale: 0.01, NoAnimations: true})
	if still.Bounds != r.Bounds || still.Triangles != r.Triangles || len(still.Source.Triangles) != 2 {
		t.Errorf("at rest %+v, and animated %+v", still, r)
	}
}

func TestAZUpTurntableIsAPlatform(t *testing.T) {
	_, platforms := platformsOf(t, 1, animated(`{"children":[2]},{"mesh":0,"rotation":[1,0,0,1]}`,
		roll(1, at(0, 0, 1), 4, 0, 120, 240, 360)), load.Options{Up: load.Z})
	wantTrail(t, platforms[0], 4, func(s float64) geom.Vec3 { return yawed(s*math.Pi/2, wedge[1]) })
}

func TestNestedAnimationsLoopTogether(t *testing.T) {
	_, platforms := platformsOf(t, 2, animated(`{"name":"table","mesh":0,"children":[2]},`+lift,
		turn(1, 4.0/3, 0, -120, -240, -360).in("a"), slide(2, 1, 1, 3).in("b")), load.Options{})
	wantTrail(t, platforms[0], 4.0/3, func(s float64) geom.Vec3 { return yawed(-1.5*math.Pi*s, wedge[1]) })
	wantTrail(t, platforms[1], 4, func(s float64) geom.Vec3 { return yawed(-1.5*math.Pi*s, at(1+2*thereAndBack(s, 1), 0, 2)) })
}

func TestAFerrisWheelAndItsLevelCabinArePlatforms(t *testing.T) {
	z := at(0, 0, 1)
	r, platforms := platformsOf(t, 2, animated(`{"name":"wheel","mesh":0,"children":[2]},{"mesh":0,"translation":[5,0,0]}`,
		roll(1, z, 6, 0, 120, 240, 360), roll(2, z, 6, 0, -120, -240, -360)), load.Options{})
	wantTrail(t, platforms[1], 6, func(s float64) geom.Vec3 { return at(5*math.Cos(s*math.Pi/3), 5*math.Sin(s*math.Pi/3), 2) })
	wantTriangles(t, r, wedge)
	wantWarnings(t, r)
}

func TestADrivenPlatformPlaysOnce(t *testing.T) {
	for nodes, driven := range map[string]bool{
		`{"children":[2]},{"mesh":0,"extras":{"driven":true}}`:                      true,
		`{"children":[2]},{"mesh":0,"name":"Door_Driven.001"}`:                      true,
		`{"children":[2],"name":"DrivenGate"},{"mesh":0}`:                           true,
		`{"children":[2]},{"mesh":0,"name":"driven cog","extras":{"driven":false}}`: false,
		`{"children":[2]},{"mesh":0,"name":"wind driven mill"}`:                     false,
	} {
		_, platforms := platformsOf(t, 1, animated(nodes, turn(2, 1, 0, 90)), load.Options{})
		if platforms[0].Driven != driven {
			t.Errorf("%s: want driven %v", nodes, driven)
		} else if driven {
			wantTrail(t, platforms[0], 1, func(s float64) geom.Vec3 { return yawed(s*math.Pi/2, wedge[1]) })
		}
	}
}

func TestWhatCannotBeAPlatformStaysAtRest(t *testing.T) {
	grow := track{node: 1, path: "scale", times: []float32{0, 1}, values: []float32{1, 1, 1, 2, 2, 2}}
	pair := `{"name":"lift","mesh":0,"children":[2]},`
	for name, c := range map[string]struct {
		file              string
		platforms, static int
		warnings          []string
	}{
		"growing":     {animated(lift, grow), 0, 2, []string{`"lift" is not played: it changes size`}},
		"endless":     {animated(lift, slide(1, 1e9, 0, 1)), 0, 2, []string{"over 4 hours"}},
		"far":         {animated(lift, slide(1, 1, 0, 2e6)), 0, 2, []string{"within a million"}},
		"constant":    {animated(lift, slide(1, 1, 0, 0), turn(1, 1, 0, 0)), 0, 2, nil},
		"noisy":       {animated(lift, slide(1, 1, 0, 1e-5, 0)), 0, 2, nil},
		"a skeleton":  {animated(`{"mesh":0,"skin":0,"children":[2]},{}`, grow, turn(2, 1, 0, 9)), 0, 1, nil},
		"a fan":       {animated(pair+`{"name":"fan","mesh":0}`, slide(1, 1, 0, 1), roll(2, at(1, 0, 0), 1, 0, 90)), 2, 1, nil},
		"a lift door": {animated(pair+`{"name":"driven","mesh":0}`, slide(1, 1, 0, 1), turn(2, 1, 0, 90)), 1, 1, []string{`it is driven, but "lift" above it loops`}},
		"two actions": {animated(lift, slide(1, 1, 0, 0).in("idle"), slide(1, 1, 0, 1).in("up"), slide(1, 1, 1, 0).in("down")), 1, 1, []string{`only the first, "up"`}},
		"twins":       {animated(pair+lift, slide(1, 1, 0, 1), slide(2, 1, 0, 1)), 2, 1, []string{`nodes[2]: the platform is called "lift.2"`}},
	} {
		t.Run(name, func(t *testing.T) {
			r, _ := platformsOf(t, c.platforms, c.file, load.Options{})
			wantWarnings(t, r, c.warnings...)
			checkAnyFile(t, "a.gltf", c.file)
			if len(r.Source.Triangles) != c.static {
				t.Errorf("%d static triangles, want %d", len(r.Source.Triangles), c.static)
			}
		})
	}
}

func TestASmallFileCannotDemandEndlessSampling(t *testing.T) {
	file := animated(`{"children":[2]},`+lift, turn(1, 0.01, 0, 120, 240, 360).in("a"), slide(2, 3600, 1, 900).in("b"))
	r, _ := platformsOf(t, 0, file, load.Options{MaxTriangles: 10})
	wantWarnings(t, r, "more animation than Gait reads", "more animation than Gait reads")
}

func TestBadAnimationsAreExplainedAndCanBeIgnored(t *testing.T) {
	good := animated(lift, slide(1, 1, 0, 1))
	keys := func(path, how string, times []float32, values ...float32) string {
		return animated(lift, track{node: 1, path: path, how: how, times: times, values: values})
	}
	var crowd []string
	var tracks []track
	for i := range 1024 {
		crowd, tracks = append(crowd, fmt.Sprint(i+2)), append(tracks, slide(i+2, 1, 0, 1))
	}
	for want, file := range map[string]string{
		"animations[0]: channels[0]: nodes[7] does not":   strings.Replace(good, `"node":1`, `"node":7`, 1),
		"channels[0]: samplers[3] does not exist":         strings.Replace(good, `"sampler":0`, `"sampler":3`, 1),
		"samplers[0]: input: accessors[0] is VEC3":        strings.Replace(good, `"input":1`, `"input":0`, 1),
		"output: accessors[2] is VEC3, want VEC4":         strings.Replace(good, "translation", "rotation", 1),
		"found string, want an array":                     strings.Replace(good, `"samplers":`, `"samplers":"","x":`, 1),
		`interpolation is "BOUNCE"`:                       keys("scale", "BOUNCE", []float32{0}, 1, 1, 1),
		"1 times and 1 values, but needs a time, and 3 v": keys("scale", "CUBICSPLINE", []float32{0}, 1, 1, 1),
		"0 times and 0 values":                            keys("scale", "", nil),
		"key 1 is at 1 s, but times must rise":            keys("scale", "", []float32{2, 1}, 1, 1, 1, 1, 1, 1),
		"key 0 is not finite":                             keys("scale", "", []float32{0}, 1, float32(math.NaN()), 1),
		"key 0: the rotation is all zeros":                keys("rotation", "", []float32{0}, 0, 0, 0, 0),
		"everything solid is animated":                    animated("{}", slide(0, 1, 0, 1)),
		"over 1023 solid nodes are animated":              animated(`{"children":[`+strings.Join(crowd, ",")+"]}"+strings.Repeat(`,{"mesh":0}`, 1024), tracks...),
	} {
		_, err := read("a.gltf", file, load.Options{})
		wantError(t, err, "a.gltf: ", want, "--no-animations")
		platformsOf(t, 0, file, load.Options{NoAnimations: true})
	}
}
