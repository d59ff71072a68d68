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

// ride moves a rider with its vehicle, towards its seat or its way out.
func (w *walker) ride(sc *contact.Scene) {
	b := w.carrier
	c, seat := w.Character, b.SeatOf(w.ID)
	goal, leaves := b.World(b.Kind.Seats[seat]), false
	if b.Ties.Riders[seat].Leaving {
		if out, found := w.wayOut(sc, b.Kind.Seats[seat]); found {
			goal, leaves = out, true
		}
		b.Ties.Riders[seat].Leaving = leaves // with no way out it stays, and can drive on
	}
	at, stride := b.World(w.local), climbSpeed/float64(sc.Stage.Hz)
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
	sc.Moved(w.Member)
}

// wayOut returns a free place next to a seat: on its own side if it can, and failing all four sides, on the roof.
func (w *walker) wayOut(sc *contact.Scene, seat geom.Vec3) (geom.Vec3, bool) {
	const clearance, slope = 0.05, 0.4
	b := w.carrier
	params, bounds, from := sc.Params(w.Member), b.Bounds(), b.World(seat)
	rider, far := sc.Capsule(w.Member), float64(2*b.Shape.Radius())+params.Height
	rider.Height, from.Y = params.Height, max(from.Y, bounds.Min.Y+clearance)
	side := geom.Heading(poseOf(&b.State, 0).Yaw + math.Copysign(math.Pi/2, seat.X)).AtHeight(0)
	ahead := side.Cross(geom.Vec3{Y: 1})
	around := walls{sc.Stage.Solids, sc.Tick, w.near, func(other *Body) bool {
		solid, heavy := other.Stops(w.ID)
		return solid && heavy
	}}
	for _, way := range [...]geom.Vec3{side, side.Scale(-1), ahead, ahead.Scale(-1), {Y: 1}} {
		// Coming back from far off finds where the rider is just clear of the vehicle.
		rider.Feet = from.Add(way.Scale(far))
		distance := 0.0
		if hit, ok := b.Sweep(rider, way.Scale(-far)); ok {
			distance = float64(far*(1-hit.Fraction)) + clearance
		}
		for _, lift := range [...]float64{0, slope} {
			rider.Feet = from.Add(way.Scale(distance)).Add(geom.Vec3{Y: lift})
			if !around.overlap(rider) && !around.between(b.Centre(), rider.Feet.Add(geom.Vec3{Y: rider.Radius})) {
				return rider.Feet, true
			}
		}
	}
	return geom.Vec3{}, false
}

// appendStranded appends the riders that would be left inside the level if their vehicle went. Only the vehicle
// collides, so it can take them under a roof that is too low to stand under.
func appendStranded(to []int64, sc *contact.Scene, b *Body) []int64 {
	for i := range b.Ties.Riders {
		tie := &b.Ties.Riders[i]
		if m := sc.Find(tie.Entity); tie.holds(m) {
			c := sc.Capsule(m)
			head := c.Feet.Add(geom.Vec3{Y: c.Height - c.Radius})
			if _, inside := sc.Stage.Solids.At(timeline.Moment{Tick: sc.Tick}).Ray(b.Centre(), head); inside {
				to = append(to, m.ID)
			}
		}
	}
	return to
}
