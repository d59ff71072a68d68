package convex

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

// Box returns a box about the origin.
func Box(half geom.Vec3) Convex {
	c := Convex{
		normals: []vec{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}},
		Mesh: &Mesh{
			Inner: min(half.X, half.Y, half.Z), Outer: half.Len(), half: half, wide: 6,
			faces: [][]uint8{{1, 3, 7, 5}, {0, 4, 6, 2}, {2, 6, 7, 3}, {0, 1, 5, 4}, {4, 5, 7, 6}, {0, 2, 3, 1}},
			edges: []edge{
				{0, 1, 3, 5}, {2, 3, 2, 5}, {4, 5, 3, 4}, {6, 7, 2, 4}, {0, 2, 1, 5}, {1, 3, 0, 5},
				{4, 6, 1, 4}, {5, 7, 0, 4}, {0, 4, 1, 3}, {1, 5, 0, 3}, {2, 6, 1, 2}, {3, 7, 0, 2},
			},
		},
	}
	for _, z := range [2]float64{-half.Z, half.Z} {
		for _, y := range [2]float64{-half.Y, half.Y} {
			c.Points = append(c.Points, vec{X: -half.X, Y: y, Z: z}, vec{X: half.X, Y: y, Z: z})
		}
	}
	return c
}

// placeBox is the rest of [Convex.Place] for a box.
func (c *Convex) placeBox(from *Convex, turn *Matrix) {
	old, n, p := (*[6]vec)(from.normals), (*[6]vec)(c.normals), (*[8]vec)(c.Points)
	n[0], n[2], n[4] = turn.Apply(old[0]), turn.Apply(old[2]), turn.Apply(old[4])
	n[1], n[3], n[5] = n[0].Scale(-1), n[2].Scale(-1), n[4].Scale(-1)
	x, y, z := n[0].Scale(c.half.X), n[2].Scale(c.half.Y), n[4].Scale(c.half.Z)
	back, front, rising, falling := c.Centre.Sub(z), c.Centre.Add(z), x.Add(y), x.Sub(y)
	p[0], p[1], p[2], p[3] = back.Sub(rising), back.Add(falling), back.Sub(falling), back.Add(rising)
	p[4], p[5], p[6], p[7] = front.Sub(rising), front.Add(falling), front.Sub(falling), front.Add(rising)
}

// boxes is hulls for two boxes, whose fifteen axes need no search.
func (s *Separation) boxes(a, b *Convex, limit float64) {
	var rows [3]vec // a's axes in b's frame
	d := a.Centre.Sub(b.Centre)
	x, y, z := b.normals[0], b.normals[2], b.normals[4]
	d = vec{X: d.Dot(x), Y: d.Dot(y), Z: d.Dot(z)}
	for i := range rows {
		n := a.normals[2*i]
		rows[i] = vec{X: n.Dot(x), Y: n.Dot(y), Z: n.Dot(z)}
	}
	gaps := abs(d).Sub(b.half).Sub(abs(rows[0]).Scale(a.half.X)).Sub(abs(rows[1]).Scale(a.half.Y)).Sub(abs(rows[2]).Scale(a.half.Z))
	s.faceA = -1
	s.faceB, s.Gap = boxFace(gaps, d)
	s.Normal = b.normals[s.faceB]
	if s.Gap > limit {
		return
	}
	back := vec{X: -d.Dot(rows[0]), Y: -d.Dot(rows[1]), Z: -d.Dot(rows[2])}
	gaps = abs(back).Sub(a.half).Sub(vec{X: abs(rows[0]).Dot(b.half), Y: abs(rows[1]).Dot(b.half), Z: abs(rows[2]).Dot(b.half)})
	if face, gap := boxFace(gaps, back); gap > s.Gap+preference {
		s.Gap, s.Normal, s.faceA, s.faceB = gap, a.normals[face^1], face, -1
	}
	if s.Gap > limit {
		return
	}
	s.boxEdges(a, b, &rows, d)
}

// boxEdges tries each axis of a crossed with each of b. It is given a's axes and centre in b's frame.
func (s *Separation) boxEdges(a, b *Convex, rows *[3]vec, d vec) {
	halves := [3]float64{a.half.X, a.half.Y, a.half.Z}
	best, axisA, axisB := s.Gap+preference, -1, 0
	for i := range rows {
		// Each of these vectors has a part for each axis of b.
		j, k := (i+1)%3, (i+2)%3
		r, h := abs(rows[i]), b.half
		reach := vec{X: float64(h.Y*r.Z) + float64(h.Z*r.Y), Y: float64(h.X*r.Z) + float64(h.Z*r.X), Z: float64(h.X*r.Y) + float64(h.Y*r.X)}
		gaps := abs(d.Cross(rows[i])).Sub(reach).Sub(abs(rows[k]).Scale(halves[j])).Sub(abs(rows[j]).Scale(halves[k]))
		if gap := unscale(gaps.X, r.X); gap > best {
			best, axisA, axisB = gap, i, 0
		}
		if gap := unscale(gaps.Y, r.Y); gap > best {
			best, axisA, axisB = gap, i, 1
		}
		if gap := unscale(gaps.Z, r.Z); gap > best {
			best, axisA, axisB = gap, i, 2
		}
	}
	if axisA < 0 {
		return
	}
	normal := a.normals[2*axisA].Cross(b.normals[2*axisB])
	normal = normal.Scale(math.Copysign(1/normal.Len(), normal.Dot(a.Centre.Sub(b.Centre))))
	p, q := a.furthestEdge(axisA, normal.Scale(-1))
	from, to := b.furthestEdge(axisB, normal)
	_, s.Point = nearestOnSegments(p, q, from, to)
	s.Gap, s.Normal, s.faceA, s.faceB = best, normal, -1, -1
}

// unscale returns the gap along the cross product of two axes, from one that is scaled by the sine between them.
func unscale(gap, cosine float64) float64 {
	if cosine > 0.999999 {
		return -math.MaxFloat64
	}
	return gap / math.Sqrt(1-float64(cosine*cosine))
}

// furthestEdge returns the ends of the edge of a box that runs along an axis, and is furthest in a direction.
func (c *Convex) furthestEdge(axis int, direction vec) (from, to vec) {
	corner := 0 // has a bit for each axis on which it is positive
	for i := range 3 {
		if c.normals[2*i].Dot(direction) > 0 {
			corner |= 1 << i
		}
	}
	return c.Points[corner&^(1<<axis)], c.Points[corner|1<<axis]
}

// boxFace returns the face of a box with the greatest gap, on the side towards a point.
func boxFace(gaps, towards vec) (face int, gap float64) {
	gap, side := gaps.X, towards.X
	if gaps.Y > gap {
		face, gap, side = 2, gaps.Y, towards.Y
	}
	if gaps.Z > gap {
		face, gap, side = 4, gaps.Z, towards.Z
	}
	if side < 0 {
		face++
	}
	return face, gap
}

func abs(v vec) vec { return vec{X: math.Abs(v.X), Y: math.Abs(v.Y), Z: math.Abs(v.Z)} }
