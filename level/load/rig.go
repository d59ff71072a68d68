package load

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/keyframes"
	"github.com/gaitnet/gait/level/load/internal/gltf"
	"github.com/gaitnet/gait/level/load/internal/scene"
	"github.com/gaitnet/gait/level/load/internal/skin"
	"github.com/gaitnet/gait/rig"
)

// RigOptions says how to bake hit shapes. The zero value takes every large bone and every animation, from a file that
// follows glTF: metres, Y up, and a character that stands at the origin and faces +Z. Names may be patterns, as in [Options].
type RigOptions struct {
	// Bones get a capsule each. By default they are those that move at least 0.25% of the model's surface.
	// One that is left out counts as part of the nearest above it, if it moves with that, as fingers do.
	Bones []string
	// Heads are the bones on which a hit is a headshot. By default they are those whose name ends with the word "head", and all below those.
	Heads []string
	// Radii has the radius of some bones, in metres. The others' are fitted to the surface that they move.
	Radii map[string]float64
	// Clips are the animations to bake.
	Clips []string

	// Scale, Up and LeftHanded are as in [Options].
	Scale      float64
	Up         Axis
	LeftHanded bool
	// Height, in place of Scale, makes the model so many metres tall at rest.
	Height float64
	// Turn is the yaw, in radians, that makes the model face +Z.
	Turn float64
}

// RigResult is baked hit shapes.
type RigResult struct {
	Baked rig.Baked
	// Scale is what the model must be drawn at to match, and Height is how tall it then stands.
	Scale, Height float64
	Warnings      []string
}

// Rig bakes the hit shapes of the skinned glTF file called name. A capsule's ends keep within 5 mm of their bone's path.
func Rig(fsys fs.FS, name string, opts RigOptions) (*RigResult, error) {
	return readRig(name, fsFolder(fsys), opts)
}

// RigFile is [Rig] by an operating system path, as [LevelFile] is to [Level].
func RigFile(path string, opts RigOptions) (*RigResult, error) {
	return readRig(path, osFolder(), opts)
}

