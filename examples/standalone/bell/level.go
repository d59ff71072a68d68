package bell

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// Level returns a square field. Players start one boost from its middle, facing it.
func Level() level.Source {
	const half = 30
	a, b := geom.Vec3{X: -half, Z: -half}, geom.Vec3{X: -half, Z: half}
	c, d := geom.Vec3{X: half, Z: half}, geom.Vec3{X: half, Z: -half}
	field := level.Source{Triangles: []level.Triangle{{a, b, c}, {a, c, d}}}
	for _, x := range []float64{0, -1, 1} {
		field.Spawns = append(field.Spawns, level.Spawn{Pos: geom.Vec3{X: x, Z: -boostDistance}})
	}
	return field
}
