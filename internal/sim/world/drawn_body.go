package world

import "github.com/gaitnet/gait/geom"

// These are how the bindings to other languages read bodies. They are interfaces so that a game with no physics links no solver.

// BodyKinds is the mechanic that has bodies.
type BodyKinds interface{ KindNames() []string }

// BodyDetail is a [DrawnBody]'s Detail.
type BodyDetail interface {
	// Facts reports false while the body's shape is not known. It appends the character in each seat, or 0, to riders.
	Facts(riders *[]int64) (BodyFacts, bool)
	// Outline builds the shape: one part, or else a compound's.
	Outline() (parts []ShapePart, compound bool)
}

// BodyFacts is what there is to know of a body besides its figure.
type BodyFacts struct {
	Model  BodyModel
	Sensor bool
	Holder int64
	// These are for a body that a step threw: the character, the step's tick, and how many it had thrown before.
	ThrownBy, ThrownAt int64
	ThrownAfter        uint8
}

// BodyModel is equal for bodies that are drawn alike.
type BodyModel struct {
	// Kind is its kind's name, and Name its own in the level. Either may be empty.
	Kind, Name string
	// A hull or a compound is built once, and known by its address. Any other shape is known by its numbers.
	Built          any
	Radius, Height float64
	Size           geom.Vec3
}

// ShapeForm is a sort of convex shape. The numbers are those of gait.h.
type ShapeForm uint8

// The forms.
const (
	SphereForm ShapeForm = iota
	CapsuleForm
	BoxForm
	HullForm
)

// ShapePart is a convex shape, and its place in a body's frame.
type ShapePart struct {
	Form           ShapeForm
	Pos            geom.Vec3
	Rotation       geom.Quat
	Radius, Height float64
	Size           geom.Vec3
	// Triangles has three indices of Points for each of a hull's, anticlockwise from outside.
	Points    []geom.Vec3
	Triangles []int
}
