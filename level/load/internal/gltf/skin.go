package gltf

import (
	"errors"
	"fmt"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

type skinJSON struct {
	Joints              []integer `json:"joints"`
	InverseBindMatrices *integer  `json:"inverseBindMatrices"`
}

// skinnedNode is a node that has a mesh and a skin.
type skinnedNode struct {
	place      string
	mesh, skin integer
}

// joint is a node of the scene, and what it does to a vertex at rest.
type joint struct {
	node int
	rest scene.Affine
}

// influences is the joints of each vertex and their weights, four at a time.
type influences struct{ joints, weights *accessor }

// readSkins reads the skinned meshes as they stand when no animation plays.
func (r *reader) readSkins() error {
	rest := r.scene.AtRest()
	skins := newTable("skins", r.doc.Skins, func(_ int, j *skinJSON) ([]joint, error) { return r.buildSkin(j, rest) })
	for _, n := range r.skinned {
		joints, err := skins.get(n.skin)
		if err == nil {
			err = r.addSkinned(n.mesh, joints)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", n.place, err)
		}
	}
	return nil
}

func (r *reader) buildSkin(j *skinJSON, rest []scene.Affine) (joints []joint, err error) {
	var binds *accessor
	if j.InverseBindMatrices != nil {
		if binds, err = r.accessor(*j.InverseBindMatrices, "MAT4"); err != nil {
			return nil, fmt.Errorf("inverseBindMatrices: %w", err)
		}
		if binds.count < len(j.Joints) || !binds.plain(typeFloat32) {
			return nil, fmt.Errorf("inverseBindMatrices must be %d matrices of floats, and not sparse", len(j.Joints))
		}
	}
	for i, node := range j.Joints {
		placed, found := r.nodes[node]
		if !found {
			return nil, fmt.Errorf("joints[%d] is nodes[%d], which is not in the scene", i, node)
		}
		bind := scene.Identity()
		if binds != nil {
			column := func(c int) geom.Vec3 {
				b := binds.data[i*binds.stride+16*c:]
				return geom.Vec3{X: float32At(b), Y: float32At(b[4:]), Z: float32At(b[8:])}
			}
			bind = scene.Affine{X: column(0), Y: column(1), Z: column(2), Origin: column(3)}
		}
		joints = append(joints, joint{placed.index, rest[placed.index].Mul(bind)})
	}
	return joints, nil
}

func (r *reader) addSkinned(index integer, joints []joint) error {
	m, err := r.meshes.get(index)
	if err != nil {
		return err
	} else if r.reserve(m, 1) != nil {
		return fmt.Errorf("the model has more than %d triangles; export a simpler one", r.MaxTriangles)
	}
	for i := range m.primitives {
		if err := r.addSkinnedPrimitive(&m.primitives[i], joints); err != nil {
			return fmt.Errorf("meshes[%d]: primitives[%d]: %w", index, m.primitives[i].place, err)
		}
	}
	return nil
}

func (r *reader) addSkinnedPrimitive(p *primitive, joints []joint) error {
	sets, err := r.influences(p)
	if err != nil {
		return err
	}
	for i := range p.count {
		var t scene.SkinnedTriangle
		for k, corner := range p.corners(i) {
			bound, err := p.vertex(corner, nil, nil)
			if err != nil {
				return err
			}
			if p.indices != nil {
				corner = int(p.indices.index(corner))
			}
			if t.Corners[k], t.Bones[k], err = skinVertex(bound, corner, sets, joints); err != nil {
				return fmt.Errorf("vertex %d: %w", corner, err)
			}
		}
		r.scene.Skin = append(r.scene.Skin, t)
	}
	return nil
}

func (r *reader) influences(p *primitive) (sets []influences, err error) {
	a := &p.attributes
	for i, pair := range [][2]*integer{{a.Joints0, a.Weights0}, {a.Joints1, a.Weights1}} {
		if pair[0] == nil || pair[1] == nil {
			break
		}
		var set influences
		if set.joints, err = r.accessor(*pair[0], "VEC4"); err == nil {
			err = set.joints.checkIndexType()
		}
		if err != nil {
			return nil, fmt.Errorf("JOINTS_%d: %w", i, err)
		}
		if set.weights, err = r.accessor(*pair[1], "VEC4"); err != nil {
			return nil, fmt.Errorf("WEIGHTS_%d: %w", i, err)
		}
		if min(set.joints.count, set.weights.count) < p.positions.count {
			return nil, fmt.Errorf("JOINTS_%d and WEIGHTS_%[1]d must cover all %d vertices", i, p.positions.count)
		}
		sets = append(sets, set)
	}
	if sets == nil {
		return nil, errors.New("its node has a skin, but it lacks JOINTS_0 or WEIGHTS_0")
	}
	return sets, nil
}

// skinVertex returns where a vertex rests, and the node that moves it most. One that has no weights follows the first joint.
func skinVertex(bound geom.Vec3, index int, sets []influences, joints []joint) (pos geom.Vec3, bone int, err error) {
	var sum, most float64
	for _, set := range sets {
		named := set.joints.at(index)
		for k, weight := range set.weights.at(index) {
			if !(weight > 0) {
				continue
			} else if named[k] >= float64(len(joints)) {
				return pos, 0, fmt.Errorf("it follows joint %v, but the skin has only %d", named[k], len(joints))
			}
			j := &joints[int(named[k])]
			pos, sum = pos.Add(j.rest.Point(bound).Scale(weight)), sum+weight
			if weight > most {
				most, bone = weight, j.node
			}
		}
	}
	if sum == 0 && len(joints) > 0 {
		pos, bone, sum = joints[0].rest.Point(bound), joints[0].node, 1
	}
	if pos = pos.Scale(1 / sum); !pos.Finite() {
		return pos, 0, errors.New("its skin has no joints, or takes it to a place that is not finite")
	}
	return pos, bone, nil
}
