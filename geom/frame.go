package geom

// Frame is an upright place: a position and a turn about Y. Yaw 0 faces +Z, and
// a quarter turn faces +X.
type Frame struct {
	Pos Vec3
	Yaw float64
}

// Rotate takes a direction from the frame into the world.
func (f Frame) Rotate(v Vec3) Vec3 {
	if f.Yaw == 0 {
		return v
	}
	sin, cos := SinCos(f.Yaw)
	return Vec3{float64(v.X*cos) + float64(v.Z*sin), v.Y, float64(v.Z*cos) - float64(v.X*sin)}
}

// Unrotate takes a direction from the world into the frame.
func (f Frame) Unrotate(v Vec3) Vec3 { return Frame{Yaw: -f.Yaw}.Rotate(v) }

// World takes a point from the frame into the world.
func (f Frame) World(local Vec3) Vec3 { return f.Pos.Add(f.Rotate(local)) }

// Local takes a point from the world into the frame.
func (f Frame) Local(world Vec3) Vec3 { return f.Unrotate(world.Sub(f.Pos)) }

// Lerp returns the frame a fraction t of the way to another, turning the short way round.
func (f Frame) Lerp(to Frame, t float64) Frame {
	return Frame{f.Pos.Lerp(to.Pos, t), LerpAngle(f.Yaw, to.Yaw, t)}
}
