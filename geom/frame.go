package geom

import "math"

// Tilt is a lean away from upright, in radians about the X and Z axes. A positive X lowers
// the +Z side, and a positive Z raises the +X side. Both at once are one turn, about the level axis (X, 0, Z).
type Tilt struct{ X, Z float64 }

// Quat returns the tilt as a rotation.
func (t Tilt) Quat() Quat {
	axis := Vec3{X: t.X, Z: t.Z}
	return AxisAngle(axis, axis.Len())
}

func (t Tilt) rotate(v Vec3) Vec3 {
	if t == (Tilt{}) {
		return v
	}
	return t.Quat().Rotate(v)
}

// Frame is a placement that may also tilt. The tilt is about the placement's own axes, so it turns with the yaw.
type Frame struct {
	Placement
	Tilt Tilt
}

// Tilted reports whether the frame has a tilt.
func (f Frame) Tilted() bool { return f.Tilt != Tilt{} }

// Quat returns the whole rotation: the tilt, and then the yaw.
func (f Frame) Quat() Quat {
	sin, cos := SinCos(f.Yaw / 2)
	t := f.Tilt.Quat()
	return Quat{float64(cos*t.X) + float64(sin*t.Z), float64(sin * t.W), float64(cos*t.Z) - float64(sin*t.X), float64(cos * t.W)}
}

// Rotate takes a direction from the frame's own axes into the world's.
func (f Frame) Rotate(v Vec3) Vec3 { return f.Placement.Rotate(f.Tilt.rotate(v)) }

// Unrotate takes a direction from the world's axes into the frame's own.
func (f Frame) Unrotate(v Vec3) Vec3 {
	return Tilt{-f.Tilt.X, -f.Tilt.Z}.rotate(f.Placement.Unrotate(v))
}

// World takes a point from the frame's own axes into the world's.
func (f Frame) World(local Vec3) Vec3 { return f.Pos.Add(f.Rotate(local)) }

// Local takes a point from the world's axes into the frame's own.
func (f Frame) Local(world Vec3) Vec3 { return f.Unrotate(world.Sub(f.Pos)) }

// Lerp returns the frame a fraction t of the way to another, turning the short way round.
func (f Frame) Lerp(to Frame, t float64) Frame {
	change := Vec2{to.Tilt.X - f.Tilt.X, to.Tilt.Z - f.Tilt.Z}
	if angle := change.Len(); angle > math.Pi {
		change = change.Scale(WrapAngle(angle) / angle)
	}
	change = change.Scale(t)
	return Frame{f.Placement.Lerp(to.Placement, t), Tilt{f.Tilt.X + change.X, f.Tilt.Z + change.Y}}
}

// WorldBox returns the box in the world around a box in the frame.
func (f Frame) WorldBox(local Box) Box { return boxAround(local, f.World) }

// LocalBox returns the box in the frame around a box in the world.
func (f Frame) LocalBox(world Box) Box { return boxAround(world, f.Local) }

func boxAround(b Box, to func(Vec3) Vec3) Box {
	x, y, z := [2]float64{b.Min.X, b.Max.X}, [2]float64{b.Min.Y, b.Max.Y}, [2]float64{b.Min.Z, b.Max.Z}
	around := BoxAt(to(b.Min))
	for i := 1; i < 8; i++ {
		around = around.Include(to(Vec3{x[i&1], y[i>>1&1], z[i>>2]}))
	}
	return around
}
