package trace

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

// noise is the size below which a part of a quaternion gives no direction.
const noise = 1e-4

// split returns the tilt and then the yaw that take the axes of a to those of b. Of all that do, it picks those nearest to a key's.
func split(a, b scene.Affine, near geom.Key) (yaw float64, tilt geom.Tilt) {
	q := b.Rigid().Mul(a.Rigid().Inverse()).Quat()
	yaw = near.Yaw
	if (geom.Vec2{X: q.Y, Y: q.W}).Len() > noise { // upside down, any yaw will do
		yaw += geom.WrapAngle(float64(2*geom.Atan2(q.Y, q.W)) - near.Yaw)
	}
	sin, cos := geom.SinCos(yaw / 2)
	axis := geom.Vec2{X: float64(cos*q.X) - float64(sin*q.Z), Y: float64(cos*q.Z) + float64(sin*q.X)}
	w := float64(cos*q.W) + float64(sin*q.Y)
	angle, was := float64(2*geom.Atan2(axis.Len(), w)), geom.Vec2{X: near.Tilt.X, Y: near.Tilt.Z}
	if axis.Len() < noise && was.Len() > math.Pi {
		return yaw, wholeTurns(near.Tilt)
	}
	if axis.Len() == 0 {
		return yaw, geom.Tilt{}
	}
	axis = axis.Scale(1 / axis.Len())
	axis = axis.Scale(was.Dot(axis) + geom.WrapAngle(angle-was.Dot(axis)))
	return yaw, geom.Tilt{X: axis.X, Z: axis.Y}
}

// wholeTurns returns the nearest tilt that leaves things upright.
func wholeTurns(t geom.Tilt) geom.Tilt {
	angle := geom.Vec2{X: t.X, Y: t.Z}.Len()
	if angle < math.Pi {
		return geom.Tilt{}
	}
	share := float64(2*math.Pi*math.Round(angle/(2*math.Pi))) / angle
	return geom.Tilt{X: t.X * share, Z: t.Z * share}
}
