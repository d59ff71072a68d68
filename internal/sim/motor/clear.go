package motor

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// Put is [Placer.Place] for a place that may be anywhere, such as a teleport's. A character that
// would be inside a solid, or jammed in one, is put in the nearest free place outside.
func (p *Placer) Put(pos geom.Vec3, yaw float64) move.State {
	s := p.Place(pos, yaw)
	if !p.putsOutside() || !s.Pos.Finite() {
		return s
	}
	// All is solid under terrain, but for a cave, which has a floor.
	if top, ok := p.level().TerrainHeight(pos.X, pos.Z); ok && s.Pos.Y < top && !p.hasGroundBelow(Capsule(&p.params, &s)) {
		pos.Y = top
		s = p.Place(pos, yaw)
	}
	if p.free(Capsule(&p.params, &s)) {
		return s
	}
	if outside, ok := p.nearestFree(p.limits.Clamp(pos), false); ok {
		return p.Place(outside, yaw)
	}
	return s
}

// Fits reports whether a character can stay where it is: it is neither sunk in a solid nor sealed inside one,
// and if it takes itself to be on the ground, there is some below it.
func (p *Placer) Fits(s move.State) bool {
	b := p.body(&s)
	b.focus(0, 0)
	return p.limits.Contains(s.Pos) && p.free(b.capsule()) && (!s.Grounded || p.hasGroundBelow(b.capsule()))
}

// Clear returns the state of a character put at the nearest place to pos that [Placer.Fits] and has ground
// below it. It gets out of a solid of any thickness, and through no other. It gives up at 64 m.
func (p *Placer) Clear(pos geom.Vec3, yaw float64) (move.State, bool) {
	free, ok := p.nearestFree(pos, true)
	return p.Place(free, yaw), ok
}

func (p *Placer) free(c level.Capsule) bool {
	// An owner's own physics may let it sink this far.
	const tolerance = 0.02
	contact, _ := p.overlap(c)
	return contact.Depth <= tolerance && !p.sealedIn(c)
}

// nearestFree searches upwards and all round. A place over a void, or beyond a wall, counts as much further than it is,
// and if strict is set it does not count. A way out of added solids leads through the level's walls and doors only if there is no other.
func (p *Placer) nearestFree(pos geom.Vec3, strict bool) (nearest geom.Vec3, found bool) {
	const farthest, headings, growth, detour = 64, 16, 1.2, 16
	best, waist := math.Inf(1), geom.Vec3{Y: float64(p.params.Height / 2)}
	here := Capsule(&p.params, &move.State{Pos: pos})
	added := p.view.Burying(here) != collide.Level || p.view.Squeezing(here, crushDepth) != collide.Level
	for distance := 0.0; distance <= min(farthest, float64(best*growth)+p.params.Height); distance = max(distance+p.params.Radius, float64(distance*growth)) {
		for i := range headings + 1 {
			way := geom.Vec3{Y: 1}
			if i < headings {
				way = geom.Heading(float64(i) * 2 * math.Pi / headings).AtHeight(0)
			}
			b := p.body(&move.State{Pos: p.limits.Clamp(pos.Add(way.Scale(distance)))})
			b.focus(0, 0)
			if !b.unstick() || !p.limits.Contains(b.pos) || p.seemsInside(b.capsule()) {
				continue
			}
			if snug := b; b.pos != pos {
				snug.shift(pos.Sub(b.pos))
				if p.hasGroundBelow(snug.capsule()) {
					b = snug
				}
			}
			cost := b.pos.Sub(pos).Len()
			if !p.hasGroundBelow(b.capsule()) || !p.leadsOut(pos, b.pos) {
				if strict {
					continue
				}
				cost += detour
			}
			if added && cost < best && p.view.Bars(pos.Add(waist), b.pos.Add(waist)) {
				cost += farthest
			}
			if cost < best {
				nearest, found, best = b.pos, true, cost
			}
		}
	}
	return nearest, found
}

// leadsOut reports whether the way between two places crosses at most one surface, and that from behind.
func (p *Placer) leadsOut(from, to geom.Vec3) bool {
	waist := geom.Vec3{Y: float64(p.params.Height / 2)}
	from, to = from.Add(waist), to.Add(waist)
	way := to.Sub(from)
	from = from.Sub(way.Unit().Scale(skin)) // it may start exactly on the surface
	first, crosses := p.view.Ray(from, to)
	if !crosses {
		return true
	}
	// A ray finds only one of two surfaces that touch, so it is cast from both ends.
	last, _ := p.view.Ray(to, from)
	return first.Face.Dot(way) > 0 && last.Face.Dot(way) > 0 && last.Point.Sub(first.Point).Len() < skin
}

func (p *Placer) hasGroundBelow(body level.Capsule) bool {
	_, found := p.sweep(body, geom.Vec3{Y: min(p.view.World.Lowest-body.Feet.Y, 0) - minSnap})
	return found
}
