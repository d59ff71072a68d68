package fit

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// probe is a direction, and the point of a cloud that is furthest along it.
type probe struct {
	along, furthest geom.Vec3
	// short is how far the points chosen so far fall short of that one.
	short float64
}

// reduce chooses as many points as a hull may have. Each is the one that the others fall furthest short of, so
// the corners that give a mesh its outline come first, and a flat base stays flat.
func reduce(points []geom.Vec3) []geom.Vec3 {
	if len(points) <= level.MaxHullPoints {
		return points
	}
	probes := newProbes(points)
	var chosen []geom.Vec3
	for next := &probes[0]; len(chosen) < level.MaxHullPoints && next.short > tolerance; {
		point := next.furthest
		chosen = append(chosen, point)
		for i := range probes {
			p := &probes[i]
			p.short = min(p.short, p.furthest.Sub(point).Dot(p.along))
		}
		for i := range probes {
			if probes[i].short > next.short {
				next = &probes[i]
			}
		}
	}
	return chosen
}

// newProbes looks towards each point on the surface of a lattice, which is stretched to suit a long or flat cloud.
func newProbes(points []geom.Vec3) (probes []probe) {
	const reach = 5
	const side = 2*reach + 1
	box := bounds(points)
	size := box.Grow(geom.Vec3{X: tolerance, Y: tolerance, Z: tolerance}).Size()
	for i := range side * side * side {
		x, y, z := float64(i%side-reach), float64(i/side%side-reach), float64(i/side/side-reach)
		if max(math.Abs(x), math.Abs(y), math.Abs(z)) < reach {
			continue
		}
		// The small offsets break the ties along a face or an edge in favour of a corner.
		p := probe{along: geom.Vec3{X: (x + 0.003) / size.X, Y: (y + 0.002) / size.Y, Z: (z + 0.001) / size.Z}.Unit(), short: math.MaxFloat64}
		most := -math.MaxFloat64
		for _, point := range points {
			if d := point.Dot(p.along); d > most {
				p.furthest, most = point, d
			}
		}
		probes = append(probes, p)
	}
	return probes
}
