package gltf

import (
	"fmt"
	"sort"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

// The primitive modes that have faces. Lower ones are points and lines.
const (
	modeTriangles = 4
	modeStrip     = 5
	modeFan       = 6
)

type meshJSON struct {
	Name       string          `json:"name"`
	Primitives []primitiveJSON `json:"primitives"`
	Weights    []float64       `json:"weights"`
}

type primitiveJSON struct {
	Attributes attributesJSON   `json:"attributes"`
	Indices    *integer         `json:"indices"`
	Mode       *integer         `json:"mode"`
	Targets    []attributesJSON `json:"targets"`
	Extensions struct {
		Draco *struct{} `json:"KHR_draco_mesh_compression"`
	} `json:"extensions"`
}

type attributesJSON struct {
	Position *integer `json:"POSITION"`
	Joints0  *integer `json:"JOINTS_0"`
	Joints1  *integer `json:"JOINTS_1"`
	Weights0 *integer `json:"WEIGHTS_0"`
	Weights1 *integer `json:"WEIGHTS_1"`
}

type mesh struct {
	name       string
	weights    []float64
	primitives []primitive
	count      int64      // of triangles
	atRest     scene.Mesh // with the mesh's own weights, once a node has needed them
}

type primitive struct {
	place      int // in the mesh's list
	mode       integer
	attributes attributesJSON
	positions  *accessor
	indices    *accessor   // nil: the vertices in order
	targets    []*accessor // nil for one that moves no vertex
	count      int         // of triangles
	end        int64       // of its triangles among the mesh's
}

func (r *reader) buildMesh(_ int, j *meshJSON) (*mesh, error) {
	// The name is cut short because any number of nodes may take it as theirs.
	m := &mesh{name: fmt.Sprintf("%.256s", j.Name), weights: j.Weights}
	for i := range j.Primitives {
		p, err := r.buildPrimitive(&j.Primitives[i])
		if err != nil {
			return nil, fmt.Errorf("primitives[%d]: %w", i, err)
		}
		if p.count == 0 {
			r.faceless++
			continue
		}
		m.count += int64(p.count)
		p.place, p.end = i, m.count
		m.primitives = append(m.primitives, p)
	}
	return m, nil
}

func (r *reader) buildPrimitive(j *primitiveJSON) (p primitive, err error) {
	p.mode, p.attributes = modeTriangles, j.Attributes
	if j.Mode != nil {
		p.mode = *j.Mode
	}
	if p.mode > modeFan {
		return p, fmt.Errorf("unknown mode %d", p.mode)
	}
	if p.mode < modeTriangles || j.Attributes.Position == nil {
		return p, nil
	}
	if p.positions, err = r.accessor(*j.Attributes.Position, "VEC3"); err != nil {
		return p, fmt.Errorf("POSITION: %w", err)
	}
	if j.Extensions.Draco != nil && p.positions.data == nil {
		return p, ErrDraco
	}
	corners := p.positions.count
	if j.Indices != nil {
		if p.indices, err = r.accessor(*j.Indices, "SCALAR"); err == nil {
			err = p.indices.checkIndexType()
		}
		if err != nil {
			return p, fmt.Errorf("indices: %w", err)
		}
		corners = p.indices.count
	}
	p.count = max(corners-2, 0)
	if p.mode == modeTriangles {
		if corners%3 != 0 {
			return p, fmt.Errorf("%d corners do not make whole triangles", corners)
		}
		p.count = corners / 3
	}
	p.targets = make([]*accessor, len(j.Targets))
	for i, target := range j.Targets {
		if target.Position == nil {
			continue
		}
		if p.targets[i], err = r.accessor(*target.Position, "VEC3"); err != nil {
			return p, fmt.Errorf("targets[%d]: %w", i, err)
		}
		if p.targets[i].count != p.positions.count {
			return p, fmt.Errorf("targets[%d] has %d vertices, but POSITION has %d", i, p.targets[i].count, p.positions.count)
		}
	}
	return p, nil
}

// reserve counts copies of a mesh against the limit, before anything is allocated for them.
func (r *reader) reserve(m *mesh, copies int) error {
	if m.count > (int64(r.MaxTriangles)-r.triangles)/int64(copies) {
		return scene.TooManyTriangles(r.MaxTriangles)
	}
	r.triangles += m.count * int64(copies)
	return nil
}

// shape returns a mesh's triangles, morphed by a node's weights if it has any.
func (r *reader) shape(m *mesh, weights []float64) (scene.Mesh, error) {
	if len(weights) > 0 {
		return r.morph(m, weights)
	}
	var err error
	if m.atRest.At == nil {
		m.atRest, err = r.morph(m, m.weights)
	}
	return m.atRest, err
}

func (r *reader) morph(m *mesh, weights []float64) (scene.Mesh, error) {
	var active []int // the targets that have a weight
	for i, weight := range weights {
		if weight != 0 {
			active = append(active, i)
		}
	}
	if err := r.spend(3 * m.count * int64(len(active))); err != nil {
		return scene.Mesh{}, err
	}
	var morphed []level.Triangle
	if active != nil {
		morphed = make([]level.Triangle, 0, m.count)
	}
	for _, p := range m.primitives {
		for i := range p.count {
			t, err := p.triangle(i, weights, active)
			if err != nil {
				return scene.Mesh{}, fmt.Errorf("primitives[%d]: %w", p.place, err)
			}
			if active != nil {
				morphed = append(morphed, t)
			}
		}
	}
	if active != nil {
		return scene.MeshOf(morphed), nil
	}
	return scene.Mesh{Len: int(m.count), At: m.unmorphed}, nil
}

// unmorphed reads a triangle from the file's buffers again. morph has checked it.
func (m *mesh) unmorphed(i int) level.Triangle {
	p := &m.primitives[sort.Search(len(m.primitives)-1, func(k int) bool { return m.primitives[k].end > int64(i) })]
	t, _ := p.triangle(i-int(p.end)+p.count, nil, nil)
	return t
}

func (p *primitive) triangle(i int, weights []float64, active []int) (t level.Triangle, err error) {
	for k, corner := range p.corners(i) {
		if t[k], err = p.vertex(corner, weights, active); err != nil {
			break
		}
	}
	return t, err
}

// corners returns where triangle i's corners are in the primitive's indices.
func (p *primitive) corners(i int) [3]int {
	switch p.mode {
	case modeStrip:
		return [3]int{i, i + 1 + i%2, i + 2 - i%2}
	case modeFan:
		return [3]int{i + 1, i + 2, 0}
	}
	return [3]int{3 * i, 3*i + 1, 3*i + 2}
}

func (p *primitive) vertex(corner int, weights []float64, active []int) (geom.Vec3, error) {
	i := corner
	if p.indices != nil {
		index := p.indices.index(corner)
		if index >= int64(p.positions.count) {
			return geom.Vec3{}, fmt.Errorf("index %d names vertex %d, but POSITION has only %d", corner, index, p.positions.count)
		}
		i = int(index)
	}
	v := p.positions.vec3(i)
	for _, k := range active {
		if k < len(p.targets) && p.targets[k] != nil {
			v = v.Add(p.targets[k].vec3(i).Scale(weights[k]))
		}
	}
	if !v.Finite() {
		return v, fmt.Errorf("vertex %d is not finite: %v", i, v)
	}
	return v, nil
}
