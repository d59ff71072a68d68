package level

import (
	"hash/maphash"
	"math"

	"github.com/gaitnet/gait/geom"
)

// bakeMesh encodes a level that ends at its spawns.
func bakeMesh(triangles []Triangle, spawns []Spawn) []byte {
	order, splits := partition(triangles)
	return encode(triangles, order, splits, spawns)
}

func encode(triangles []Triangle, order, splits []int32, spawns []Spawn) []byte {
	seen := newVertexSet(triangles)
	corners := make([]byte, 0, 4*len(order))
	for _, i := range order {
		for corner := range int32(3) {
			corners = appendCount(corners, seen.add(3*i+corner))
		}
	}
	width := 4
	for _, corner := range seen.firsts {
		if p := seen.at(corner); float64(float32(p.X)) != p.X || float64(float32(p.Y)) != p.Y || float64(float32(p.Z)) != p.Z {
			width = 8
			break
		}
	}

	size := 3*width*len(seen.firsts) + len(corners) + 2*len(splits) + 64 // about, to save growing
	data := appendCount(append(append(make([]byte, 0, size), magic...), version, byte(width)), len(seen.firsts))
	for _, corner := range seen.firsts {
		p := seen.at(corner)
		data = appendFloats(data, width, p.X, p.Y, p.Z)
	}
	data = append(appendCount(data, len(order)), corners...)
	for _, first := range splits {
		data = appendCount(data, int(first))
	}
	data = appendCount(data, len(spawns))
	for _, s := range spawns {
		data = appendFloats(data, 8, s.Pos.X, s.Pos.Y, s.Pos.Z, s.Yaw)
	}
	return data
}

// vertexSet numbers vertices in order of first use. It is a hash table of corners, each
// 3 times a triangle plus 0 to 2, because a map of points takes five times the memory.
type vertexSet struct {
	triangles []Triangle
	firsts    []int32 // the corner that first used each vertex
	slots     []vertexSlot
	seed      maphash.Seed
}

type vertexSlot struct {
	hash   uint32
	number int32 // from 1
}

func newVertexSet(triangles []Triangle) *vertexSet {
	n := len(triangles) // most meshes have half as many vertices
	return &vertexSet{triangles, make([]int32, 0, n*5/8), make([]vertexSlot, n+8), maphash.MakeSeed()}
}

func (s *vertexSet) at(corner int32) *geom.Vec3 { return &s.triangles[corner/3][corner%3] }

// add returns 0 for a new vertex, or else how far back it is from the next new one.
func (s *vertexSet) add(corner int32) (back int) {
	p := s.at(corner)
	// Adding 0 turns -0 into 0, which it equals.
	hash := uint32(maphash.Comparable(s.seed, [3]uint64{math.Float64bits(p.X + 0), math.Float64bits(p.Y + 0), math.Float64bits(p.Z + 0)}))
	i := s.home(hash)
	for ; s.slots[i].number != 0; i = s.next(i) {
		if slot := s.slots[i]; slot.hash == hash && *s.at(s.firsts[slot.number-1]) == *p {
			return len(s.firsts) + 1 - int(slot.number)
		}
	}
	s.firsts = append(s.firsts, corner)
	s.slots[i] = vertexSlot{hash, int32(len(s.firsts))}
	if len(s.firsts) > len(s.slots)/4*3 {
		s.grow()
	}
	return 0
}

func (s *vertexSet) home(hash uint32) int { return int(uint64(hash) * uint64(len(s.slots)) >> 32) }

func (s *vertexSet) next(i int) int {
	if i+1 == len(s.slots) {
		return 0
	}
	return i + 1
}

// grow is needed only once, since a triangle has three vertices at most.
func (s *vertexSet) grow() {
	old := s.slots
	s.slots = make([]vertexSlot, 4*len(old))
	for _, slot := range old {
		if slot.number != 0 {
			i := s.home(slot.hash)
			for s.slots[i].number != 0 {
				i = s.next(i)
			}
			s.slots[i] = slot
		}
	}
}

func (d *decoder) mesh(width int) {
	m := &d.level.mesh
	m.vertices = d.vertices(width)
	d.corners(m)
	if m.count == 0 {
		return
	}
	ahead := *d
	m.nodes = make([]node, 0, ahead.countNodes(m.count, 0))
	d.tree(m, 0, m.count, 0)
}

func (d *decoder) vertices(width int) []geom.Vec3 {
	if width != 4 && width != 8 {
		d.failf("coordinates are %d bytes wide, not 4 or 8", width)
		return nil
	}
	vertices := make([]geom.Vec3, d.count("the vertex count", 0, 3*MaxTriangles, 3*width))
	for i := 0; i < len(vertices) && d.err == nil; i++ {
		vertices[i] = d.point(width)
		if err := checkPoint(vertices[i]); err != nil {
			d.failf("vertex %d: %w", i, err)
		}
	}
	return vertices
}

func (d *decoder) corners(m *mesh) {
	m.count = d.count("the triangle count", 0, MaxTriangles, 3)
	m.corners = make([][3]int32, m.count)
	used := 0
	for i := range m.corners {
		for corner := range 3 {
			index := used - d.number("a corner", 0, used)
			if index == len(m.vertices) {
				d.failf("triangle %d needs more than the %d vertices", i, len(m.vertices))
			}
			if d.err != nil {
				return
			}
			m.corners[i][corner], used = int32(index), max(used, index+1)
		}
		if !m.at(int32(i)).HasArea() {
			d.failf("triangle %d has no area", i)
		}
	}
}

// split reads how many of a branch's triangles go to its first child.
func (d *decoder) split(count, depth int) int {
	if depth+1 >= maxDepth {
		d.failf("the tree is over %d deep", maxDepth)
	}
	return d.number("a split of the tree", 1, count-1)
}

// countNodes reads a tree only to size it.
func (d *decoder) countNodes(count, depth int) int {
	if count <= leafSize || d.err != nil {
		return 1
	}
	split := d.split(count, depth)
	return 1 + d.countNodes(split, depth+1) + d.countNodes(count-split, depth+1)
}

// tree appends the nodes over count triangles from first, and returns their box.
func (d *decoder) tree(m *mesh, first, count, depth int) (box geom.Box) {
	if d.err != nil {
		return box
	}
	if count <= leafSize {
		box = geom.BoxAt(m.vertices[m.corners[first][0]])
		for i := first; i < first+count; i++ {
			var one geom.Box
			m.measure(int32(i), &one)
			unite(&box, &one)
		}
		m.nodes = append(m.nodes, node{box, int32(first), int32(count)})
		return box
	}
	at := len(m.nodes)
	m.nodes = append(m.nodes, node{})
	split := d.split(count, depth)
	box = d.tree(m, first, split, depth+1)
	second := len(m.nodes)
	other := d.tree(m, first+split, count-split, depth+1)
	unite(&box, &other)
	m.nodes[at] = node{box: box, index: int32(second)}
	return box
}
