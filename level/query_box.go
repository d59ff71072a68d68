package level

import "github.com/gaitnet/gait/geom"

// AppendTriangles appends the static triangles whose bounds meet a box, terrain's
// included. Two triangles come in the same order whatever the box.
func (l *Level) AppendTriangles(to []Triangle, box geom.Box) []Triangle {
	if l.chunks != nil {
		l.chunks.each(box, func(chunk *Level) { to = chunk.AppendTriangles(to, box) })
		return to
	}
	l.within(&box, func(i int32) bool {
		to = append(to, l.at(i))
		return true
	})
	if l.terrain != nil {
		to = l.terrain.appendTriangles(to, &box)
	}
	return to
}
