package bodies

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/grid"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/move"
)

// climbSpeed is how fast a rider gets into its seat and out of it, in metres a second.
const climbSpeed = 6

// ride moves a rider with its vehicle, from a place in that one's frame towards its seat or its way out.
func ride(sc *contact.Scene, m *contact.Member, b *Body, local geom.Vec3) {
	c, seat := m.Character, b.SeatOf(m.ID)
	goal, leaves := b.World(b.Kind.Seats[seat]), false
	if b.Ties.Riders[seat].Leaving {
		if out, found := wayOut(sc, m, b, b.Kind.Seats[seat]); found {
			goal, leaves = out, true
		}
	}
	at, stride := b.World(local), climbSpeed/float64(sc.Stage.Hz)
	if way := goal.Sub(at); way.Len() > stride {
		goal, leaves = at.Add(way.Unit().Scale(stride)), false
	}
	c.State = move.State{
		Pos: grid.RoundVec(goal), Vel: grid.RoundVec(b.VelocityAt(goal)), Yaw: geom.WrapAngle(c.Input.Yaw + c.Turn), Pitch: c.Input.Pitch,
		Grounded: true, JumpHeld: c.Input.Buttons&move.Jump != 0, Pace: c.Pace, Ride: move.Ride{Turn: c.Turn, Warps: c.Warps},
	}
	if leaves {
		b.Ties.Riders[seat], c.Seated = Tie{}, false
		c.Grounded, c.Locomotion, c.Drift = false, move.Airborne, c.Vel.Ground()
		b.Wake()
	}
	sc.Moved(m)
}

// wayOut returns a free place next to a seat: on its own side if it can, and failing all four sides, on the roof.
func wayOut(sc *contact.Scene, m *contact.Member, b *Body, seat geom.Vec3) (geom.Vec3, bool) {
	const clearance, slope = 0.05, 0.4
	params, bounds, from := &sc.Stage.Params, b.Bounds(), b.World(seat)
	rider, far := sc.Capsule(m), float64(2*b.Shape.Radius())+params.Height
	rider.Height, from.Y = params.Height, max(from.Y, bounds.Min.Y+clearance)
	side := geom.Heading(poseOf(&b.State, 0).Yaw + math.Copysign(math.Pi/2, seat.X)).AtHeight(0)
	ahead, solids := side.Cross(geom.Vec3{Y: 1}), sc.Stage.Solids.At(timeline.Moment{Tick: sc.Tick})
	for _, way := range [...]geom.Vec3{side, side.Scale(-1), ahead, ahead.Scale(-1), {Y: 1}} {
		// Coming back from far off finds where the rider is just clear of the vehicle.
		rider.Feet = from.Add(way.Scale(far))
		distance := 0.0
		if hit, ok := b.Sweep(rider, way.Scale(-far)); ok {
			distance = float64(far*(1-hit.Fraction)) + clearance
		}
		for _, lift := range [...]float64{0, slope} {
			rider.Feet = from.Add(way.Scale(distance)).Add(geom.Vec3{Y: lift})
			_, sunk := solids.Overlap(rider)
			_, walled := solids.Ray(b.Centre(), rider.Feet.Add(geom.Vec3{Y: rider.Radius}))
			if !sunk && !walled {
				return rider.Feet, true
			}
		}
	}
	return geom.Vec3{}, false
}
