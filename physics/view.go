package physics

import (
	"iter"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/mechanics/bodies"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Picture is a body as it should be drawn in this frame. Its Spin is not known.
type Picture struct {
	// Entity is 0 for one that the player has thrown, until the room's arrives. Thrown names it for all its life.
	Entity gait.Entity
	State
	// Tick and Fraction are the moment shown. Predicted says that this is ahead of where interpolation has it.
	Tick      gait.Tick
	Fraction  float64
	Predicted bool
	// Cut changes with each teleport.
	Cut uint8

	body *bodies.Body
}

func guestOf(v *gait.View) world.Guest { return *world.Open((*world.View)(v)) }

// Drawn yields the bodies to draw, sensors too, in order of entity. They are valid until the client's next Update.
func Drawn(v *gait.View) iter.Seq[Picture] {
	return func(yield func(Picture) bool) {
		all := guestOf(v).Bodies()
		for i := range all {
			d := &all[i]
			if body, known := d.Detail.(*bodies.Body); known {
				state := State{Pos: d.Pos, Rot: d.Rot, Velocity: d.Velocity, Asleep: d.Asleep}
				if !yield(Picture{gait.Entity(d.Entity), state, gait.Tick(d.At.Tick), d.At.Fraction, d.Predicted, d.Cut, body}) {
					return
				}
			}
		}
	}
}

// Drawn yields those of [Drawn] that are of the kind.
func (k *Kind) Drawn(v *gait.View) iter.Seq[Picture] {
	return func(yield func(Picture) bool) {
		for p := range Drawn(v) {
			if k.has(p.body) && !yield(p) {
				return
			}
		}
	}
}

// Kind returns the name of its kind, or "".
func (p Picture) Kind() string {
	if p.body == nil || p.body.Kind == nil {
		return ""
	}
	return p.body.Kind.Name
}

// Shape returns its shape, which never changes. A hull's points are its corners.
func (p Picture) Shape() Shape {
	if p.body == nil {
		return Shape{}
	}
	return shapeOf(p.body.Shape.Form())
}

// Sensor reports whether it is one.
func (p Picture) Sensor() bool { return p.body != nil && p.body.Sensor }

// Thrown is as in [Body].
func (p Picture) Thrown() (by gait.Entity, at gait.Tick) {
	if p.body == nil {
		return 0, 0
	}
	return gait.Entity(p.body.Spec.Thrown.By), gait.Tick(p.body.Spec.Thrown.Tick)
}

// Holder is as in [Body].
func (p Picture) Holder() gait.Entity {
	if p.body == nil {
		return 0
	}
	return gait.Entity(p.body.Ties.Holder.Entity)
}

// Rider is as in [Body].
func (p Picture) Rider(seat int) gait.Entity { return riderOf(p.body, seat) }
