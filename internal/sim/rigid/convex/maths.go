package convex

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

// Min is min without its care for NaN and -0, which costs a call in WebAssembly.
func Min(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}

// Max is the counterpart of [Min].
func Max(a, b float64) float64 {
	if b > a {
		return b
	}
	return a
}

// Positive returns x, or 0 if x is negative. It has no branch, which in WebAssembly is dearer than arithmetic.
func Positive(x float64) float64 { return float64((x + math.Abs(x)) * 0.5) }

// Clamp limits x to a range, and takes NaN to its low end.
func Clamp(x, lo, hi float64) float64 { return Min(hi, Max(lo, x)) }

// Matrix is a 3 by 3 matrix, by rows.
type Matrix struct{ X, Y, Z vec }

// Apply returns m times v.
func (m *Matrix) Apply(v geom.Vec3) geom.Vec3 {
	return vec{
		X: float64(m.X.X*v.X) + float64(m.X.Y*v.Y) + float64(m.X.Z*v.Z),
		Y: float64(m.Y.X*v.X) + float64(m.Y.Y*v.Y) + float64(m.Y.Z*v.Z),
		Z: float64(m.Z.X*v.X) + float64(m.Z.Y*v.Y) + float64(m.Z.Z*v.Z),
	}
}

// Undo returns m's transpose times v, which undoes a rotation.
func (m *Matrix) Undo(v geom.Vec3) geom.Vec3 {
	return m.X.Scale(v.X).Add(m.Y.Scale(v.Y)).Add(m.Z.Scale(v.Z))
}

// SetRotation makes m the rotation q, which need not have length 1.
func (m *Matrix) SetRotation(q geom.Quat) {
	v := vec{X: q.X, Y: q.Y, Z: q.Z}
	s := v.Scale(2 / Max(v.Dot(v)+float64(q.W*q.W), 1e-100))
	x, y, z, w := s.Scale(q.X), s.Scale(q.Y), s.Scale(q.Z), s.Scale(q.W)
	m.X = vec{X: 1 - y.Y - z.Z, Y: x.Y - w.Z, Z: x.Z + w.Y}
	m.Y = vec{X: x.Y + w.Z, Y: 1 - x.X - z.Z, Z: y.Z - w.X}
	m.Z = vec{X: x.Z - w.Y, Y: y.Z + w.X, Z: 1 - x.X - y.Y}
}

// SetTurned makes m a symmetric tensor, turned and scaled.
func (m *Matrix) SetTurned(tensor, turn *Matrix, scale float64) {
	m.X = turn.Apply(tensor.Apply(turn.X)).Scale(scale)
	m.Y = turn.Apply(tensor.Apply(turn.Y)).Scale(scale)
	m.Z = turn.Apply(tensor.Apply(turn.Z)).Scale(scale)
}

// AddOuter adds v times its own transpose, scaled.
func (m *Matrix) AddOuter(v geom.Vec3, scale float64) {
	s := v.Scale(scale)
	m.X, m.Y, m.Z = m.X.Add(s.Scale(v.X)), m.Y.Add(s.Scale(v.Y)), m.Z.Add(s.Scale(v.Z))
}

// AddDiagonal adds x times the identity.
func (m *Matrix) AddDiagonal(x float64) { m.X.X, m.Y.Y, m.Z.Z = m.X.X+x, m.Y.Y+x, m.Z.Z+x }

// Invert inverts a symmetric matrix.
func (m *Matrix) Invert() {
	x, y, z := m.Y.Cross(m.Z), m.Z.Cross(m.X), m.X.Cross(m.Y)
	scale := 1 / m.X.Dot(x)
	m.X, m.Y, m.Z = x.Scale(scale), y.Scale(scale), z.Scale(scale)
}

// Perpendicular returns a unit vector at right angles to a unit vector.
func Perpendicular(n geom.Vec3) geom.Vec3 {
	p := vec{Y: n.Z, Z: -n.Y}
	if n.X > 0.6 || n.X < -0.6 {
		p = vec{X: n.Y, Y: -n.X}
	}
	return p.Scale(1 / p.Len())
}

// nearestOnSegments returns the nearest points of two segments, either of which may be a point.
func nearestOnSegments(a, aEnd, b, bEnd vec) (onA, onB vec) {
	u, v, w := aEnd.Sub(a), bEnd.Sub(b), b.Sub(a)
	uu, vv := Max(u.Dot(u), 1e-30), Max(v.Dot(v), 1e-30)
	s := 0.0
	if n := u.Cross(v); n.Dot(n) > 1e-18*uu*vv {
		s = Clamp(w.Cross(v).Dot(n)/n.Dot(n), 0, 1)
	}
	onB = b.Add(v.Scale(Clamp(u.Scale(s).Sub(w).Dot(v)/vv, 0, 1)))
	return a.Add(u.Scale(Clamp(onB.Sub(a).Dot(u)/uu, 0, 1))), onB
}
