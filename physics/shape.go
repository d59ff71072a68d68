package physics

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/rigid"
)

// Shape is a body's, around its origin. Lengths are from 1 cm to 200 m. Its mass is spread evenly through it.
type Shape struct {
	Form Form
	// Radius is a sphere's or a capsule's, and Height a capsule's whole length along Y.
	Radius, Height float64
	// Size is a box's whole sides.
	Size geom.Vec3
	// Points are those that a hull is wrapped round, and Parts a compound's.
	Points []geom.Vec3
	Parts  []Part
}

// Form says which sort of shape one is.
type Form string

// The forms.
const (
	SphereForm   Form = "sphere"
	CapsuleForm  Form = "capsule"
	BoxForm      Form = "box"
	HullForm     Form = "hull"
	CompoundForm Form = "compound"
)

var forms = [...]Form{rigid.Sphere: SphereForm, rigid.Capsule: CapsuleForm, rigid.Box: BoxForm, rigid.Hull: HullForm, rigid.Compound: CompoundForm}

// Part is one shape of a compound, and where it is in that.
type Part struct {
	Shape Shape
	Pos   geom.Vec3
	Rot   geom.Quat
}

// Sphere returns a ball.
func Sphere(radius float64) Shape { return Shape{Form: SphereForm, Radius: radius} }

// Capsule returns an upright cylinder with round ends.
func Capsule(radius, height float64) Shape {
	return Shape{Form: CapsuleForm, Radius: radius, Height: height}
}

// Box returns a box with these whole sides.
func Box(x, y, z float64) Shape { return Shape{Form: BoxForm, Size: geom.Vec3{X: x, Y: y, Z: z}} }

// Hull returns the smallest convex shape that holds some points.
func Hull(points ...geom.Vec3) Shape { return Shape{Form: HullForm, Points: points} }

// Compound returns up to 32 shapes that move as one. None may be a compound.
func Compound(parts ...Part) Shape { return Shape{Form: CompoundForm, Parts: parts} }

func (s Shape) form() rigid.Form {
	f := rigid.Form{Radius: s.Radius, Height: s.Height, Size: s.Size, Points: s.Points}
	for kind, form := range forms {
		if form == s.Form {
			f.Kind = rigid.FormKind(kind)
		}
	}
	for _, p := range s.Parts {
		f.Parts = append(f.Parts, rigid.Part{Form: p.Shape.form(), Pos: p.Pos, Rot: p.Rot})
	}
	return f
}

func shapeOf(f rigid.Form) Shape {
	s := Shape{Form: forms[f.Kind], Radius: f.Radius, Height: f.Height, Size: f.Size, Points: append([]geom.Vec3(nil), f.Points...)}
	for _, p := range f.Parts {
		s.Parts = append(s.Parts, Part{shapeOf(p.Form), p.Pos, p.Rot})
	}
	return s
}
