package gltf

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gaitnet/gait/level/load/internal/scene"
)

type sceneJSON struct {
	Nodes []integer `json:"nodes"`
}

type nodeJSON struct {
	Name        string          `json:"name"`
	Children    []integer       `json:"children"`
	Mesh        *integer        `json:"mesh"`
	Skin        *integer        `json:"skin"`
	Weights     []float64       `json:"weights"`
	Matrix      []number        `json:"matrix"`
	Translation []number        `json:"translation"`
	Rotation    []number        `json:"rotation"`
	Scale       []number        `json:"scale"`
	Extras      json.RawMessage `json:"extras"`
	Extensions  struct {
		Instancing struct {
			Attributes instancesJSON `json:"attributes"`
		} `json:"EXT_mesh_gpu_instancing"`
	} `json:"extensions"`
}

// The name, the accessor's shape and the default of each [scene.Property].
var (
	propertyNames  = []string{"translation", "rotation", "scale"}
	propertyShapes = []string{"VEC3", "VEC4", "VEC3"}
	defaultPose    = scene.Pose{{}, {3: 1}, {1, 1, 1}}
)

// number is nil for null, which is how JavaScript writes NaN.
type number = *float64

// readNodes walks the scene depth first. It keeps its own stack, since a file
// can nest nodes to any depth.
func (r *reader) readNodes() error {
	roots, err := r.roots()
	if err != nil {
		return err
	}
	type visit struct {
		node   integer
		parent int
	}
	var stack []visit
	push := func(nodes []integer, parent int) {
		for _, node := range slices.Backward(nodes) {
			stack = append(stack, visit{node, parent})
		}
	}
	push(roots, scene.NoParent)
	for len(stack) > 0 {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		j, err := decodeEntry[nodeJSON]("nodes", r.doc.Nodes, v.node)
		if err != nil {
			return err
		}
		node := scene.Node{Name: j.Name, Place: fmt.Sprintf("nodes[%d]", v.node), Parent: v.parent, Skinned: j.Skin != nil, Extras: j.extras()}
		if _, seen := r.nodes[v.node]; seen {
			return fmt.Errorf("%s: it is in the scene twice, or is its own ancestor", node.Place)
		}
		read := placedNode{index: len(r.scene.Nodes)}
		if node.Local, read.rest, err = j.transform(); err == nil && j.Mesh != nil && !r.NoMeshes {
			err = r.addMesh(&node, j)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", node.Place, err)
		}
		if j.Mesh != nil && j.Skin != nil {
			r.skinned = append(r.skinned, skinnedNode{node.Place, *j.Mesh, *j.Skin})
		}
		r.nodes[v.node] = read
		push(j.Children, len(r.scene.Nodes))
		r.scene.Nodes = append(r.scene.Nodes, node)
	}
	return nil
}

// roots returns the top nodes of the default scene or, in a file without
// scenes, every node that has no parent.
func (r *reader) roots() ([]integer, error) {
	if len(r.doc.Scenes) > 0 {
		s, err := decodeEntry[sceneJSON]("scenes", r.doc.Scenes, r.doc.Scene)
		if err != nil {
			return nil, err
		}
		if len(r.doc.Scenes) > 1 {
			r.scene.Warnf("the file has %d scenes, and only scenes[%d] was read", len(r.doc.Scenes), r.doc.Scene)
		}
		return s.Nodes, nil
	}
	isChild := map[integer]bool{}
	var all []integer
	for i := range integer(len(r.doc.Nodes)) {
		j, err := decodeEntry[nodeJSON]("nodes", r.doc.Nodes, i)
		if err != nil {
			return nil, err
		}
		for _, child := range j.Children {
			isChild[child] = true
		}
		all = append(all, i)
	}
	return slices.DeleteFunc(all, func(i integer) bool { return isChild[i] }), nil
}

func (r *reader) addMesh(node *scene.Node, j *nodeJSON) error {
	m, err := r.meshes.get(*j.Mesh)
	if err != nil || m.count == 0 {
		return err
	}
	// Optimisers move a named node's mesh to an unnamed child, which is no
	// object of its own.
	if node.Name == "" && (node.Parent == scene.NoParent || r.scene.Nodes[node.Parent].Name == "") {
		node.Name = m.name
	}
	instances, err := r.instancing(j.Extensions.Instancing.Attributes)
	if err != nil {
		return fmt.Errorf("EXT_mesh_gpu_instancing: %w", err)
	}
	if err := r.reserve(m, max(1, instances.count)); err != nil {
		return err
	}
	if node.Instances, err = instances.transforms(); err != nil {
		return fmt.Errorf("EXT_mesh_gpu_instancing: %w", err)
	}
	if node.Mesh, err = r.shape(m, j.Weights); err != nil {
		return fmt.Errorf("meshes[%d]: %w", *j.Mesh, err)
	}
	return nil
}

// extras returns the node's extras without white space, if they are an object that holds anything.
func (j *nodeJSON) extras() string {
	var b bytes.Buffer
	if json.Compact(&b, j.Extras) != nil || !bytes.HasPrefix(b.Bytes(), []byte(`{"`)) {
		return ""
	}
	return b.String()
}

// transform returns a node's local transform, and the pose that an animation starts from. A matrix does not affect that pose.
func (j *nodeJSON) transform() (local scene.Affine, rest scene.Pose, err error) {
	matrix := []float64{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}
	rest = defaultPose
	for _, field := range []struct {
		name string
		from []number
		to   []float64
	}{
		{"matrix", j.Matrix, matrix},
		{"translation", j.Translation, rest[scene.Translation][:3]},
		{"rotation", j.Rotation, rest[scene.Rotation][:]},
		{"scale", j.Scale, rest[scene.Scale][:3]},
	} {
		if len(field.from) != 0 && len(field.from) != len(field.to) || slices.Contains(field.from, nil) {
			return local, rest, fmt.Errorf("%s must be %d numbers", field.name, len(field.to))
		}
		for i, v := range field.from {
			field.to[i] = *v
		}
	}
	if max(math.Abs(matrix[3]), math.Abs(matrix[7]), math.Abs(matrix[11]), math.Abs(matrix[15]-1)) > 1e-4 {
		return local, rest, errors.New("matrix must have 0, 0, 0, 1 as its last row; glTF lists it column by column")
	}
	local = scene.Affine{X: scene.Vec3(matrix), Y: scene.Vec3(matrix[4:]), Z: scene.Vec3(matrix[8:]), Origin: scene.Vec3(matrix[12:])}
	if local == scene.Identity() {
		local, err = compose(rest)
	}
	return local, rest, err
}

func compose(pose scene.Pose) (scene.Affine, error) {
	if pose[scene.Rotation] == (scene.Value{}) {
		return scene.Affine{}, errors.New("rotation is all zeros; no rotation is 0, 0, 0, 1")
	}
	return pose.Affine(), nil
}
