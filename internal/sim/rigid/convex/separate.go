package convex

import "math"

// Separation is the direction in which two solids, a and b, are furthest apart or overlap least.
type Separation struct {
	// Gap is negative if they overlap. It is exact if either is round, and otherwise never too large.
	Gap float64
	// Normal points from b to a.
	Normal vec
	// Point is on b if a is round. It is not set where a face of one polyhedron meets another.
	Point vec

	// faceA or faceB is the face that gives the normal. The other, or both, are -1.
	faceA, faceB int
}

// OnFace reports whether the normal is that of one of b's faces.
func (s *Separation) OnFace() bool { return s.faceB >= 0 }

// preference is by how much another axis must beat one of b's faces, so that noise does not choose.
const preference = 5e-4

// Find separates two solids. It may stop at any gap that is over limit.
func (s *Separation) Find(a, b *Convex, limit float64) {
	switch {
	case a.wide == 0 && b.wide == 0:
		s.rounds(a, b)
	case a.wide == 0:
		s.roundAndHull(a, b, limit)
	case b.wide == 0:
		s.roundAndHull(b, a, limit)
		s.Normal, s.faceA, s.faceB = s.Normal.Scale(-1), s.faceB, -1
	case a.half.X > 0 && b.half.X > 0:
		s.boxes(a, b, limit)
	default:
		s.hulls(a, b, limit)
	}
}

func (s *Separation) rounds(a, b *Convex) {
	p, q := a.Points[0], a.Points[len(a.Points)-1]
	onA, onB := nearestOnSegments(p, q, b.Points[0], b.Points[len(b.Points)-1])
	away := onA.Sub(onB)
	distance := away.Len()
	if distance < 1e-9 { // the cores cross, so any way across both will do
		axis := b.Points[len(b.Points)-1].Sub(b.Points[0])
		away = q.Sub(p).Cross(axis)
		if away.Len() < 1e-9 {
			away = Perpendicular(q.Sub(p).Add(axis.Scale(math.Pi)).Add(vec{Z: 1e-12}).Unit())
		}
	}
	s.Normal = away.Scale(1 / away.Len())
	s.Gap, s.Point, s.faceA, s.faceB = distance-a.Radius-b.Radius, onB.Add(s.Normal.Scale(b.Radius)), -1, -1
}

func (s *Separation) roundAndHull(a, b *Convex, limit float64) {
	s.Gap, s.faceA, s.faceB = -math.MaxFloat64, -1, 0
	var end vec
	for face := range b.wide {
		i, low := a.lowest(b.normals[face])
		if gap := low - b.Points[b.faces[face][0]].Dot(b.normals[face]); gap > s.Gap {
			s.Gap, s.faceB, end = gap, face, a.Points[i]
		}
	}
	s.Normal = b.normals[s.faceB]
	s.Point = end.Sub(s.Normal.Scale(s.Gap))
	if s.Gap-a.Radius <= limit && (s.Gap < 0 || !b.covers(s.faceB, end)) {
		p, q := a.Points[0], a.Points[len(a.Points)-1]
		if b.pierced(p, q) || !s.outside(a, b) {
			s.across(p, q, b)
		}
	}
	s.Gap -= a.Radius
}

// pierced reports whether a segment meets a polyhedron.
func (c *Convex) pierced(p, q vec) bool {
	in, out := 0.0, 1.0
	for face := range c.faces {
		switch from, to := c.height(face, p), c.height(face, q); {
		case from > 0 && to > 0:
			return false
		case from > 0:
			in = Max(in, from/(from-to))
		case to > 0:
			out = Min(out, from/(from-to))
		}
	}
	return in <= out+1e-12
}

