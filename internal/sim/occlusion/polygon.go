package occlusion

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
)

// seam is the width, in metres, under which a gap between triangles counts as closed. Meshes that are meant to meet seldom do exactly.
const seam = 0.001

// exact is how near to a plane counts as on it, which allows for rounding alone.
const exact = 1e-7

// plane has its front on the side to which the normal points.
type plane struct {
	normal geom.Vec3
	offset float64
}

func planeThrough(p, normal geom.Vec3) plane { return plane{normal, normal.Dot(p)} }

func (p plane) height(v geom.Vec3) float64 { return p.normal.Dot(v) - p.offset }

func (p plane) flipped() plane { return plane{p.normal.Scale(-1), -p.offset} }

// across returns a square on the plane that is larger than a box.
func (p plane) across(box geom.Box) polygon {
	axis := geom.Vec3{X: 1}
	if math.Abs(p.normal.X) > 0.5 {
		axis = geom.Vec3{Y: 1}
	}
	u := p.normal.Cross(axis).Unit().Scale(2 * box.Size().Len())
	v, middle := p.normal.Cross(u), box.Center().Sub(p.normal.Scale(p.height(box.Center())))
	return polygon{middle.Add(u), middle.Add(v), middle.Sub(u), middle.Sub(v)}
}

// sidesOf returns the planes that have a box behind them: those of -X, +X, -Y, +Y, -Z and +Z.
func sidesOf(box geom.Box) (sides [6]plane) {
	for i, axis := range [...]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		sides[2*i], sides[2*i+1] = planeThrough(box.Min, axis).flipped(), planeThrough(box.Max, axis)
	}
	return sides
}

// polygon is flat and convex.
type polygon []geom.Vec3

// split returns the parts in front of a plane and behind it. Both are nil if the polygon lies in the plane.
func (g polygon) split(p plane) (front, back polygon) {
	above, below := false, false
	for _, v := range g {
		h := p.height(v)
		above, below = above || h > exact, below || h < -exact
	}
	switch {
	case !above && !below:
		return nil, nil
	case !below:
		return g, nil
	case !above:
		return nil, g
	}
	both := make(polygon, 2*len(g)+2)
	return g.clip(p.flipped(), both[:0:len(g)+1]), g.clip(p, both[len(g)+1:][:0])
}

// clip appends the corners of the part that is behind a plane.
func (g polygon) clip(p plane, to polygon) polygon {
	last := g[len(g)-1]
	before := p.height(last)
	for _, v := range g {
		height := p.height(v)
		if before > 0 != (height > 0) {
			to = append(to, last.Lerp(v, before/(before-height)))
		}
		last, before = v, height
		if height <= 0 {
			to = append(to, v)
		}
	}
	return to
}

func (g polygon) near(p plane, within float64) bool {
	return !slices.ContainsFunc(g, func(v geom.Vec3) bool { return math.Abs(p.height(v)) > within })
}

// behind returns the part that is behind all of some planes, or nil.
func (g polygon) behind(planes []plane) polygon {
	if g.outside(planes) {
		return nil
	}
	// Only the last cut is kept.
	var scratch [2][16]geom.Vec3
	part, cuts := g, 0
	for _, p := range planes {
		if !part.within(p) {
			part = part.clip(p, scratch[cuts%2][:0])
			cuts++
		}
	}
	switch {
	case len(part) < 3:
		return nil
	case cuts == 0:
		return g
	}
	return append(polygon(nil), part...)
}

// within reports whether none of the polygon is in front of a plane.
func (g polygon) within(p plane) bool {
	for _, v := range g {
		if p.height(v) > exact {
			return false
		}
	}
	return true
}

// outside reports whether none of the polygon is behind one of some planes.
func (g polygon) outside(planes []plane) bool {
	return slices.ContainsFunc(planes, func(p plane) bool { return g.within(p.flipped()) })
}

// areaVector is along the normal, and twice as long as the area is large.
func (g polygon) areaVector() (sum geom.Vec3) {
	for i := 2; i < len(g); i++ {
		sum = sum.Add(g[i-1].Sub(g[0]).Cross(g[i].Sub(g[0])))
	}
	return sum
}

func (g polygon) bounds() (box geom.Box) {
	for i, v := range g {
		box = box.Include(v)
		if i == 0 {
			box = geom.BoxAt(v)
		}
	}
	return box
}

// wider reports whether the polygon's narrowest measure is over about some metres.
func (g polygon) wider(than float64) bool {
	return g.areaVector().Len() > float64(than*g.bounds().Size().Len())
}

// open reports whether the polygon is more than a seam.
func (g polygon) open() bool { return g != nil && g.wider(seam) }

// edges returns a plane at right angles through each edge, with the polygon behind it.
func (g polygon) edges() []plane {
	planes, normal, from := make([]plane, 0, len(g)), g.areaVector().Unit(), g[len(g)-1]
	for _, to := range g {
		if along := to.Sub(from); along.Len() > exact {
			planes, from = append(planes, planeThrough(from, along.Cross(normal).Unit())), to
		}
	}
	return planes
}

// subtract returns what is left of some polygons outside a convex solid, which is behind some planes, and what was inside it.
func subtract(from []polygon, solid []plane) (left, covered []polygon) {
	for _, g := range from {
		inside := g.behind(solid)
		if !inside.open() {
			left = append(left, g)
			continue
		}
		covered = append(covered, inside)
		for _, side := range solid {
			outside, rest := g.split(side)
			if outside.open() {
				left = append(left, outside)
			}
			g = rest
		}
	}
	return left, covered
}
