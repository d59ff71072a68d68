package move

import (
	"fmt"
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/grid"
)

// Params are the numbers that shape a character and its movement, in metres,
// seconds and radians. Start from [DefaultParams].
type Params struct {
	// The capsule, standing and crouched. Each height is at least twice the radius.
	Radius, Height, CrouchHeight float64
	// StepHeight is the tallest ledge that is walked onto. It may exceed the radius.
	StepHeight float64
	// MaxSlope is the steepest ground that a character can stand on.
	MaxSlope float64
	// SnapDistance is how far the ground may drop before a character leaves it.
	// Keep it over StepHeight, or going down stairs is a series of falls.
	SnapDistance float64

	// Speeds are horizontal, so slopes and stairs do not change them.
	WalkSpeed, RunSpeed, CrouchSpeed float64
	// IdleSpeed is the speed up to which a character counts as [Idle].
	IdleSpeed float64
	// Acceleration is for speeding up, turning and braking. 0 turns inertia off.
	Acceleration float64
	// AirControl is the share of Acceleration left in the air, from 0 to 1.
	// Without inertia, any share over 0 is full control.
	AirControl float64
	// DeadZone is the length up to which [Input.Move] counts as no direction.
	DeadZone float64

	Gravity, JumpSpeed, MaxFallSpeed float64
	// CoyoteTime is how long after walking off an edge a character may still jump, up to 1 s.
	CoyoteTime float64
	// JumpBuffer is how long a press of [Jump] in the air waits for the ground, up to 1 s.
	JumpBuffer float64
	// JumpCut makes a jump's height variable. It is the share of its upward speed that a
	// jump loses when the button is let go, from 0 to 1.
	JumpCut float64

	// FallMargin is how far below the level's lowest point a character counts as having fallen out.
	FallMargin float64
	// Bounds is a box that the feet stay within: its sides are walls, its top a ceiling and its
	// bottom a floor. An axis whose Min and Max are both 0 is open.
	Bounds geom.Box
}

// DefaultParams returns the numbers for a person.
func DefaultParams() Params {
	return Params{
		Radius: 0.4, Height: 1.8, CrouchHeight: 1.2,
		StepHeight: 0.35, MaxSlope: geom.Radians(45), SnapDistance: 0.4,
		WalkSpeed: 3, RunSpeed: 6, CrouchSpeed: 1.5, IdleSpeed: 0.02,
		Acceleration: 40, AirControl: 0.3, DeadZone: 0.01,
		Gravity: 9.81, JumpSpeed: 5, MaxFallSpeed: 55,
		FallMargin: 20,
	}
}

// Validate returns an error that names the first field out of range.
func (p Params) Validate() error {
	const maxSize, maxSpeed = 100, grid.MaxSpeed
	for _, f := range []struct {
		name          string
		value, lo, hi float64
		hint          string
	}{
		{"Radius", p.Radius, 0.05, maxSize / 2, ""},
		{"Height", p.Height, 2 * p.Radius, maxSize, " (at least twice Radius)"},
		{"CrouchHeight", p.CrouchHeight, 2 * p.Radius, p.Height, " (twice Radius to Height)"},
		{"StepHeight", p.StepHeight, 0, p.Height, " (at most Height)"},
		{"MaxSlope", p.MaxSlope, 0, geom.Radians(85), " (radians: at most 85°)"},
		{"SnapDistance", p.SnapDistance, 0, maxSize, ""},
		{"WalkSpeed", p.WalkSpeed, 0, maxSpeed, ""},
		{"RunSpeed", p.RunSpeed, 0, maxSpeed, ""},
		{"CrouchSpeed", p.CrouchSpeed, 0, maxSpeed, ""},
		{"IdleSpeed", p.IdleSpeed, 0, maxSpeed, ""},
		{"Acceleration", p.Acceleration, 0, 1e6, ""},
		{"AirControl", p.AirControl, 0, 1, ""},
		{"DeadZone", p.DeadZone, 0, 0.99, ""},
		{"Gravity", p.Gravity, 0, 1000, ""},
		{"JumpSpeed", p.JumpSpeed, 0, maxSpeed, ""},
		{"MaxFallSpeed", p.MaxFallSpeed, 0.1, maxSpeed, ""},
		{"CoyoteTime", p.CoyoteTime, 0, 1, " (seconds)"},
		{"JumpBuffer", p.JumpBuffer, 0, 1, " (seconds)"},
		{"JumpCut", p.JumpCut, 0, 1, ""},
		{"FallMargin", p.FallMargin, 0, 1e6, ""},
	} {
		if math.IsNaN(f.value) || f.value < f.lo || f.value > f.hi {
			return fmt.Errorf("move: %s is %g, but must be from %g to %g%s", f.name, f.value, f.lo, f.hi, f.hint)
		}
	}
	if !p.Bounds.Min.Finite() || !p.Bounds.Max.Finite() {
		return fmt.Errorf("move: Bounds is %v, but must be finite; leave an axis at 0 to keep it open", p.Bounds)
	}
	if b := grid.Limits(p.Bounds); b.Min.X >= b.Max.X || b.Min.Y >= b.Max.Y || b.Min.Z >= b.Max.Z {
		return fmt.Errorf("move: Bounds is %v, but Min must be under Max on each axis that is not left at 0", p.Bounds)
	}
	return nil
}
