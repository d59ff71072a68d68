package gait

import "github.com/gaitnet/gait/geom"

// AimAt returns the aim from an eye to a point.
func AimAt(eye, point geom.Vec3) Aim {
	way := point.Sub(eye)
	return Aim{Yaw: way.Ground().Yaw(), Pitch: geom.Atan2(way.Y, way.Ground().Len())}
}
