package occlusion

import (
	"cmp"
	"slices"

	"github.com/gaitnet/gait/geom"
)

// A line crosses a region whatever stands in it, so leaves share one only while no wall juts into it by more than mostJut metres.
// Walls under leastWidth do not count.
const mostJut, leastWidth = 0.75, 0.4

// leaf is a convex part of a cell, or some that have been grouped.
type leaf struct {
	corners []geom.Vec3
	// walls have it behind them.
	walls []plane
	// roomy says that it has a way out that is not narrow.
	roomy bool
}

func (l *leaf) addCorners(corners []geom.Vec3) {
	for _, c := range corners {
		if !slices.ContainsFunc(l.corners, func(d geom.Vec3) bool { return d.Sub(c).Dot(d.Sub(c)) < seam*seam }) {
			l.corners = append(l.corners, c)
		}
	}
}

func (l *leaf) addWall(p plane, part polygon) {
	if !slices.Contains(l.walls, p) && part.wider(leastWidth) {
		l.walls = append(l.walls, p)
	}
}

// jutsInto reports whether any of its walls would stand well inside another leaf.
func (l *leaf) jutsInto(other *leaf) bool {
	return slices.ContainsFunc(l.walls, func(wall plane) bool {
		return slices.ContainsFunc(other.corners, func(c geom.Vec3) bool { return wall.height(c) > mostJut })
	})
}

// group joins leaves into regions, of which there are far fewer. It returns the region of each, and the box around each region.
// A leaf with only narrow ways out goes with a neighbour, as a character beside it may be partly in it.
func group(leaves []leaf, openings []opening) (regionOf []int32, regions []geom.Box) {
	first := make([]int32, len(leaves))
	for i := range first {
		first[i] = int32(i)
	}
	find := func(i int32) int32 {
		for ; first[i] != i; i = first[i] {
			first[i] = first[first[i]]
		}
		return i
	}
	slices.SortStableFunc(openings, func(a, b opening) int { return cmp.Compare(b.area(), a.area()) })
	for _, o := range openings {
		i, j := min(find(o.from), find(o.to)), max(find(o.from), find(o.to))
		a, b := &leaves[i], &leaves[j]
		if i == j || o.builder != 0 || a.roomy && b.roomy && (o.narrow || a.jutsInto(b) || b.jutsInto(a)) {
			continue
		}
		first[j], a.roomy, a.corners, a.walls = i, a.roomy || b.roomy, append(a.corners, b.corners...), append(a.walls, b.walls...)
	}

	regionOf = make([]int32, len(leaves))
	for i, l := range leaves {
		if to := find(int32(i)); to < int32(i) {
			regionOf[i] = regionOf[to]
		} else {
			regionOf[i], regions = int32(len(regions)), append(regions, polygon(l.corners).bounds())
		}
	}
	return regionOf, regions
}
