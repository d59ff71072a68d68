package world

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/timeline"
)

// Drawable is a declaration that puts things other than characters in the picture, such as a gait.Projectile.
// The bindings to other languages pass its things on without knowing what they are.
type Drawable struct {
	// Kind is the kind of declaration, such as "projectile".
	Kind, Name string
	// Draw calls each with the things of this frame.
	Draw func(v *View, each func(Thing))
	// Replaces reports whether a prop is drawn as one of those things, and so must not be drawn as a character too.
	Replaces func(v *View, prop int64) bool
}

// Figure is a character or a body at one moment of a client's picture.
type Figure struct {
	Pose
	// Rot and Asleep are a body's.
	Rot    geom.Quat
	Asleep bool
	At     timeline.Moment
	// Predicted says that it is drawn ahead of where interpolation has it.
	Predicted bool
}

// DrawnBody is a body as it is drawn in this frame.
type DrawnBody struct {
	// Entity is 0 for one that the player has thrown, until the room's arrives.
	Entity int64
	Figure
	// Detail is the mechanic's own account of it, with its kind and shape.
	Detail any
}

// Thing is one thing to draw. Its Drawable, the entity that made it and the tick at which it did so identify it.
type Thing struct {
	By, Since int64
	// Entity is the room's entity for it. A predicted thing has 0 until that arrives.
	Entity        int64
	Pos, Velocity geom.Vec3
}
