package scene

import "github.com/gaitnet/gait/geom"

// Affine is a transform, given by where it takes each axis and the origin.
type Affine struct{ X, Y, Z, Origin geom.Vec3 }

// Identity returns the transform that changes nothing.
func Identity() Affine {
	return Affine{X: geom.Vec3{X: 1}, Y: geom.Vec3{Y: 1}, Z: geom.Vec3{Z: 1}}
}

// Vec3 returns the first three numbers of v.
func Vec3(v []float64) geom.Vec3 { return geom.Vec3{X: v[0], Y: v[1], Z: v[2]} }

// Affine returns the transform that scales, rotates and then translates. The
// rotation is a quaternion x, y, z, w of any length but zero: quantised ones
// are never quite of length 1.
func (p Pose) Affine() Affine {
	axis, w, scale := Vec3(p[Rotation][:]), p[Rotation][3], p[Scale]
	k := 2 / (axis.Dot(axis) + float64(w*w))
	rotate := func(v geom.Vec3) geom.Vec3 {
		side := axis.Cross(v)
		return v.Add(side.Scale(w).Add(axis.Cross(side)).Scale(k))
	}
	unit := Identity()
	return Affine{
		X:      rotate(unit.X).Scale(scale[0]),
		Y:      rotate(unit.Y).Scale(scale[1]),
		Z:      rotate(unit.Z).Scale(scale[2]),
		Origin: Vec3(p[Translation][:]),
	}
}

// Direction transforms v, leaving out the translation.
func (a Affine) Direction(v geom.Vec3) geom.Vec3 {
	return a.X.Scale(v.X).Add(a.Y.Scale(v.Y)).Add(a.Z.Scale(v.Z))
}

// Point transforms p.
func (a Affine) Point(p geom.Vec3) geom.Vec3 { return a.Direction(p).Add(a.Origin) }

// Move is Point in place, for millions of points.
func (a *Affine) Move(p *geom.Vec3) {
	x, y, z := p.X, p.Y, p.Z
	p.X = float64(a.X.X*x) + float64(a.Y.X*y) + float64(a.Z.X*z) + a.Origin.X
	p.Y = float64(a.X.Y*x) + float64(a.Y.Y*y) + float64(a.Z.Y*z) + a.Origin.Y
	p.Z = float64(a.X.Z*x) + float64(a.Y.Z*y) + float64(a.Z.Z*z) + a.Origin.Z
}

// Mul returns the transform that applies b and then a.
func (a Affine) Mul(b Affine) Affine {
	return Affine{X: a.Direction(b.X), Y: a.Direction(b.Y), Z: a.Direction(b.Z), Origin: a.Point(b.Origin)}
}

// Mirrors reports whether the transform turns shapes inside out.
func (a Affine) Mirrors() bool { return a.X.Cross(a.Y).Dot(a.Z) < 0 }

// Rigid returns the transform without its scale, shear and mirroring. It keeps the direction
// of Y, and takes a mirroring to be along X.
func (a Affine) Rigid() Affine {
	y := a.Y.Unit()
	x := y.Cross(a.Z.Unit()).Unit()
	return Affine{X: x, Y: y, Z: x.Cross(y), Origin: a.Origin}
}

// Inverse undoes a rigid transform.
func (a Affine) Inverse() Affine {
	undo := Affine{X: geom.Vec3{X: a.X.X, Y: a.Y.X, Z: a.Z.X}, Y: geom.Vec3{X: a.X.Y, Y: a.Y.Y, Z: a.Z.Y}, Z: geom.Vec3{X: a.X.Z, Y: a.Y.Z, Z: a.Z.Z}}
	undo.Origin = undo.Direction(a.Origin).Scale(-1)
	return undo
}

// Quat returns the rotation of a rigid transform.
func (a Affine) Quat() geom.Quat {
	// Each case is the quaternion times one of its own parts. The largest part is the most exact.
	var q geom.Quat
	switch trace := a.X.X + a.Y.Y + a.Z.Z; max(trace, a.X.X, a.Y.Y, a.Z.Z) {
	case trace:
		q = geom.Quat{X: a.Y.Z - a.Z.Y, Y: a.Z.X - a.X.Z, Z: a.X.Y - a.Y.X, W: 1 + trace}
	case a.X.X:
		q = geom.Quat{X: 1 + a.X.X - a.Y.Y - a.Z.Z, Y: a.X.Y + a.Y.X, Z: a.X.Z + a.Z.X, W: a.Y.Z - a.Z.Y}
	case a.Y.Y:
		q = geom.Quat{X: a.X.Y + a.Y.X, Y: 1 + a.Y.Y - a.X.X - a.Z.Z, Z: a.Y.Z + a.Z.Y, W: a.Z.X - a.X.Z}
	default:
		q = geom.Quat{X: a.X.Z + a.Z.X, Y: a.Y.Z + a.Z.Y, Z: 1 + a.Z.Z - a.X.X - a.Y.Y, W: a.X.Y - a.Y.X}
	}
	return q.Unit()
}
