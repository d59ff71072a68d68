package convex

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

// Moments are the integrals of 1, x and x times its transpose over some solids.
type Moments struct {
	Volume float64
	first  vec
	second Matrix
}

// Add includes a solid.
func (m *Moments) Add(c *Convex) {
	if c.wide == 0 {
		m.addRound(c)
		return
	}
	for _, t := range c.Triangles() {
		corners := [4]vec{c.Centre, c.Points[t[0]], c.Points[t[1]], c.Points[t[2]]}
		volume := corners[1].Sub(c.Centre).Cross(corners[2].Sub(c.Centre)).Dot(corners[3].Sub(c.Centre)) / 6
		var sum vec
		for _, p := range corners {
			sum = sum.Add(p)
			m.second.AddOuter(p, volume/20)
		}
		m.second.AddOuter(sum, volume/20)
		m.Volume, m.first = m.Volume+volume, m.first.Add(sum.Scale(volume/4))
	}
}

func (m *Moments) addRound(c *Convex) {
	axis := c.Points[0].Sub(c.Centre)
	r, half := c.Radius, axis.Len()
	ball, tube := float64(4*math.Pi/3*r*r*r), float64(2*math.Pi*r*r*half)
	across := float64(r * r * (ball/5 + float64(tube/4)))
	along := float64(ball*(r*r/5+float64(0.75*r*half)+float64(half*half))) + tube*half*half/3
	m.second.AddDiagonal(across)
	m.second.AddOuter(axis.Unit(), along-across)
	m.second.AddOuter(c.Centre, ball+tube)
	m.Volume, m.first = m.Volume+ball+tube, m.first.Add(c.Centre.Scale(ball+tube))
}

// Centre returns the centre of mass.
func (m *Moments) Centre() geom.Vec3 { return m.first.Scale(1 / m.Volume) }

// Inertia returns the inertia of one kilogram about the centre of mass.
func (m *Moments) Inertia() Matrix {
	scale := -1 / m.Volume
	inertia := Matrix{m.second.X.Scale(scale), m.second.Y.Scale(scale), m.second.Z.Scale(scale)}
	inertia.AddOuter(m.Centre(), 1)
	inertia.AddDiagonal(-(inertia.X.X + inertia.Y.Y + inertia.Z.Z))
	return inertia
}
