package snapshot

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

// The steps in 1 m/s and in 1 rad/s of a rigid body's velocities.
const velocitySteps, spinSteps = 8, 4

// triple is a vector in whole steps.
type triple = [3]int64

// flight is how a rigid body is moving, in steps.
type flight struct{ vel, spin triple }

// tumble is the part of a flight that does not fit in a sample's motion, which holds the velocity.
type tumble struct{ spin [3]int16 }

func (s *Sample) flight() flight {
	m, t := &s.motion, &s.tumble
	return flight{triple{int64(m.speed), int64(m.climb), int64(m.course)}, triple{int64(t.spin[0]), int64(t.spin[1]), int64(t.spin[2])}}
}

func (s *Sample) setFlight(f flight) {
	s.motion = motion{speed: int16(f.vel[0]), climb: int16(f.vel[1]), course: int16(f.vel[2])}
	s.tumble = tumble{[3]int16{int16(f.spin[0]), int16(f.spin[1]), int16(f.spin[2])}}
}

// Velocity returns roughly a rigid body's, in metres a second.
func (s *Sample) Velocity() geom.Vec3 { return vector(s.flight().vel, 1.0/velocitySteps) }

// Spin returns roughly a rigid body's, in radians a second.
func (s *Sample) Spin() geom.Vec3 { return vector(s.flight().spin, 1.0/spinSteps) }

func vector(t triple, step float64) geom.Vec3 {
	return geom.Vec3{X: float64(t[0]), Y: float64(t[1]), Z: float64(t[2])}.Scale(step)
}

func rounded(v geom.Vec3, steps float64) (t triple) {
	for i, x := range [...]float64{v.X, v.Y, v.Z} {
		t[i] = geom.Int(geom.Clamp(math.Round(float64(x*steps)), -math.MaxInt16, math.MaxInt16))
	}
	return t
}

func (sc *Scene) flightOf(_ *Sample, state *State) flight {
	return flight{rounded(state.Vel, velocitySteps), rounded(state.Spin, spinSteps)}
}

// Turned returns a rotation after a further turn, whose length is its angle.
func Turned(q geom.Quat, by geom.Vec3) geom.Quat {
	return Mul(geom.AxisAngle(by, by.Len()), q)
}

// Mul returns the rotation by r and then by q.
func Mul(q, r geom.Quat) geom.Quat {
	a, b := geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}, geom.Vec3{X: r.X, Y: r.Y, Z: r.Z}
	v := b.Scale(q.W).Add(a.Scale(r.W)).Add(a.Cross(b))
	return geom.Quat{X: v.X, Y: v.Y, Z: v.Z, W: float64(q.W*r.W) - a.Dot(b)}
}
