package load_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/keyframes"
	"github.com/gaitnet/gait/internal/tools/testmodels"
	"github.com/gaitnet/gait/level/load"
	"github.com/gaitnet/gait/rig"
)

// bakeDummy bakes the dummy, after replacing each of some pairs of text in it.
func bakeDummy(opts load.RigOptions, edits ...string) (*load.RigResult, error) {
	text := strings.NewReplacer(edits...).Replace(string(testmodels.Dummy()))
	return load.Rig(fstest.MapFS{"dummy.gltf": {Data: []byte(text)}}, "dummy.gltf", opts)
}

// endsAt returns both ends of every part, at a time of a clip.
func endsAt(clip rig.Clip, seconds float64) (ends []geom.Vec3) {
	tracks, _ := keyframes.Unpack(clip.Keys)
	for _, track := range tracks {
		ends = append(ends, track.At(seconds))
	}
	return ends
}

func TestARigFitsItsBonesAndFollowsThem(t *testing.T) {
	t.Parallel()
	const headHeight, armHeight = testmodels.HeadHeight, testmodels.ArmHeight
	for name, test := range map[string]struct {
		opts  load.RigOptions
		edits []string
		scale float64
		place func(geom.Vec3) geom.Vec3
	}{
		"as it is":      {scale: 1},
		"by its height": {opts: load.RigOptions{Height: 0.9}, scale: 0.5},
		"by a scale":    {opts: load.RigOptions{Scale: 2}, scale: 2},
		"turned":        {opts: load.RigOptions{Turn: math.Pi / 2}, scale: 1, place: geom.Placement{Yaw: math.Pi / 2}.World},
		"mirrored":      {opts: load.RigOptions{LeftHanded: true}, scale: 1, place: func(p geom.Vec3) geom.Vec3 { return at(-p.X, p.Y, p.Z) }},
		"with Z up":     {opts: load.RigOptions{Up: load.Z}, edits: []string{`"Armature",`, `"Armature","rotation":[1,0,0,1],`}, scale: 1},
		// glTF says that a skinned mesh ignores its own node's transform.
		"with its mesh moved": {edits: []string{`"Skin",`, `"Skin","translation":[5,5,5],`}, scale: 1},
	} {
		got, err := bakeDummy(test.opts, test.edits...)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		parts, clips := got.Baked.Parts, got.Baked.Clips
		if len(parts) != 3 || len(clips) != 2 || clips[0].Seconds != 1 || clips[1].Name != "swing" || len(got.Warnings) != 0 ||
			math.Abs(got.Scale-test.scale) > 1e-6 || math.Abs(got.Height-1.8*test.scale) > 1e-6 {
			t.Fatalf("%s: %+v", name, got)
		}
		for i, want := range []rig.Part{{Name: "Body", Radius: 0.2}, {Name: "Head", Radius: testmodels.HeadRadius, Head: true}, {Name: "Arm", Radius: testmodels.ArmRadius}} {
			if p := parts[i]; p.Name != want.Name || p.Head != want.Head || math.Abs(p.Radius/test.scale/want.Radius-1) > 0.04 {
				t.Errorf("%s: %+v is not %+v", name, p, want)
			}
		}
		near := func(what string, ends []geom.Vec3, want geom.Vec3) {
			if want = want.Scale(test.scale); test.place != nil {
				want = test.place(want)
			}
			if min(ends[0].Sub(want).Len(), ends[1].Sub(want).Len()) > 0.02*max(test.scale, 1) {
				t.Errorf("%s: neither end of the %s, %v, is at %v", name, what, ends, want)
			}
		}
		for seconds := 0.0; seconds <= 0.5; seconds += 0.013 {
			sin, cos := math.Sincos(math.Pi * seconds)
			const length = testmodels.ArmEnd - 0.3 - testmodels.ArmRadius
			near("head", endsAt(clips[0], seconds)[2:4], at(testmodels.Sway*(1-math.Abs(1-4*seconds)), headHeight, 0))
			near("arm", endsAt(clips[1], seconds)[4:6], at(0.3+length*cos, armHeight, length*sin))
			near("body", endsAt(clips[1], seconds)[0:2], at(0, 1.3, 0))
		}
	}
}

