package motor

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// What a character touches is found afresh from its state, so it costs nothing until game code asks.

// Touch is a hit on a solid or, if Entity is not 0, on an obstacle.
type Touch struct {
	collide.Hit
	Surface   level.Surface
	Entity    int64
	Character bool
	// Unclimbable marks an obstacle that is not stepped onto, however low it is.
	Unclimbable bool
	// Built is for the caller to set: the game's ID of a solid that was added in play.
	Built int64
}

// IsCeiling reports whether the surface is overhead, rather than a wall.
func (t *Touch) IsCeiling() bool { return t.Normal.Y < -math.Sqrt2/2 }

// Prober finds the first obstacle in a capsule's way. A capsule with no radius is a ray.
type Prober interface {
	Probe(c level.Capsule, delta geom.Vec3) (Touch, bool)
}

// Cast returns the first solid or obstacle in the way of a capsule, or of a ray if it has no radius. Obstacles may be nil.
// The capsule may already be as far into something as a character can be.
func Cast(view *collide.View, obstacles Prober, c level.Capsule, delta geom.Vec3) (touch Touch, ok bool) {
	switch {
	case !c.Feet.Finite() || !c.Feet.Add(delta).Finite() || !geom.Finite(c.Radius+c.Height):
		return touch, false
	case c.Radius <= skin:
		c.Radius, c.Height = 0, 0
		touch.Hit, ok = view.Ray(c.Feet, c.Feet.Add(delta))
	default:
		c = core(c)
		touch.Hit, ok = view.Sweep(c, delta)
	}
	if obstacles != nil {
		if first, found := obstacles.Probe(c, delta); found && (!ok || first.Fraction < touch.Fraction) {
			return first, true
		}
	}
	touch.Surface = view.Surface(touch.Solid)
	return touch, ok
}

// Sensor finds what characters touch, in a controller's world and with its parameters.
type Sensor struct{ *space }

// Sensor returns one that follows the controller's tick and obstacles.
func (c *Controller) Sensor() Sensor { return Sensor{&c.space} }

// Cast is [Cast] in the world and among the obstacles that the controller has.
func (sn Sensor) Cast(c level.Capsule, delta geom.Vec3) (Touch, bool) {
	return Cast(sn.view, sn.Obstacles, c, delta)
}

// Ground returns what a character stands on.
func (sn Sensor) Ground(s *move.State) (Touch, bool) {
	// An owner's own physics may keep its feet this far off the floor.
	const reach = 0.1
	if !s.Grounded {
		return Touch{}, false
	}
	under, ok := sn.Cast(Capsule(&sn.params, s), geom.Vec3{Y: -reach})
	switch {
	case !ok:
		// Only the bottom of the bounds holds it.
		under.Point, under.Normal = s.Pos, geom.Vec3{Y: 1}
		return under, s.Pos.Y <= sn.limits.Min.Y+skin
	case onEdge(under.Hit.Hit):
		// The round foot meets the edge of a stair at a slant, but stands on its tread.
		beyond := under.Point.Sub(under.Normal.Ground().AtHeight(0).Unit().Scale(probeInset))
		tread, found := sn.Cast(level.Capsule{Feet: beyond.Add(geom.Vec3{Y: reach})}, geom.Vec3{Y: -2 * reach})
		if found && sn.walkable(tread.Normal) {
			under.Normal = tread.Normal
		}
	}
	return under, true
}

// Touches returns the walls and ceilings that a character is against, and those that its last move first ran into.
func (sn Sensor) Touches(s *move.State) (all []Touch) {
	b := sn.body(s)
	all = b.feel(all, sn)
	if s.Bump.Hit && s.Bump.At != (geom.Vec3{}) {
		b.pos = b.pos.Add(s.Bump.At)
		all = b.feel(all, sn)
	}
	return all
}

// feel adds what the body is against, other than ground and the stairs that it is on.
func (b *body) feel(all []Touch, sn Sensor) []Touch {
	// The inset allows for the rounding of a bump's place.
	const inset, reach, alike = 0.004, 0.015, 0.99
	c := level.Capsule{Feet: b.pos.Add(geom.Vec3{Y: inset}), Radius: b.params.Radius - inset, Height: b.height - 2*inset}
	for _, way := range [...]geom.Vec3{{X: reach}, {X: -reach}, {Z: reach}, {Z: -reach}, {Y: reach}} {
		t, ok := sn.Cast(c, way)
		if !ok || b.walkable(t.Normal) || slices.ContainsFunc(all, func(o Touch) bool { return o.Normal.Dot(t.Normal) > alike }) {
			continue
		}
		if _, stair := b.step(t.Hit.Hit, b.pos.Y); !stair || !b.grounded || t.Unclimbable {
			all = append(all, t)
		}
	}
	return all
}
