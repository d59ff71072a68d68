package contact

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/level"
)

// nobody is a character that no body ignores or seats.
const nobody = -1

// Probe implements [motor.Prober], for a step's game code. It finds only what is within reach, as a client may know no more.
func (o *obstacles) Probe(c level.Capsule, delta geom.Vec3) (motor.Touch, bool) {
	return o.scene.probe(c, delta, Grown(o.self.Bounds, MaxReach), o.stops)
}

// Probe implements [motor.Prober], for the room's game code. It finds the bodies that would stop a character.
func (r *Room) Probe(c level.Capsule, delta geom.Vec3) (motor.Touch, bool) {
	return r.Scene.probe(c, delta, collide.SweptBox(c, delta), func(m *Member) bool {
		if m.Body == nil {
			return false
		}
		solid, _ := m.Body.Stops(nobody)
		return solid
	})
}

// probe casts a capsule or a ray at the members in a box that count.
func (sc *Scene) probe(c level.Capsule, delta geom.Vec3, box geom.Box, counts func(*Member) bool) (first motor.Touch, found bool) {
	for _, m := range sc.Near(nil, box) {
		var hit level.Hit
		var ok, step bool
		switch {
		case !counts(m):
		case m.Body == nil:
			hit, ok = sweepCapsule(c, delta, sc.Capsule(m))
		case c.Radius == 0:
			hit, ok = m.Body.Ray(c.Feet, c.Feet.Add(delta))
		default:
			hit, ok = m.Body.Sweep(c, delta)
		}
		if ok && (!found || hit.Fraction < first.Fraction) {
			if m.Body != nil {
				_, step = m.Body.Stops(nobody)
			}
			first, found = motor.Touch{Hit: collide.Hit{Hit: hit}, Entity: m.ID, Character: m.Body == nil, Unclimbable: !step}, true
		}
	}
	return first, found
}