func readRig(name string, from *folder, opts RigOptions) (*RigResult, error) {
	const mostTriangles = 1 << 21
	if err := opts.check(); err != nil {
		return nil, err
	}
	data, err := from.read(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	s, _, err := parse(name, data, from, gltf.Config{MaxTriangles: mostTriangles, NoMeshes: true, Skins: true})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	result, err := bakeRig(s, opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return result, nil
}

func (o RigOptions) check() error {
	switch {
	case !geom.Finite(o.Scale+o.Height+o.Turn) || min(o.Scale, o.Height) < 0:
		return errors.New("the model's scale and height must be positive, and its turn finite")
	case o.Scale != 0 && o.Height != 0:
		return errors.New("give the model a scale or a height, not both")
	}
	for bone, radius := range o.Radii {
		if !(radius > 0 && radius <= rig.MaxReach) {
			return fmt.Errorf("the radius of %.80q must be above 0 and at most %d, not %v", bone, rig.MaxReach, radius)
		}
	}
	_, err := Options{Up: o.Up}.complete()
	return err
}

func bakeRig(s *scene.Scene, opts RigOptions) (*RigResult, error) {
	if len(s.Skin) == 0 {
		return nil, errors.New("it has no skinned mesh: export it as glTF with its armature, and with skinning on")
	}
	result := new(RigResult)
	toWorld, err := result.place(s, opts)
	if err != nil {
		return nil, err
	}
	animations, err := chooseClips(s, opts.Clips)
	if err != nil {
		return nil, err
	}
	b := bones{scene: s, skeleton: skin.NewSkeleton(s, toWorld), surface: skin.Surface(s, toWorld)}
	chosen, err := b.choose(opts.Bones)
	if err != nil {
		return nil, err
	}
	if err := b.merge(chosen, animations, result.Height); err != nil {
		return nil, err
	}
	var ends []skin.Pin
	if result.Baked.Parts, ends, err = b.fit(chosen, opts); err != nil {
		return nil, err
	}
	for _, a := range animations {
		tracks, err := b.skeleton.Follow(a, ends)
		if err != nil {
			return nil, fmt.Errorf("%.40q: %w", a.Name, err)
		}
		result.Baked.Clips = append(result.Baked.Clips, rig.Clip{Name: a.Name, Seconds: math.Round(float64(a.End*1e6)) / 1e6, Keys: keyframes.Pack(tracks)})
	}
	result.Warnings = s.Warnings
	return result, nil
}

// place settles the model's scale and height, and returns what takes it to Gait's units and axes.
func (r *RigResult) place(s *scene.Scene, opts RigOptions) (scene.Affine, error) {
	axes := Options{Scale: 1, Up: opts.Up, LeftHanded: opts.LeftHanded}
	top, upright := math.Inf(-1), axes.toWorld()
	for _, t := range s.Skin {
		for _, corner := range t.Corners {
			top = max(top, upright.Point(corner).Y)
		}
	}
	switch {
	case !(top > 0):
		return upright, errors.New("all of it is below its origin, which must be at its feet: check which axis is up")
	case opts.Height != 0:
		axes.Scale = opts.Height / top
	case opts.Scale != 0:
		axes.Scale = opts.Scale
	case top < 1.2 || top > 2.4:
		s.Warnf("the model is %.3g m tall: if its character is not, give it a height or a scale", top)
	}
	r.Scale, r.Height = axes.Scale, float64(axes.Scale*top)
	if !(r.Height <= rig.MaxReach) {
		return upright, fmt.Errorf("it is %.3g m tall: give it a smaller height or scale", r.Height)
	}
	ahead := geom.Heading(opts.Turn).AtHeight(0)
	return scene.Affine{X: geom.Vec3{X: ahead.Z, Z: -ahead.X}, Y: geom.Vec3{Y: 1}, Z: ahead}.Mul(axes.toWorld()), nil
}

func chooseClips(s *scene.Scene, patterns []string) (chosen []*scene.Animation, err error) {
	if len(s.Animations) == 0 {
		return nil, errors.New("the file has no animations: export them with the model")
	} else if len(patterns) == 0 {
		patterns = []string{"*"}
	}
	var names []string
	for _, a := range s.Animations {
		names = append(names, a.Name)
	}
	places, err := pick("animation", names, patterns)
	if err != nil {
		return nil, err
	} else if len(places) > rig.MaxClips {
		return nil, fmt.Errorf("that is %d animations, and %d is the most: name those that the game plays", len(places), rig.MaxClips)
	}
	for _, i := range places {
		switch a := s.Animations[i]; {
		case len(a.Name) > rig.MaxName || a.End > rig.MaxSeconds:
			return nil, fmt.Errorf("%.40q: an animation's name may have %d bytes, and it may last %d s", a.Name, rig.MaxName, rig.MaxSeconds)
		case slices.ContainsFunc(chosen, func(other *scene.Animation) bool { return other.Name == a.Name }):
			s.Warnf("several animations are named %.40q, and only the first was baked", a.Name)
		default:
			chosen = append(chosen, a)
		}
	}
	return chosen, nil
}

// pick returns the places of the names that patterns match, in order. A pattern that is a name exactly matches no other.
func pick(what string, names, patterns []string) (places []int, err error) {
	for _, pattern := range patterns {
		matches, before := matcher(pattern), len(places)
		if slices.Contains(names, pattern) {
			matches = func(name string) bool { return name == pattern }
		}
		for i, name := range names {
			if matches(name) {
				places = append(places, i)
			}
		}
		if len(places) == before {
			return nil, fmt.Errorf("no %s is named %.80q; there are %s", what, pattern, quoteList(names))
		}
	}
	slices.Sort(places)
	return slices.Compact(places), nil
}
