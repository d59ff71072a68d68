package level

import "github.com/gaitnet/gait/geom"

// Near appends the index in [Level.Triangles] of each triangle whose bounds meet a box, in rising order.
func (l *Level) Near(to []int32, box geom.Box) []int32 {
	l.within(&box, func(i int32) bool {
		to = append(to, i)
		return true
	})
	return to
}
