package level

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gaitnet/gait/geom"
)

// MaxBodies is the most bodies that a level may have.
const MaxBodies = 1024

// Body is a rigid body that a game with physics spawns when the level starts.
// The level's own queries do not see it.
type Body struct {
	// Name is unique among bodies, unless it is empty.
	Name string
	// Kind names one of the game's kinds of body. If it is empty the body is a plain one.
	Kind string
	Pos  geom.Vec3
	Rot  geom.Quat
	// Shape is in the body's own frame. A body with a Kind may leave it zero, for the kind's.
	Shape Shape

	// Each of the rest replaces the kind's value, unless it is nil.

	Mass, Friction, Bounce, Damping, SpinDamping, GravityScale *float64
	// Layer is from 0 to 14.
	Layer *int
	// A Sensor is fixed, whatever Fixed says.
	Sensor, Fixed *bool
}

// Bodies returns the bodies in the order of the source. The slice and all that
// it points to are shared: do not change them.
func (l *Level) Bodies() []Body { return l.bodies }

// bodyNumber is one of a body's optional numbers, with its range.
type bodyNumber struct {
	name   string
	value  **float64
	lo, hi float64
}

// numbers lists them in the order of the baked form.
func (b *Body) numbers() [6]bodyNumber {
	return [...]bodyNumber{
		{"mass", &b.Mass, 1e-3, 1e9},
		{"friction", &b.Friction, 0, 10},
		{"bounce", &b.Bounce, 0, 1},
		{"damping", &b.Damping, 0, 100},
		{"spin_damping", &b.SpinDamping, 0, 100},
		{"gravity_scale", &b.GravityScale, -100, 100},
	}
}

const maxLayer = 14

// Validate reports why [Bake] would refuse the body.
func (b *Body) Validate() error {
	err := cmp.Or(checkName(b.Name), checkPoint(b.Pos), checkRotation(b.Rot))
	for _, n := range b.numbers() {
		if *n.value != nil {
			err = cmp.Or(err, checkRange(n.name, n.lo, n.hi, **n.value))
		}
	}
	if b.Layer != nil {
		err = cmp.Or(err, checkRange("layer", 0, maxLayer, float64(*b.Layer)))
	}
	switch {
	case err != nil:
		return err
	case len(b.Kind) > MaxName:
		return fmt.Errorf("the kind's name takes %d bytes, over the limit of %d", len(b.Kind), MaxName)
	case b.Shape.Kind != 0:
		return b.Shape.check()
	case b.Kind == "":
		return errors.New("it needs a shape, or a kind that has one")
	}
	return nil
}

func checkBodies(bodies []Body) error {
	if len(bodies) > MaxBodies {
		return fmt.Errorf("%d bodies, over the limit of %d", len(bodies), MaxBodies)
	}
	taken := map[string]bool{}
	for i := range bodies {
		b := &bodies[i]
		err := b.Validate()
		if b.Name != "" && taken[b.Name] {
			err = errors.New("another body has that name")
		}
		if err != nil {
			return fmt.Errorf("body %d (%.40q): %w", i, b.Name, err)
		}
		taken[b.Name] = true
	}
	return nil
}

func checkRotation(q geom.Quat) error {
	if !geom.Finite(float64(q.X*q.X) + float64(q.Y*q.Y) + float64(q.Z*q.Z) + float64(q.W*q.W)) {
		return errors.New("the rotation is not finite")
	}
	return nil
}

func checkRange(what string, lo, hi float64, values ...float64) error {
	for _, x := range values {
		if !(x >= lo && x <= hi) {
			return fmt.Errorf("%s must be from %g to %g, and is %g", what, lo, hi, x)
		}
	}
	return nil
}
