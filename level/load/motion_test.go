package load_test

import (
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level/load"
)

func motion(content, animation, node string, opts load.MotionOptions) (geom.Curve, error) {
	return load.Motion(fstest.MapFS{"a.gltf": {Data: []byte(content)}}, "a.gltf", animation, node, opts)
}

// hero is rigged as Mixamo does it: in centimetres, under an armature that lies on
// its back, so that the bones' Y is forward and their -Z is up.
var hero = animated(`{"name":"Armature","rotation":[1,0,0,1],"scale":[0.01,0.01,0.01],"children":[2]},
	{"name":"mixamorig:Hips","children":[3]},{"name":"Head","translation":[0,0,-50]}`,
	roll(3, at(1, 0, 0), 1, 0, 30).in("Leap"), slide(1, 1, 0, 0).in("Leap"),
	track{animation: "Leap", node: 2, path: "translation", times: evenly(1, 3), values: []float32{5, 10, -100, 5, 160, -150, 55, 310, -100}},
	roll(2, at(0, 0, -1), 1, 20, 155, 290).in("Leap"), roll(3, at(1, 0, 0), 1, 0, 30).in("Nod"), slide(1, 1, 0, 0).in("Idle"))

func TestRootMotionIsRelativeToTheFirstKeyAndInMetres(t *testing.T) {
	draco := strings.Replace(hero, `"animations"`, `"extensionsRequired":["KHR_draco_mesh_compression"],"animations"`, 1)
	for _, c := range []struct {
		file, node  string
		opts        load.MotionOptions
		middle, end geom.Vec3
		degrees     float64
	}{
		{hero, "", load.MotionOptions{}, at(0, 0.5, 1.5), at(0.5, 0, 3), 270},
		{draco, "*hips", load.MotionOptions{NoVertical: true}, at(0, 0, 1.5), at(0.5, 0, 3), 270},
		{hero, "Head", load.MotionOptions{NoTurn: true}, at(0, 0.5, 1.5), at(0.5, 0, 3), 0},
		{hero, "", load.MotionOptions{Scale: 2, LeftHanded: true}, at(0, 1, 3), at(-1, 0, 6), -270},
	} {
		curve, err := motion(c.file, "Leap", c.node, c.opts)
		if err != nil || len(curve) != 3 {
			t.Fatalf("%+v: %v, %v", c.opts, curve, err)
		}
		if curve[0] != (geom.Key{}) || curve.Duration() != 1 || !near(curve.At(0.5).Pos, c.middle, 1e-6) ||
			!near(curve[2].Pos, c.end, 1e-6) || math.Abs(geom.Degrees(curve[2].Yaw)-c.degrees) > 1e-3 {
			t.Errorf("%+v: %v", c.opts, curve)
		}
	}
}

func TestLeaningIsNotTurning(t *testing.T) {
	curve, err := motion(animated("{}", roll(1, at(1, 0, 1), 1, 0, 120)), "", "", load.MotionOptions{})
	if err != nil || len(curve) != 2 || math.Abs(curve[1].Yaw) > 1e-6 {
		t.Errorf("%v, %v", curve, err)
	}
}

func TestMotionErrorsListTheChoices(t *testing.T) {
	for want, args := range map[string][3]string{
		`no animation is named "leap"; the file has "Leap", "Nod", "Idle"`:  {hero, "leap"},
		`name one of its animations: "Leap", "Nod", "Idle"`:                 {hero},
		`no node is named "Tail"; the animation moves "mixamorig:Hips", "H`: {hero, "Leap", "Tail"},
		`"mixamorig:Hips" stays still; the animation moves "Head"`:          {hero, "Nod", "*Hips"},
		`"Idle": the animation moves no node`:                               {hero, "Idle"},
		"the file has no animations":                                        {doc{}.String()},
	} {
		_, err := motion(args[0], args[1], args[2], load.MotionOptions{})
		wantError(t, err, "a.gltf: ", want)
	}
}
