package scene

import "github.com/gaitnet/gait/geom"

// Affine is a transform, given by where it takes each axis and the origin.
type Affine struct{ X, Y, Z, Origin geom.Vec3 }

// Identity returns the transform that changes nothing.
func Identity() Affine {
	return Affine{X: geom.Vec3{X: 1}, Y: geom.Vec3{Y: 1}, Z: geom.Vec3{Z: 1}}
}

// Compose returns the transform that scales, rotates and then translates. The
// rotation is a quaternion x, y, z, w of any length but zero: quantised ones
// are never quite of length 1.
func Compose(translation geom.Vec3, rotation [4]float64, scale geom.Vec3) Affine {
	axis, w := geom.Vec3{X: rotation[0], Y: rotation[1], Z: rotation[2]}, rotation[3]
	k := 2 / (axis.Dot(axis) + float64(w*w))
	rotate := func(v geom.Vec3) geom.Vec3 {
		side := axis.Cross(v)
		return v.Add(side.Scale(w).Add(axis.Cross(side)).Scale(k))
	}
	unit := Identity()
	return Affine{
		X:      rotate(unit.X).Scale(scale.X),
		Y:      rotate(unit.Y).Scale(scale.Y),
		Z:      rotate(unit.Z).Scale(scale.Z),
		Origin: translation,
	}
}

// Direction transforms v, leaving out the translation.
func (a Affine) Direction(v geom.Vec3) geom.Vec3 {
	return a.X.Scale(v.X).Add(a.Y.Scale(v.Y)).Add(a.Z.Scale(v.Z))
}

// Point transforms p.
func (a Affine) Point(p geom.Vec3) geom.Vec3 { return a.Direction(p).Add(a.Origin) }

// Mul returns the transform that applies b and then a.
func (a Affine) Mul(b Affine) Affine {
	return Affine{X: a.Direction(b.X), Y: a.Direction(b.Y), Z: a.Direction(b.Z), Origin: a.Point(b.Origin)}
}

// Mirrors reports whether the transform turns shapes inside out.
func (a Affine) Mirrors() bool { return a.X.Cross(a.Y).Dot(a.Z) < 0 }
