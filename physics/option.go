package physics

import (
	"errors"
	"fmt"

	"github.com/gaitnet/gait/internal/mechanics/bodies"
	"github.com/gaitnet/gait/internal/sim/rigid"
)

// Option sets one of a body's numbers: for a kind, or for one body as it is spawned.
type Option struct{ set func(*bodies.Spec) error }

func number(name string, value, least, most float64, set func(*bodies.Spec)) Option {
	return Option{func(s *bodies.Spec) error {
		set(s)
		return within(name, value, least, most)
	}}
}

// Mass is in kilograms; 1 by default.
func Mass(kg float64) Option {
	return number("its mass", kg, rigid.MinMass, rigid.MaxMass, func(s *bodies.Spec) { s.Mass = kg })
}

// Friction is the coefficient against the level; 0.5 by default. Two bodies use the geometric mean of theirs.
func Friction(coefficient float64) Option {
	return number("its friction", coefficient, 0, 10, func(s *bodies.Spec) { s.Friction = coefficient })
}

// Bounce is the share of its speed that it keeps in a collision; 0 by default. Two bodies use the larger of theirs.
func Bounce(share float64) Option {
	return number("its bounce", share, 0, 1, func(s *bodies.Spec) { s.Bounce = share })
}

// Damping is the rates at which its speed and its spin decay, per second; 0 by default. A ball needs some to stop rolling.
func Damping(speed, spin float64) Option {
	return Option{func(s *bodies.Spec) error {
		s.Damping, s.SpinDamping = speed, spin
		return errors.Join(within("its damping", speed, 0, 100), within("its damping of spin", spin, 0, 100))
	}}
}

// GravityScale multiplies the gravity of the room's movement parameters; 1 by default.
func GravityScale(factor float64) Option {
	return number("its gravity scale", factor, -100, 100, func(s *bodies.Spec) { s.GravityScale = factor })
}

// Characters is the layer that characters are in.
const Characters = bodies.CharacterLayer

// Layer puts it in a layer from 0 to 14; 0 by default.
func Layer(layer int) Option {
	return number("its layer", float64(layer), 0, Characters-1, func(s *bodies.Spec) { s.Layer = uint8(layer) })
}

// Ignores lets it pass through all that is in some layers, which may include [Characters].
func Ignores(layers ...int) Option {
	return Option{func(s *bodies.Spec) error {
		for _, layer := range layers {
			if err := within("a layer that it ignores", float64(layer), 0, Characters); err != nil {
				return err
			}
			s.Ignores |= 1 << layer
		}
		return nil
	}}
}

// Fixed makes a body that only a teleport moves.
func Fixed() Option {
	return Option{func(s *bodies.Spec) error {
		s.Fixed = true
		return nil
	}}
}

// Sensor makes a fixed body that all else passes through, such as a goal. Its contacts are what comes into it.
func Sensor() Option {
	return Option{func(s *bodies.Spec) error {
		s.Sensor, s.Fixed = true, true
		return nil
	}}
}

// Shaped gives one body a sphere, a capsule or a box in place of its kind's shape.
func Shaped(shape Shape) Option {
	return Option{func(s *bodies.Spec) error { return s.SetForm(shape.form()) }}
}

func applyOptions(spec *bodies.Spec, options []Option) (err error) {
	for i, o := range options {
		if o.set == nil {
			return fmt.Errorf("option %d is empty", i)
		}
		err = errors.Join(err, o.set(spec))
	}
	return err
}
