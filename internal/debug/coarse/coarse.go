// Package coarse thins a level's terrain for maps, which could not draw its millions of triangles.
package coarse

import (
	"iter"
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// Terrain yields triangles for the terrain between two corners, as seen from above.
// Cells are merged until there are about so many across.
func Terrain(l *level.Level, least, greatest geom.Vec2, across int) iter.Seq[level.Triangle] {
	return func(yield func(level.Triangle) bool) {
		tiles := l.Terrain()
		if len(tiles) == 0 {
			return
		}
		size, cell, bounds := greatest.Sub(least), tiles[0].Cell, l.Bounds()
		side := cell * math.Ceil(max(size.X, size.Y, cell)/cell/float64(across))
		xs := lines(max(least.X, bounds.Min.X), min(greatest.X, bounds.Max.X), tiles[0].Origin.X, side)
		zs := lines(max(least.Y, bounds.Min.Z), min(greatest.Y, bounds.Max.Z), tiles[0].Origin.Z, side)
		for row := 1; row < len(zs); row++ {
			for column := 1; column < len(xs); column++ {
				c, ok := corners(l, xs[column-1], zs[row-1], xs[column], zs[row])
				if ok && (!yield(level.Triangle{c[0], c[1], c[2]}) || !yield(level.Triangle{c[0], c[2], c[3]})) {
					return
				}
			}
		}
	}
}

// lines returns both ends of a range, and the lines of a grid between them.
func lines(from, to, origin, side float64) []float64 {
	if from >= to {
		return nil
	}
	all := []float64{from}
	for n := math.Floor((from-origin)/side) + 1; origin+float64(n*side) < to; n++ {
		all = append(all, origin+float64(n*side))
	}
	return append(all, to)
}

// corners fails if a rectangle has a corner, or its middle, over no ground.
func corners(l *level.Level, x0, z0, x1, z1 float64) (c [4]geom.Vec3, ok bool) {
	c = [4]geom.Vec3{{X: x0, Z: z0}, {X: x0, Z: z1}, {X: x1, Z: z1}, {X: x1, Z: z0}}
	_, ok = l.TerrainHeight((x0+x1)/2, (z0+z1)/2)
	for i := 0; ok && i < len(c); i++ {
		c[i].Y, ok = l.TerrainHeight(c[i].X, c[i].Z)
	}
	return c, ok
}
