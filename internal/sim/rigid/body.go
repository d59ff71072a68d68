package rigid

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/rigid/convex"
	"github.com/gaitnet/gait/level"
)

// MinMass and MaxMass bound a mass, in kilograms. One outside them counts as the nearest.
const (
	MinMass = 1e-3
	MaxMass = 1e9
)

// Properties are what a body is made of.
type Properties struct {
	// Against the level a body's own Friction and Bounce apply, and between bodies the geometric
	// mean and the larger. Damping and SpinDamping are rates of decay, per second.
	Mass, Friction, Bounce, Damping, SpinDamping, GravityScale float64
	// Two things collide if each one's Layer meets the other's Mask. All but sensors hit the level and platforms.
	Layer, Mask uint16
	// A Sensor pushes nothing and is pushed by nothing: it only reports overlaps. A Fixed body never moves.
	Sensor, Fixed bool
}

// Body is a rigid body.
type Body struct {
	ID    int64
	Shape *Shape
	Properties
	State
	// Ignore is the ID of one character that the body does not collide with.
	Ignore int64
	// Report asks for the body's contacts. It changes no result, but costs time even while the body sleeps.
	Report bool
	// Held makes the body immovable for this step.
	Held bool
	// Lift is an upward acceleration for this step. It is spread over the step as gravity is, so the two can cancel.
	Lift float64
}

// Character is a frictionless upright capsule. It never turns, has no gravity, and meets only bodies.
type Character struct {
	ID int64
	// Capsule is where it starts the step.
	level.Capsule
	// Vel is its velocity during the step. Impulses change the horizontal part, unless Mass is 0.
	Vel   geom.Vec3
	Mass  float64
	Layer uint16
	// On is the ID of one body that it does not collide with.
	On int64
}

// Bounds returns the box round the body as it stands.
func (b *Body) Bounds() geom.Box {
	var turn convex.Matrix
	turn.SetRotation(b.Rot)
	var box, part geom.Box
	for i := range b.Shape.pieces {
		b.Shape.pieces[i].TurnedBounds(&part, &turn)
		if i == 0 {
			box = part
		} else {
			include(&box, &part)
		}
	}
	return geom.Box{Min: box.Min.Add(b.Pos), Max: box.Max.Add(b.Pos)}
}

// VelocityAt returns the velocity of the point of the body that is at a place in the world.
func (b *Body) VelocityAt(point geom.Vec3) geom.Vec3 { return b.Vel.Add(b.Spin.Cross(b.arm(point))) }

// Push applies an impulse at a place in the world. It does not wake the body, or round it.
func (b *Body) Push(impulse, at geom.Vec3) {
	b.Vel = b.Vel.Add(impulse.Scale(b.inverseMass()))
	b.Twist(b.arm(at).Cross(impulse))
}

// Twist applies an angular impulse. It does not wake the body, or round it.
func (b *Body) Twist(angularImpulse geom.Vec3) { b.Spin = b.Spin.Add(b.spinFrom(angularImpulse)) }

// MassAt returns the impulse that changes by 1 m/s the speed of a point along a direction. A fixed body has MaxMass.
func (b *Body) MassAt(point, along geom.Vec3) float64 {
	lever := b.arm(point).Cross(along.Unit())
	return 1 / max(b.inverseMass()+lever.Dot(b.spinFrom(lever)), 1/MaxMass)
}

func (b *Body) arm(point vec) vec { return point.Sub(b.Pos).Sub(b.Rot.Rotate(b.Shape.centre)) }

func (b *Body) inverseMass() float64 {
	if b.Fixed {
		return 0
	}
	return 1 / convex.Clamp(b.Mass, MinMass, MaxMass)
}

func (b *Body) spinFrom(angularImpulse vec) vec {
	var turn convex.Matrix
	turn.SetRotation(b.Rot)
	return turn.Apply(b.Shape.inverseInertia.Apply(turn.Undo(angularImpulse))).Scale(b.inverseMass())
}

// moves reports whether the step moves the body, as it stands.
func (b *Body) moves() bool { return !b.Fixed && !b.Held && !b.Asleep() }
