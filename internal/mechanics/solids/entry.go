package solids

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

// Ticks that are before and after all others.
const longAgo, never = math.MinInt64 / 2, math.MaxInt64 / 2

// entry is a solid, and its recent past and near future. Its Placement is where it is until its first glide.
type entry struct {
	// It is solid from born until just before gone.
	born, gone int64
	glides     timeline.Line[glide]
	// reach holds it all along those.
	reach geom.Box
	// shape is nil until something comes near.
	shape *level.Level
	world.Solid

	// These are the room's: when it decided on born and gone, and the solid's place in its feed.
	bornAt, goneAt int64
	slot           int
	// demolished says that its builder has removed it.
	demolished bool

	// These are a client's: whether the room has yet to confirm the solid, and gone as the room has it.
	guessed   bool
	roomsGone int64
}

// glide takes a solid from one place to another at a steady rate, from a tick on.
type glide struct {
	tick, ticks int64
	from, to    geom.Placement
	// carrier is what collision calls the solid meanwhile: a number that a rider's state can hold.
	carrier collide.ID
	// madeAt is when the room decided on it.
	madeAt int64
}

func (g glide) When() int64 { return g.tick }

func (g *glide) end() int64 { return g.tick + g.ticks }

func (e *entry) exists(tick int64) bool { return tick >= e.born && tick < e.gone }

// at returns where the solid is at a tick, and its carrier number if it is on the move.
func (e *entry) at(tick int64) (geom.Placement, collide.ID) {
	g, ok := e.glides.Latest(tick)
	switch {
	case !ok:
		return e.Placement, 0
	case tick > g.end():
		return g.to, 0
	case tick == g.end():
		return g.to, g.carrier
	}
	return g.from.Lerp(g.to, float64(tick-g.tick)/float64(g.ticks)), g.carrier
}

// solidAt returns the solid as it is at a moment.
func (e *entry) solidAt(m timeline.Moment) world.Solid {
	s := e.Solid
	s.Placement, _ = e.at(m.Tick)
	if next, _ := e.at(m.Tick + 1); next != s.Placement {
		s.Placement = s.Lerp(next, m.Fraction)
	}
	return s
}

// forgetGlides drops those that were over, or had been replaced, by a tick.
func (e *entry) forgetGlides(tick int64) {
	e.glides.ForgetSuperseded(tick)
	if len(e.glides) > 0 {
		e.Placement = e.glides[0].from
	}
	if len(e.glides) == 1 && e.glides[0].end() < tick {
		e.Placement, e.glides = e.glides[0].to, nil
	}
}

// swept returns a box in the world that holds a shape on its way between two placements.
func swept(shape geom.Box, from, to geom.Placement) geom.Box {
	const padding = 0.001
	turned := geom.BoxAt(from.Rotate(shape.Min))
	for _, c := range [...]geom.Vec3{shape.Min, shape.Max, {X: shape.Min.X, Y: shape.Min.Y, Z: shape.Max.Z}, {X: shape.Max.X, Y: shape.Min.Y, Z: shape.Min.Z}} {
		turned = turned.Include(from.Rotate(c))
		if from.Yaw != to.Yaw {
			r := c.Ground().Len()
			turned = turned.Include(geom.Vec3{X: r, Y: c.Y, Z: r}).Include(geom.Vec3{X: -r, Y: c.Y, Z: -r})
		}
	}
	way := geom.BoxAt(from.Pos).Include(to.Pos)
	return geom.Box{Min: way.Min.Add(turned.Min), Max: way.Max.Add(turned.Max)}.Grow(geom.Vec3{X: padding, Y: padding, Z: padding})
}
