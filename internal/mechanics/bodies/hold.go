package bodies

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
)

// checkTies ends those that no longer hold, and draws a body that is held towards its holder's hands.
func checkTies(sc *contact.Scene, m *contact.Member, b *Body) {
	if b.Kind != nil {
		for seat := range b.Kind.Seats {
			if rider := &b.Ties.Riders[seat]; rider.Entity != 0 && !rider.holds(sc.Find(rider.Entity)) {
				*rider = Tie{}
				b.Wake()
			}
		}
	}
	if hold := &b.Ties.Holder; hold.Entity != 0 {
		// It is dropped before it is out of reach, as when it has caught on a corner.
		holder := sc.Find(hold.Entity)
		if hold.holds(holder) && !holder.Character.Seated && contact.Gap(&m.Bounds, &holder.Bounds) <= contact.MaxReach {
			carry(sc, holder, b)
			return
		}
		*hold = Tie{}
	}
	// It passes through the one who threw or dropped it until it is clear of that one.
	if b.Ignore != 0 {
		from, inside := sc.Find(b.Ignore), false
		if from != nil && from.Character != nil {
			_, inside = b.Overlap(widened(sc.Capsule(from), 0.05))
		}
		if !inside {
			b.Ignore = 0
		}
	}
}

// carry steers a body with a limited force, so that walls stop it and it cannot lever anything heavy.
func carry(sc *contact.Scene, holder *contact.Member, b *Body) {
	const heft, steady = 3, 0.8 // the force as a multiple of a push's, and the share of spin that a tick leaves
	c, own, hz := holder.Character, sc.Capsule(holder), float64(sc.Stage.Hz)
	look := geom.Look(c.Yaw, geom.Clamp(c.Pitch, -0.5, 1))
	hands := own.Feet.Add(geom.Vec3{Y: max(float64(0.6*own.Height), b.Shape.Radius())}).Add(look.Scale(own.Radius + b.Shape.Radius() + 0.1))

	// It keeps up with its holder, and closes the rest of the gap no faster than it can stop.
	most := float64(heft*b.declared.Strength) / b.Mass
	off := hands.Sub(b.Centre()).Sub(c.Vel.Scale(1 / hz))
	wanted := c.Vel.Add(off.Unit().Scale(min(float64(off.Len()*hz), math.Sqrt(most*off.Len()), 15)))
	wanted.Y += float64(sc.Stage.Params.Gravity*b.Spec.GravityScale) / float64(2*hz)
	change := wanted.Sub(b.Vel)
	b.Vel, b.Spin = b.Vel.Add(change.Unit().Scale(min(change.Len(), most/hz))), b.Spin.Scale(steady)
	b.Wake()
}
