package world

import "github.com/gaitnet/gait/geom"

// Turned returns a rotation after a further turn about the world's axes. A turn's length is its angle.
func Turned(rot geom.Quat, turn geom.Vec3) geom.Quat {
	if turn == (geom.Vec3{}) {
		return rot
	}
	return compose(geom.AxisAngle(turn, turn.Len()), rot.Unit())
}

// TurnBetween returns the shortest turn from one rotation to another.
func TurnBetween(from, to geom.Quat) geom.Vec3 {
	from = from.Unit()
	q := compose(to.Unit(), geom.Quat{X: -from.X, Y: -from.Y, Z: -from.Z, W: from.W})
	axis := geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}
	return axis.Unit().Scale(geom.WrapAngle(float64(2 * geom.Atan2(axis.Len(), q.W))))
}

// Heading returns the yaw in which a rotation points +Z.
func Heading(rot geom.Quat) float64 { return rot.Rotate(geom.Vec3{Z: 1}).Ground().Yaw() }

// compose returns the rotation by r and then by q.
func compose(q, r geom.Quat) geom.Quat {
	a, b := geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}, geom.Vec3{X: r.X, Y: r.Y, Z: r.Z}
	v := b.Scale(q.W).Add(a.Scale(r.W)).Add(a.Cross(b))
	return geom.Quat{X: v.X, Y: v.Y, Z: v.Z, W: float64(q.W*r.W) - a.Dot(b)}
}
