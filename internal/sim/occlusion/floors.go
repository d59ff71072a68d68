package occlusion

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// FloorCosine is that of the steepest slope that counts as a floor, which is a little over 45°.
const FloorCosine = 0.69

// floorsOf returns boxes around the floors in a cell. Those at much the same height share one.
func floorsOf(cell geom.Box, contents *Contents) (floors []geom.Box) {
	const sameHeight = 0.1 // metres
	sides := sidesOf(cell)
	add := func(t level.Triangle) {
		part := polygon(t[:]).behind(sides[:])
		if part == nil || math.Abs(t.Normal().Y) < FloorCosine {
			return
		}
		box := part.bounds()
		i := slices.IndexFunc(floors, func(f geom.Box) bool {
			return f.Union(box).Size().Y < min(f.Size().Y, box.Size().Y)+sameHeight
		})
		if i < 0 {
			floors = append(floors, box)
		} else {
			floors[i] = floors[i].Union(box)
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

// Span is a range of heights, or of other numbers.
type Span struct{ Lo, Hi float64 }

// Floors appends the heights of the floors that meet a cylinder, and reports whether there was time to find them all.
func (s *Space) Floors(to []Span, in *Cylinder) ([]Span, bool) {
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
			if f := &c.floors[i]; in.Meets(f) {
				to = append(to, Span{f.Min.Y, f.Max.Y})
			}
		}
	}
	return to, true
}
