// Package geom is maths that gives the same bits on every processor.
//
// Go fuses a*b+c into one instruction on some targets and not on others, and
// package math's trigonometry differs between them. Here every product is
// rounded before it is added, and the rest is built from operations that
// IEEE 754 defines exactly.
//
// Units are metres and radians. Y is up and the axes are right-handed.
package geom

import "math"

// Vec2 is a vector in a plane. On the ground, its Y is the world's Z.
type Vec2 struct{ X, Y float64 }

// Add returns v + w.
func (v Vec2) Add(w Vec2) Vec2 { return Vec2{v.X + w.X, v.Y + w.Y} }

// Sub returns v - w.
func (v Vec2) Sub(w Vec2) Vec2 { return Vec2{v.X - w.X, v.Y - w.Y} }

// Scale returns v times s.
func (v Vec2) Scale(s float64) Vec2 { return Vec2{float64(v.X * s), float64(v.Y * s)} }

// Dot returns the dot product.
func (v Vec2) Dot(w Vec2) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) }

// Len returns the length.
func (v Vec2) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Limit returns v, shortened to length if it is longer.
func (v Vec2) Limit(length float64) Vec2 {
	if longest := max(math.Abs(v.X), math.Abs(v.Y)); longest > 1e100 {
		v = v.Scale(1e100 / longest) // or the square would overflow
	}
	if l := v.Len(); l > length {
		return v.Scale(length / l)
	}
	return v
}

// Finite reports whether no component is NaN or infinite.
func (v Vec2) Finite() bool { return Finite(v.X) && Finite(v.Y) }

// AtHeight lifts a vector on the ground into the world.
func (v Vec2) AtHeight(y float64) Vec3 { return Vec3{v.X, y, v.Y} }

// Vec3 is a point or a direction in the world.
type Vec3 struct{ X, Y, Z float64 }

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v times s.
func (v Vec3) Scale(s float64) Vec3 {
	return Vec3{float64(v.X * s), float64(v.Y * s), float64(v.Z * s)}
}

// Dot returns the dot product.
func (v Vec3) Dot(w Vec3) float64 {
	return float64(v.X*w.X) + float64(v.Y*w.Y) + float64(v.Z*w.Z)
}

// Cross returns the cross product.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{
		float64(v.Y*w.Z) - float64(v.Z*w.Y),
		float64(v.Z*w.X) - float64(v.X*w.Z),
		float64(v.X*w.Y) - float64(v.Y*w.X),
	}
}

// Len returns the length.
func (v Vec3) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Unit returns v at length 1, or zero for a zero vector.
func (v Vec3) Unit() Vec3 {
	l := v.Len()
	if l == 0 {
		return Vec3{}
	}
	return Vec3{v.X / l, v.Y / l, v.Z / l}
}

// Lerp returns the point a fraction t of the way from v to w.
func (v Vec3) Lerp(w Vec3, t float64) Vec3 { return v.Add(w.Sub(v).Scale(t)) }

// Finite reports whether no component is NaN or infinite.
func (v Vec3) Finite() bool { return Finite(v.X) && Finite(v.Y) && Finite(v.Z) }

// Ground returns v as seen from above: its X and Z.
func (v Vec3) Ground() Vec2 { return Vec2{v.X, v.Z} }
