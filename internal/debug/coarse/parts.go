package coarse

import (
	"slices"

	"github.com/gaitnet/gait/level"
)

// Triangles returns a level's static triangles and those of its parts.
func Triangles(l *level.Level) []level.Triangle {
	all := slices.Clip(l.Triangles())
	for _, p := range l.Pieces() {
		if !p.Prefab {
			all = append(all, p.Shape.Triangles()...)
		}
	}
	return all
}
