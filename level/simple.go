package level

// Simple returns a level of a few triangles, which must each have an area, for queries alone: it has no index,
// and no bytes or hash. Unlike [Bake], it adds next to nothing to a browser's download. It keeps the slice.
func Simple(triangles []Triangle) *Level {
	m := mesh{count: len(triangles), triangles: triangles, faces: make([]face, len(triangles))}
	for i := range triangles {
		m.faces[i] = face{triangles[i].box(), triangles[i].Normal()}
		if i == 0 {
			m.nodes = []node{{box: m.faces[0].box, count: int32(len(triangles))}}
		}
		unite(&m.nodes[0].box, &m.faces[i].box)
	}
	return &Level{mesh: m}
}
