package testlevels

import (
	"math"
	"math/rand/v2"
	"sync"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// County is a Country of 1.5 km, at 1 m cells.
var County = sync.OnceValue(func() *level.Level { return Country(1536, 1, 100) })

// Country bakes a CountrySource.
func Country(side, cell float64, buildings int) *level.Level {
	l, err := level.Bake(CountrySource(side, cell, buildings))
	if err != nil {
		panic(err)
	}
	return l
}

// CountrySource is a square of rough hills around the origin, with buildings that keep off the X axis. It spawns at the origin.
func CountrySource(side, cell float64, buildings int) level.Source {
	terrain, err := level.NewHeightfield(geom.Box{Min: geom.Vec3{X: -side / 2, Z: -side / 2}, Max: geom.Vec3{X: side / 2, Y: 120, Z: side / 2}}, cell, Ground)
	if err != nil {
		panic(err)
	}
	src := level.Source{Terrain: terrain, Spawns: []level.Spawn{{Pos: geom.Vec3{Y: Ground(0, 0) + 0.5}}}}
	random := rand.New(rand.NewPCG(1, 1))
	spread := func() float64 { return float64(random.Float64()) - 0.5 }
	for range buildings {
		x, z := float64(spread()*(side-40)), float64(spread()*(side-80))
		z += math.Copysign(20, z)
		src.Triangles = append(src.Triangles, building(geom.Vec3{X: x, Y: Ground(x, z) - 2, Z: z}, 2+random.IntN(6))...)
	}
	return src
}

// Ground returns the height of a Country's hills.
func Ground(x, z float64) float64 {
	return 60 + float64(40*geom.Sin(x/310)*geom.Sin(z/270+math.Pi/2)) + float64(6*geom.Sin(x/47+z/61)) + float64(0.4*geom.Sin(x/5.3)*geom.Sin(z/4.1+1))
}

// building is 12 m square. Each storey is a floor, and walls with a gap in each: 108 triangles.
func building(at geom.Vec3, storeys int) (triangles []level.Triangle) {
	for storey := range storeys {
		box := func(x0, z0, x1, z1, height float64) {
			lo := at.Add(geom.Vec3{X: x0, Y: float64(3 * storey), Z: z0})
			triangles = append(triangles, level.Cuboid(geom.Box{Min: lo, Max: lo.Add(geom.Vec3{X: x1 - x0, Y: height, Z: z1 - z0})})...)
		}
		box(-6, -6, 6, 6, 0.2)
		for _, side := range [...]float64{-6, 5.8} {
			for _, from := range [...]float64{-6, 1} {
				box(side, from, side+0.2, from+5, 3)
				box(from, side, from+5, side+0.2, 3)
			}
		}
	}
	return triangles
}