func TestARigTakesTheBonesRadiiAndClipsThatAreNamed(t *testing.T) {
	t.Parallel()
	got, err := bakeDummy(load.RigOptions{
		Bones: []string{"b*", "Hook", "head"}, Heads: []string{"Hook"}, Clips: []string{"swing"}, Radii: map[string]float64{"*": 0.3, "Hook": 0.1},
	})
	if err != nil {
		t.Fatal(err)
	}
	if parts := fmt.Sprint(got.Baked.Parts); parts != "[{Body 0.3 false} {Head 0.3 false} {Hook 0.1 true}]" || len(got.Baked.Clips) != 1 {
		t.Fatalf("%+v", got)
	}
	if hook := endsAt(got.Baked.Clips[0], 0.5)[4]; hook.Sub(at(0.3, 1.3, 2)).Len() > 0.002 {
		t.Errorf("the hook is at %v", hook)
	}
	// The nose moves with the head, and the arm with nothing that was chosen.
	if len(got.Warnings) != 1 || !strings.HasSuffix(got.Warnings[0], `no capsule follows "Arm"`) {
		t.Errorf("the warnings are %q", got.Warnings)
	}
}

func TestABadRigGetsAClearError(t *testing.T) {
	t.Parallel()
	for want, test := range map[string]struct {
		opts  load.RigOptions
		edits []string
	}{
		`no bone is named "Leg"; there are "Body", "Head", "Nose", "Arm"`: {opts: load.RigOptions{Bones: []string{"Leg"}}},
		`no animation is named "run"; there are "sway", "swing"`:          {opts: load.RigOptions{Clips: []string{"run"}}},
		`no baked bone is named "Nose"; there are "Body", "Head", "Arm"`:  {opts: load.RigOptions{Radii: map[string]float64{"Nose": 1}}},
		`bone "Hook": it moves no vertex, so give it a radius`:            {opts: load.RigOptions{Bones: []string{"Hook"}}},
		"must be above 0":         {opts: load.RigOptions{Radii: map[string]float64{"Arm": math.NaN()}}},
		"not both":                {opts: load.RigOptions{Scale: 1, Height: 1}},
		"smaller height or scale": {opts: load.RigOptions{Scale: 1e9}},
		"no skinned mesh":         {edits: []string{`,"skin":0`, ""}},
		"no animations":           {edits: []string{`"animations"`, `"extras"`}},
		"skins[4] does not exist": {edits: []string{`"skin":0`, `"skin":4`}},
		"lacks JOINTS_0":          {edits: []string{`"JOINTS_0":1,`, ""}},
		"the skin has only 2":     {edits: []string{`[1,2,3,4]`, `[1,2]`}},
		"must be 5 matrices":      {edits: []string{`[1,2,3,4]`, `[1,2,3,4,6]`}},
		"is not in the scene":     {edits: []string{`[1,2,3,4]`, `[1,2,3,9]`}},
		"over 1 km":               {edits: []string{`"Arm",`, `"Arm","scale":[1,0,1],`}},
	} {
		if _, err := bakeDummy(test.opts, test.edits...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestRealCharactersBakeSmall(t *testing.T) {
	t.Parallel()
	for _, name := range testmodels.Real {
		got, err := load.RigFile(testmodels.Path(t, name), load.RigOptions{Height: 1.8})
		if err != nil {
			t.Fatal(err)
		}
		var size int
		var seconds float64
		for _, c := range got.Baked.Clips {
			size, seconds = size+len(c.Keys), seconds+c.Seconds
		}
		t.Logf("%s: %d parts and %d clips, of %.1f s in all, take %d bytes", name, len(got.Baked.Parts), len(got.Baked.Clips), seconds, size)
		if len(got.Warnings) > 0 || size > 20_000 {
			t.Errorf("%s: its warnings are %q", name, got.Warnings)
		}
	}
}

func FuzzRig(f *testing.F) {
	f.Add(testmodels.Dummy())
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := load.Rig(fstest.MapFS{"a.gltf": {Data: data}}, "a.gltf", load.RigOptions{})
		if err != nil {
			return
		}
		for _, c := range got.Baked.Clips {
			if ends := endsAt(c, 0); len(ends) != 2*len(got.Baked.Parts) {
				t.Errorf("%q has %d ends for %d parts", c.Name, len(ends), len(got.Baked.Parts))
			}
		}
	})
}
