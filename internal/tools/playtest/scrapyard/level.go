package scrapyard

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// Level is a walled yard 14 m square, with a ramp, a turntable and a lift that goes sideways too.
func Level() *level.Level {
	box := func(lo, hi geom.Vec3) []level.Triangle { return level.Cuboid(geom.Box{Min: lo, Max: hi}) }
	triangles := box(xyz(-8, -1, -8), xyz(8, 0, 8))
	for _, side := range [...]float64{-8, 7} {
		triangles = append(triangles, box(xyz(side, 0, -8), xyz(side+1, 6, 8))...)
		triangles = append(triangles, box(xyz(-8, 0, side), xyz(8, 6, side+1))...)
	}
	a, b, c, d := xyz(2, 0, -2), xyz(7, 0, -2), xyz(7, 1.3, -7), xyz(2, 1.3, -7)
	slab := box(xyz(-1.5, 0, -1.5), xyz(1.5, 0.2, 1.5))
	l, err := level.Bake(level.Source{
		Triangles: append(triangles, level.Triangle{a, b, c}, level.Triangle{a, c, d}),
		Spawns:    []level.Spawn{{}, {Pos: xyz(-1, 0, 1)}},
		Platforms: []level.Platform{
			{Triangles: slab, Path: level.Spin(xyz(4, 0, 4), 7.3)},
			{Triangles: slab, Path: level.Shuttle(xyz(-4, 0, -4), xyz(-4, 1.1, -1), 3.1, 1)},
		},
	})
	if err != nil {
		panic(err) // the source is constant
	}
	return l
}
