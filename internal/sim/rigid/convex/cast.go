package convex

import "github.com/gaitnet/gait/geom"

// Tolerance is the distance that counts as touching in a cast, as in package level.
const Tolerance = 1e-7

// Probe is a ball or a capsule that needs no allocation.
type Probe struct {
	Ends   [2]vec
	Radius float64
}

// Separate finds how the probe, moved by an offset, lies to a solid.
func (p *Probe) Separate(s *Separation, offset geom.Vec3, from *Convex) {
	ends := [2]vec{p.Ends[0].Add(offset), p.Ends[1].Add(offset)}
	c := Convex{Points: ends[:], Mesh: &Mesh{Radius: p.Radius}}
	if ends[0] == ends[1] {
		c.Points = ends[:1]
	}
	s.Find(&c, from, 1e300)
}

// Cast returns the fraction of delta after which the probe meets a solid, and leaves in s how it does.
// A probe that starts inside stops at once if it moves deeper, and otherwise never.
//
// The distance is convex along a straight path, so Newton's method never passes the first touch.
func (p *Probe) Cast(s *Separation, delta geom.Vec3, at *Convex) (fraction float64, ok bool) {
	const (
		maxRounds = 32
		parallel  = 1e-10 // closing by less than this is rounding noise
	)
	for round := 1; fraction <= 1; round++ {
		p.Separate(s, delta.Scale(fraction), at)
		closing := -delta.Dot(s.Normal)
		if closing < parallel {
			break
		}
		if s.Gap <= Tolerance || round == maxRounds {
			return fraction, true
		}
		// Stopping just short keeps a ray outside, where the normal at an edge still faces it.
		fraction += (s.Gap - Tolerance/2) / closing
	}
	return 0, false
}
