package physics

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// MaxWheels is for one vehicle.
const MaxWheels = 12

// Wheel is a ray that holds a vehicle up. Nothing collides with it.
type Wheel struct {
	// Pos is its hub as the vehicle stands, in the body's frame, where +Z is ahead and +X to the left.
	Pos    geom.Vec3
	Radius float64
	// These say whether the steering turns it, the engine drives it, and the handbrake locks it.
	Steers, Driven, Handbrake bool
}

// Vehicle is how a kind drives. Start from [DefaultVehicle]. Speeds are in metres a second
// and accelerations in metres a second squared, so one tuning suits a body of any mass.
type Vehicle struct {
	Wheels []Wheel

	// Travel is how far a wheel can move up or down from its Pos, in metres.
	Travel float64
	// Frequency is how often the body would bounce on its springs in a second, and Damping the share of critical damping.
	Frequency, Damping float64

	// The engine gives Acceleration up to TopSpeed, or backwards up to ReverseSpeed.
	Acceleration, TopSpeed, ReverseSpeed float64
	// Braking slows it while the throttle is against its motion, and Coasting while there is none.
	Braking, Coasting float64

	// TurnRadius is the tightest turn of the axle that does not steer, in metres.
	// At speed it steers less, so as to ask no more than Cornering of its tyres.
	TurnRadius, Cornering float64
	// Grip is the tyres' coefficient of friction, and LockedGrip that of those which the handbrake has locked.
	Grip, LockedGrip float64
	// Lean is how much the tyres' forces tilt the body: 1 as in life, where a tall vehicle rolls over, and 0 for not at all.
	Lean float64

	// Handbrake is the driver's button for it: Run, Jump, Crouch or none.
	Handbrake move.Buttons
	// Righting is how fast any pedal rolls an overturned vehicle back onto its wheels, in radians a second.
	Righting float64
}

// DefaultVehicle returns a kart with four driven wheels. It suits a Box(1.3, 0.4, 2.1), which it holds with its middle 0.45 m up.
func DefaultVehicle() Vehicle {
	v := Vehicle{
		Travel: 0.18, Frequency: 1.8, Damping: 0.6,
		Acceleration: 9, TopSpeed: 16, ReverseSpeed: 7, Braking: 13, Coasting: 2.5,
		TurnRadius: 3, Cornering: 13, Grip: 1.7, LockedGrip: 0.7, Lean: 0.3,
		Handbrake: move.Jump, Righting: 4,
	}
	for _, z := range [...]float64{0.75, -0.75} {
		for _, x := range [...]float64{0.65, -0.65} {
			v.Wheels = append(v.Wheels, Wheel{Pos: geom.Vec3{X: x, Y: -0.17, Z: z}, Radius: 0.28, Steers: z > 0, Driven: true, Handbrake: z < 0})
		}
	}
	return v
}

// Vehicle puts the kind on wheels, which the rider in the first of its [Kind.Seats] drives. With no driver its brakes are on.
// The kind's own [Kind.Forces], such as a boost, act first.
func (k *Kind) Vehicle(v Vehicle) {
	if k.decl.Shape == nil {
		return // NewKind has said why
	}
	v.Wheels = slices.Clone(v.Wheels)
	if err := v.check(k.decl.Shape.Radius()); err != nil {
		k.fault(fmt.Errorf("as a vehicle: %w", err))
		return
	}
	k.declare(false, func(r *world.Rules) {
		k.decl.Wheels = newChassis(v, k.decl.Shape.Centre())
		r.Share("vehicle", k.decl.Name, func() []any { return []any{v} })
	})
}

// check takes the radius of the body's shape.
func (v *Vehicle) check(size float64) error {
	faults := []error{
		within("its number of wheels", float64(len(v.Wheels)), 3, MaxWheels),
		within("Travel", v.Travel, 0.01, 2), within("Frequency", v.Frequency, 0.2, 5), within("Damping", v.Damping, 0.05, 2),
		within("Acceleration", v.Acceleration, 0, 100), within("TopSpeed", v.TopSpeed, 0, MaxSpeed), within("ReverseSpeed", v.ReverseSpeed, 0, MaxSpeed),
		within("Braking", v.Braking, 0, 100), within("Coasting", v.Coasting, 0, 100),
		within("TurnRadius", v.TurnRadius, 0.5, 1000), within("Cornering", v.Cornering, 0.1, 1000),
		within("Grip", v.Grip, 0, 10), within("LockedGrip", v.LockedGrip, 0, 10), within("Lean", v.Lean, 0, 1), within("Righting", v.Righting, 0, 20),
	}
	if v.Handbrake&^contact.MovementButtons != 0 {
		faults = append(faults, errors.New("its Handbrake must be Run, Jump or Crouch, as other players are sent no more"))
	}
	if v.Acceleration > 0 && len(v.Wheels) > 0 && !slices.ContainsFunc(v.Wheels, func(w Wheel) bool { return w.Driven }) {
		faults = append(faults, errors.New("it has an Acceleration, but no wheel is Driven"))
	}
	for i, w := range v.Wheels[:min(len(v.Wheels), MaxWheels)] {
		faults = append(faults, within(fmt.Sprintf("wheel %d's Radius", i), w.Radius, 0.01, 5))
		if !(w.Pos.Len() <= size+1) {
			faults = append(faults, fmt.Errorf("wheel %d is at %v, which is not on its shape", i, w.Pos))
		}
	}
	return errors.Join(faults...)
}
