package occlusion

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// FloorCosine is that of the steepest slope that counts as a floor, which is a little over 45°.
const FloorCosine = 0.69

// Floor is a box around some triangles at much the same height, with the gradient of the steepest.
type Floor struct {
	geom.Box
	Gradient float64
}

func floorsOf(cell geom.Box, contents *Contents) (floors []Floor) {
	const sameHeight = 0.1 // metres
	sides := sidesOf(cell)
	add := func(t level.Triangle) {
		part := polygon(t[:]).behind(sides[:])
		if part == nil || math.Abs(t.Normal().Y) < FloorCosine {
			return
		}
		box, gradient := part.bounds(), t.Normal().Ground().Len()/math.Abs(t.Normal().Y)
		i := slices.IndexFunc(floors, func(f Floor) bool {
			return f.Union(box).Size().Y < min(f.Size().Y, box.Size().Y)+sameHeight
		})
		if i < 0 {
			floors = append(floors, Floor{box, gradient})
		} else {
			floors[i] = Floor{floors[i].Union(box), max(floors[i].Gradient, gradient)}
		}
	}
	for _, w := range contents.Walls {
		add(w.Triangle)
	}
	for _, t := range contents.Others {
		add(t)
	}
	return floors
}

// Floors appends the floors that meet a cylinder, and reports whether there was time to find them all.
func (s *Space) Floors(to []Floor, in *Cylinder) ([]Floor, bool) {
	box := in.Box()
	if countIn(box) > mostRegions {
		return to, false
	}
	for k := range keysIn(box) {
		c := s.cell(k)
		if c == nil {
			return to, false
		}
		for i := range c.floors {
			if f := &c.floors[i]; in.Meets(&f.Box) {
				to = append(to, *f)
			}
		}
	}
	return to, true
}
