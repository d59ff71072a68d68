package skin

import (
	"cmp"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
)

// Capsule is all that is within Radius of the line between its Ends.
type Capsule struct {
	Ends   [2]geom.Vec3
	Radius float64
}

// covered is the share of a part's surface that its capsule holds. All of it would leave much air in the capsule of a boxy part.
const covered = 0.7

// Fit returns a capsule for some patches. It has the given radius, unless that is zero.
func Fit(patches []Patch, radius float64) Capsule {
	centre := centreOf(patches)
	axis := longestAxis(patches, centre)
	low, high := math.Inf(1), math.Inf(-1)
	for _, p := range patches {
		along := p.Pos.Sub(centre).Dot(axis)
		low, high = min(low, along), max(high, along)
	}
	// Its tips are at the ends of the surface, so a thicker one has a shorter line.
	within := func(radius float64) Capsule {
		inset := min(radius, (high-low)/2)
		return Capsule{[2]geom.Vec3{centre.Add(axis.Scale(low + inset)), centre.Add(axis.Scale(high - inset))}, radius}
	}
	if radius == 0 {
		for range 4 {
			radius = within(radius).covering(patches)
		}
	}
	return within(radius)
}

// covering returns the radius at which the capsule would hold enough of a surface.
func (c Capsule) covering(patches []Patch) float64 {
	type gap struct{ metres, area float64 }
	gaps, line := make([]gap, len(patches)), c.Ends[1].Sub(c.Ends[0])
	for i, p := range patches {
		along := geom.Clamp(p.Pos.Sub(c.Ends[0]).Dot(line)/max(line.Dot(line), 1e-12), 0, 1)
		gaps[i] = gap{c.Ends[0].Lerp(c.Ends[1], along).Sub(p.Pos).Len(), p.Area}
	}
	slices.SortFunc(gaps, func(a, b gap) int { return cmp.Compare(a.metres, b.metres) })
	i := 0
	for left := float64(Area(patches) * covered); i < len(gaps)-1 && left > gaps[i].area; i++ {
		left -= gaps[i].area
	}
	return gaps[i].metres
}

// longestAxis returns the direction in which patches are most spread, by power iteration.
func longestAxis(patches []Patch, centre geom.Vec3) geom.Vec3 {
	var x, y, z geom.Vec3 // the columns of their covariance
	for _, p := range patches {
		off := p.Pos.Sub(centre)
		weighted := off.Scale(p.Area)
		x, y, z = x.Add(weighted.Scale(off.X)), y.Add(weighted.Scale(off.Y)), z.Add(weighted.Scale(off.Z))
	}
	axis := geom.Vec3{X: 0.31, Y: 0.87, Z: 0.17} // askew, so that no limb is square to it
	for range 200 {
		axis = x.Scale(axis.X).Add(y.Scale(axis.Y)).Add(z.Scale(axis.Z)).Unit()
	}
	return axis
}
