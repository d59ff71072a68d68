package convex

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

// Point is a place where two solids touch, or may.
type Point struct {
	At  vec
	Gap float64
	// Where the second solid is a triangle, Lift is how far it is along the normal from At
	// to the first. Unless the triangle's face gives the normal, At is on the triangle.
	Lift float64
}

// Clipper finds where solids touch. It holds only scratch.
type Clipper struct {
	polygons [2][2*MaxVertices + 2]vec
	points   []Point
}

// Touch returns the corners of the patch where two solids meet, less any with a gap over limit.
// It may correct the normal a little. The result is valid until the next call.
func (c *Clipper) Touch(a, b *Convex, s *Separation, limit float64) []Point {
	c.points = c.points[:0]
	switch {
	case a.wide == 0 && b.wide == 0:
		c.alongside(a, b, s)
	case a.wide == 0:
		c.lying(a, b, s, 1, limit)
	case b.wide == 0:
		c.lying(b, a, s, -1, limit)
	case s.faceB >= 0:
		c.faces(a, b, s.faceB, limit)
		return c.points
	case s.faceA >= 0:
		c.under(a, b, s.faceA, limit)
		return c.points
	default:
		c.crossed(a, b, s, limit)
	}
	if len(c.points) == 0 {
		c.points = append(c.points, Point{s.Point, s.Gap, s.Gap})
	}
	return c.points
}

// Nearest returns one point where two solids are nearest.
func (c *Clipper) Nearest(a, b *Convex, s *Separation) geom.Vec3 {
	var sum vec
	count := 0.0
	for _, p := range c.Touch(a, b, s, s.Gap+4*preference) {
		sum, count = sum.Add(p.At), count+1
	}
	if count > 0 {
		return sum.Scale(1 / count)
	}
	if s.faceA >= 0 && b.Mesh != &prism {
		i, _ := b.lowest(s.Normal.Scale(-1))
		return b.Points[i]
	}
	i, _ := a.lowest(s.Normal)
	return a.Points[i]
}

// alongside gives two capsules that are nearly parallel a point at each end of their overlap.
func (c *Clipper) alongside(a, b *Convex, s *Separation) {
	if len(a.Points) < 2 || len(b.Points) < 2 {
		return
	}
	u, v := a.Points[1].Sub(a.Points[0]).Unit(), b.Points[1].Sub(b.Points[0]).Unit()
	if math.Abs(u.Dot(v)) < 0.99 || math.Abs(s.Normal.Dot(v)) > 0.1 {
		return
	}
	c.points = append(c.points, Point{s.Point, s.Gap, s.Gap})
	for _, end := range b.Points {
		onA, _ := nearestOnSegments(a.Points[0], a.Points[1], end, end)
		_, onB := nearestOnSegments(onA, onA, b.Points[0], b.Points[1])
		gap := onA.Sub(onB).Dot(s.Normal) - a.Radius - b.Radius
		c.points = append(c.points, Point{onB.Add(s.Normal.Scale(b.Radius)), gap, gap})
	}
}

// lying gives a capsule that lies on a face a point at each end. Sign is -1 if the normal points at the hull.
func (c *Clipper) lying(round, hull *Convex, s *Separation, sign, limit float64) {
	if len(round.Points) < 2 {
		return
	}
	normal := s.Normal.Scale(sign)
	face := hull.facing(normal)
	if hull.normals[face].Dot(normal) < 0.999 {
		return
	}
	copy(c.polygons[0][:], round.Points)
	c.clip(2, hull, face, round.Radius, limit)
	for _, p := range c.points {
		if p.Gap < s.Gap+preference {
			s.Normal = hull.normals[face].Scale(sign)
			if sign > 0 && !s.OnFace() {
				c.lower(s.Normal)
			}
			return
		}
	}
	c.points = c.points[:0]
}

// crossed adds to the point where two edges cross those of a face that is about to lie flat.
// On one point alone a body would rock from edge to edge.
func (c *Clipper) crossed(a, b *Convex, s *Separation, limit float64) {
	const nearlyFlat = 0.97
	faceA, faceB := a.facing(s.Normal.Scale(-1)), b.facing(s.Normal)
	switch flatA, flatB := -a.normals[faceA].Dot(s.Normal), b.normals[faceB].Dot(s.Normal); {
	case flatB > nearlyFlat && flatB >= flatA:
		c.faces(a, b, faceB, limit)
		c.lower(s.Normal)
	case flatA > nearlyFlat:
		c.under(a, b, faceA, limit)
	}
	all := c.points
	c.points = c.points[:0]
	for _, p := range all {
		if p.At.Sub(s.Point).Len() > a.Inner/8 {
			p.Gap = Max(p.Gap, s.Gap)
			c.points = append(c.points, p)
		}
	}
	c.points = append(c.points, Point{s.Point, s.Gap, s.Gap})
}

// under is faces for a face of a, which leaves the points on b.
func (c *Clipper) under(a, b *Convex, face int, limit float64) {
	c.faces(b, a, face, limit)
	for i := range c.points {
		c.points[i].Lift = c.points[i].Gap
	}
}

// lower moves the points from a's surface to b's.
func (c *Clipper) lower(normal vec) {
	for i := range c.points {
		p := &c.points[i]
		p.At, p.Lift = p.At.Sub(normal.Scale(p.Gap)), p.Gap
	}
}

// faces clips to a face of the reference solid the face of the incident one that is turned most towards it.
func (c *Clipper) faces(incident, reference *Convex, face int, limit float64) {
	normal := reference.normals[face]
	best := incident.facing(normal.Scale(-1))
	if incident.half.X == 0 { // only on a box is that face sure to have the lowest corner
		lowest, _ := incident.lowest(normal)
		least := math.MaxFloat64
		for f, corners := range incident.faces[:incident.wide] {
			for _, i := range corners {
				if int(i) == lowest && incident.normals[f].Dot(normal) < least {
					best, least = f, incident.normals[f].Dot(normal)
				}
			}
		}
	}
	for i, corner := range incident.faces[best] {
		c.polygons[0][i] = incident.Points[corner]
	}
	c.clip(len(incident.faces[best]), reference, face, 0, limit)
}

// clip keeps what is over a face of the first polygon, which has count corners.
func (c *Clipper) clip(count int, reference *Convex, face int, radius, limit float64) {
	const slack = 1e-9 // keeps faces that match exactly from being cut by noise
	in, out := &c.polygons[0], &c.polygons[1]
	corners, normal := reference.faces[face], reference.normals[face]
	from := reference.Points[corners[len(corners)-1]]
	for _, corner := range corners {
		side := reference.Points[corner].Sub(from).Cross(normal)
		kept, last := 0, in[count-1]
		was := last.Sub(from).Dot(side) - slack
		for i := 0; i < count && kept < len(out)-1; i++ {
			p := in[i]
			is := p.Sub(from).Dot(side) - slack
			if (was > 0) != (is > 0) && (count > 2 || i > 0) {
				out[kept] = last.Add(p.Sub(last).Scale(was / (was - is)))
				kept++
			}
			if is <= 0 {
				out[kept] = p
				kept++
			}
			last, was = p, is
		}
		if kept == 0 {
			return
		}
		in, out, count, from = out, in, kept, reference.Points[corner]
	}
	for i := range count {
		if gap := in[i].Sub(from).Dot(normal) - radius; gap <= limit {
			c.points = append(c.points, Point{in[i].Sub(normal.Scale(radius)), gap, 0})
		}
	}
}
