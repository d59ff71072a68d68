package convex

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
)

// Reduce chooses at most four points to stand for a patch: the deepest, and those that span the most area with it.
// The rest are any that would touch before those, and are not held off by them. It reorders the points.
func Reduce(points []Point, normal geom.Vec3) (chosen, rest []Point) {
	if len(points) <= 4 {
		return points, nil
	}
	// Among points that are equally deep, the slight slope picks one at the rim.
	choose(points, 0, func(p *Point) float64 {
		return p.At.Sub(points[0].At).Dot(vec{X: 0.0008, Y: 0.0006, Z: 0.0004}) - p.Gap
	})
	choose(points, 1, func(p *Point) float64 { return p.At.Sub(points[0].At).Len() })
	side := points[1].At.Sub(points[0].At).Cross(normal)
	choose(points, 2, func(p *Point) float64 { return math.Abs(p.At.Sub(points[0].At).Dot(side)) })
	deepest := points[0].Gap
	if points[2].At.Sub(points[0].At).Dot(side) > 0 {
		points[1], points[2] = points[2], points[1]
	}
	choose(points, 3, func(p *Point) float64 {
		area, _ := outside(points[:3], normal, p.At)
		return area
	})
	_, before := outside(points[:3], normal, points[3].At)
	for i := 3; i > before; i-- {
		points[i], points[i-1] = points[i-1], points[i]
	}

	const deeper, soon = 0.001, 0.01
	chosen, rest = points[:4], points[4:4]
	limit := Min(Max(Max(chosen[0].Gap, chosen[1].Gap), Max(chosen[2].Gap, chosen[3].Gap))-deeper, Max(deepest, 0)+soon)
	if !slices.ContainsFunc(points[4:], func(p Point) bool { return p.Gap < limit }) {
		return chosen, nil
	}
	planar := even(points, normal, deeper)
	for _, p := range points[4:] {
		// Neighbouring triangles give the same point twice.
		if slices.ContainsFunc(points[:4+len(rest)], func(q Point) bool { return q.At.Sub(p.At).Len() < deeper }) {
			continue
		}
		if area, _ := outside(chosen, normal, p.At); p.Gap < limit && (!planar || area > 0.01*side.Dot(side)) {
			rest = append(rest, p)
		}
	}
	return chosen, rest
}

// even reports whether the gaps are those between two planes, as they are not over a ridge.
func even(points []Point, normal vec, slack float64) bool {
	graph := func(i int) vec {
		d := points[i].At.Sub(points[0].At)
		return d.Add(normal.Scale(points[i].Gap - points[0].Gap - d.Dot(normal)))
	}
	up := graph(2).Cross(graph(3).Sub(graph(1))).Unit()
	for i := range points {
		if math.Abs(graph(i).Dot(up)) > slack {
			return false
		}
	}
	return up != vec{}
}

// choose moves to a place the point, from there on, with the best score.
func choose(points []Point, place int, score func(*Point) float64) {
	best, most := place, -math.MaxFloat64
	for i := place; i < len(points); i++ {
		if s := score(&points[i]); s > most {
			best, most = i, s
		}
	}
	points[place], points[best] = points[best], points[place]
}

// outside returns twice the area that a point would add to an anticlockwise polygon, and the corner before which it would go.
func outside(polygon []Point, normal, p vec) (area float64, before int) {
	area = -math.MaxFloat64
	from := polygon[len(polygon)-1].At
	for i := range polygon {
		if a := polygon[i].At.Sub(from).Cross(normal).Dot(p.Sub(from)); a > area {
			area, before = a, i
		}
		from = polygon[i].At
	}
	return area, before
}
