package level

import (
	"slices"

	"github.com/gaitnet/gait/geom"
)

// mostExpanded is the most triangles in a mesh that is expanded.
const mostExpanded = 1 << 17

// mesh is triangles, in the order of the leaves of a tree.
type mesh struct {
	nodes []node
	count int

	// As decoded, a mesh takes about 25 bytes a triangle besides its tree.
	vertices []geom.Vec3
	corners  [][3]int32

	// Once expanded it takes 144, and is a little quicker. Both forms give the same bits.
	triangles []Triangle
	faces     []face
}

// face is what queries need to reject a triangle quickly.
type face struct {
	box    geom.Box
	normal geom.Vec3
}

// expand trades memory for speed, unless the mesh is large.
func (m *mesh) expand() {
	if m.count > mostExpanded {
		return
	}
	m.triangles, m.faces = m.appendAll(nil), make([]face, m.count)
	for i := range m.triangles {
		m.faces[i] = face{m.triangles[i].box(), m.triangles[i].Normal()}
	}
	m.vertices, m.corners = nil, nil
}

func (m *mesh) at(i int32) Triangle {
	if m.triangles != nil {
		return m.triangles[i]
	}
	c := &m.corners[i]
	return Triangle{m.vertices[c[0]], m.vertices[c[1]], m.vertices[c[2]]}
}

func (m *mesh) appendAll(to []Triangle) []Triangle {
	to = slices.Grow(to, m.count)
	for i := range int32(m.count) {
		to = append(to, m.at(i))
	}
	return to
}

// triangle returns a triangle, which may be made in spare, and its normal.
func (m *mesh) triangle(i int32, spare *Triangle) (*Triangle, geom.Vec3) {
	if m.faces != nil {
		return &m.triangles[i], m.faces[i].normal
	}
	return spare, m.gather(i, spare)
}

func (m *mesh) gather(i int32, to *Triangle) (normal geom.Vec3) {
	k := &m.corners[i]
	to[0], to[1], to[2] = m.vertices[k[0]], m.vertices[k[1]], m.vertices[k[2]]
	return to.cross().Unit()
}

// box returns a triangle's bounds, which may be made in spare.
func (m *mesh) box(i int32, spare *geom.Box) *geom.Box {
	if m.faces != nil {
		return &m.faces[i].box
	}
	return m.measure(i, spare)
}

func (m *mesh) measure(i int32, to *geom.Box) *geom.Box {
	k := &m.corners[i]
	a, b, c := &m.vertices[k[0]], &m.vertices[k[1]], &m.vertices[k[2]]
	to.Min.X, to.Max.X = min(a.X, b.X, c.X), max(a.X, b.X, c.X)
	to.Min.Y, to.Max.Y = min(a.Y, b.Y, c.Y), max(a.Y, b.Y, c.Y)
	to.Min.Z, to.Max.Z = min(a.Z, b.Z, c.Z), max(a.Z, b.Z, c.Z)
	return to
}