// outside finds the nearest points of a's core and a polyhedron that it does not meet.
// It reports false if they are too near to give a direction.
func (s *Separation) outside(a, b *Convex) bool {
	least, face := math.MaxFloat64, -1
	var point, away vec
	edges := b.edges
	if b.Mesh == &prism {
		edges = edges[:3]
	}
	for _, e := range edges {
		onA, onB := nearestOnSegments(a.Points[0], a.Points[len(a.Points)-1], b.Points[e.from], b.Points[e.to])
		if d := onA.Sub(onB); d.Dot(d) < least {
			least, point, away = d.Dot(d), onB, d
		}
	}
	least = math.Sqrt(least)
	for _, end := range a.Points {
		for f := range b.wide {
			if h := b.height(f, end); h > 0 && h < least && b.covers(f, end) {
				away = b.normals[f].Scale(h)
				least, face, point = h, f, end.Sub(away)
			}
		}
	}
	if least < 1e-8 {
		return false
	}
	s.Gap, s.Normal, s.Point, s.faceB = least, away.Scale(1/least), point, face
	return true
}

// across tries the directions that are square to both a segment and an edge of b.
func (s *Separation) across(p, q vec, b *Convex) {
	along := q.Sub(p)
	for _, e := range b.edges {
		left, right := b.normals[e.left].Dot(along), b.normals[e.right].Dot(along)
		if left*right >= 0 {
			continue
		}
		normal := b.between(e, left, right)
		if gap := p.Sub(b.Points[e.from]).Dot(normal); gap > s.Gap {
			_, s.Point = nearestOnSegments(p, q, b.Points[e.from], b.Points[e.to])
			s.Gap, s.Normal, s.faceB = gap, normal, -1
		}
	}
}

// between returns the outward normal at an edge that is square to some
// direction, given that direction's products with the normals on either side.
func (c *Convex) between(e edge, left, right float64) vec {
	n := c.normals[e.left].Scale(math.Abs(right)).Add(c.normals[e.right].Scale(math.Abs(left)))
	return n.Scale(1 / n.Len())
}

// bestFace returns the face of c that another solid is furthest above.
func (c *Convex) bestFace(other *Convex, limit float64) (face int, gap float64) {
	gap = -math.MaxFloat64
	for f := 0; f < c.wide && gap <= limit; f++ {
		if c.height(f, other.Centre) < gap && other.Mesh != &prism {
			continue
		}
		_, low := other.lowest(c.normals[f])
		if low -= c.Points[c.faces[f][0]].Dot(c.normals[f]); low > gap {
			face, gap = f, low
		}
	}
	return face, gap
}

func (s *Separation) hulls(a, b *Convex, limit float64) {
	s.faceA = -1
	s.faceB, s.Gap = b.bestFace(a, limit)
	s.Normal = b.normals[s.faceB]
	if s.Gap > limit {
		return
	}
	if i, _ := a.lowest(s.Normal); s.Gap > -10*preference && b.covers(s.faceB, a.Points[i]) {
		return
	}
	if face, gap := a.bestFace(b, limit); gap > s.Gap+preference {
		s.Gap, s.Normal, s.faceA, s.faceB = gap, a.normals[face].Scale(-1), face, -1
	}
	if s.Gap <= limit {
		s.edges(a, b)
	}
}

// edges tries each pair of edges that could be the first to touch: those whose arcs of normals cross.
func (s *Separation) edges(a, b *Convex) {
	var products [2 * MaxVertices]float64
	best := s.Gap + preference
	for _, eb := range b.edges {
		from := b.Points[eb.from]
		along := b.Points[eb.to].Sub(from)
		for i := range a.normals {
			products[i] = a.normals[i].Dot(along)
		}
		for _, ea := range a.edges {
			left, right := products[ea.left], products[ea.right]
			if left*right >= 0 {
				continue
			}
			p, q := a.Points[ea.from], a.Points[ea.to]
			l, r := b.normals[eb.left].Dot(q.Sub(p)), b.normals[eb.right].Dot(q.Sub(p))
			if l*r >= 0 {
				continue
			}
			normal := b.between(eb, l, r)
			// For edges that are parallel, the two normals are noise and disagree.
			if gap := p.Sub(from).Dot(normal); gap > best && normal.Dot(a.between(ea, left, right)) < -0.999999 {
				_, s.Point = nearestOnSegments(p, q, from, b.Points[eb.to])
				best, s.Gap, s.Normal, s.faceA, s.faceB = gap, gap, normal, -1, -1
			}
		}
	}
}
