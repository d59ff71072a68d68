package gltf

import (
	"fmt"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

type instancesJSON struct {
	Translation *integer `json:"TRANSLATION"`
	Rotation    *integer `json:"ROTATION"`
	Scale       *integer `json:"SCALE"`
}

// instancing is a node's EXT_mesh_gpu_instancing. Any accessor may be nil.
type instancing struct {
	count                           int // 0: the node is not instanced
	translations, rotations, scales *accessor
}

func (r *reader) instancing(j instancesJSON) (in instancing, err error) {
	for _, attribute := range []struct {
		name, shape string
		from        *integer
		to          **accessor
	}{
		{"TRANSLATION", "VEC3", j.Translation, &in.translations},
		{"ROTATION", "VEC4", j.Rotation, &in.rotations},
		{"SCALE", "VEC3", j.Scale, &in.scales},
	} {
		if attribute.from == nil {
			continue
		}
		a, err := r.accessor(*attribute.from, attribute.shape)
		switch {
		case err != nil:
			return in, fmt.Errorf("%s: %w", attribute.name, err)
		case a.count == 0:
			return in, fmt.Errorf("%s has no instances", attribute.name)
		case in.count != 0 && a.count != in.count:
			return in, fmt.Errorf("%s has %d instances, but the other attributes have %d", attribute.name, a.count, in.count)
		}
		*attribute.to, in.count = a, a.count
	}
	return in, nil
}

func (in instancing) transforms() ([]scene.Affine, error) {
	transforms := make([]scene.Affine, in.count)
	for i := range transforms {
		translation, rotation, scale := geom.Vec3{}, [4]float64{3: 1}, geom.Vec3{X: 1, Y: 1, Z: 1}
		if in.translations != nil {
			translation = in.translations.vec3(i)
		}
		if in.rotations != nil {
			rotation = in.rotations.at(i)
		}
		if in.scales != nil {
			scale = in.scales.vec3(i)
		}
		var err error
		if transforms[i], err = compose(translation, rotation, scale); err != nil {
			return nil, fmt.Errorf("instance %d: %w", i, err)
		}
	}
	return transforms, nil
}
