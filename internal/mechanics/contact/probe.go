package contact

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

// Probe is the lab's way to a room's bodies. The lab is in every game's binary, so it cannot import them.
type Probe interface {
	// Spawn makes a body of no kind, with a sphere, a capsule or a box for a shape, and returns its entity.
	Spawn(r *world.Room, what Material, at Reading) (int64, error)
	// Read returns a body as it is now.
	Read(r *world.Room, body int64) (Reading, bool)
	// Write gives a body a place and a velocity, and wakes it. A change of Cut is a teleport.
	Write(r *world.Room, to Reading)
	// Observe has f see each body after each step that it is awake for, and the one in which it falls asleep.
	Observe(r *world.Room, f func(Reading))
}

// ProbeOf returns a game's, or nil if it has no bodies.
func ProbeOf(r *world.Rules) (p Probe) {
	if d := world.Find[Declared](r); d != nil {
		p, _ = d.Bodies.(Probe)
	}
	return p
}

// Material is a plain body's shape and numbers, which the caller has checked.
type Material struct {
	Shape                           level.Shape
	Mass, Friction, Bounce, Damping float64
}

// Reading is a body at a tick.
type Reading struct {
	Entity, Tick   int64
	Origin         Origin
	Mass           float64
	Pos            geom.Vec3
	Rot            geom.Quat
	Velocity, Spin geom.Vec3
	Asleep         bool
	Cut            uint8
}
