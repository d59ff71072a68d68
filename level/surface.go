package level

import "github.com/gaitnet/gait/geom"

// MaxConveyor is the most speed that a conveyor may have along each axis, in metres a second.
const MaxConveyor = 100

// Surface is how a solid treats what touches it. The zero value is plain ground.
type Surface struct {
	// OneWay makes the solid stop only what comes down onto its top. All else passes through.
	OneWay bool
	// Slippery is from 0 for firm ground to 1 for ice, where it is slow to get going, to turn and to stop.
	Slippery float64
	// Conveyor is the velocity at which the surface carries what stands on it, in the solid's own frame.
	Conveyor geom.Vec3
}

// Validate reports why [Bake] would refuse the surface.
func (s Surface) Validate() error {
	if err := checkRange("slippery", 0, 1, s.Slippery); err != nil {
		return err
	}
	return checkRange("each part of a conveyor's velocity", -MaxConveyor, MaxConveyor, s.Conveyor.X, s.Conveyor.Y, s.Conveyor.Z)
}
