package motor

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/grid"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// crushDepth is how far a platform may press into a character that has nowhere to go.
const crushDepth = 0.01

// Crush is what came of a step in which a platform left the character no room.
type Crush struct {
	// Platform is the [collide.ID] of the solid. It is 0 if there was no crush.
	Platform int
	// Trapped says that no free place was found. Otherwise the character has
	// been put in the nearest that it could reach without crossing a wall.
	Trapped bool
}

// ride lets moving solids move the body: the one under it carries it, and any that
// run into it push it. It returns the one that crushes it, if any.
func (b *body) ride(s *move.State) (crusher collide.ID) {
	if b.view.LevelOnly() {
		return collide.Level
	}
	start := b.pos
	if under, ok := b.view.Find(collide.ID(s.Platform)); ok && s.Grounded {
		was := b.view.Before(&under)
		start, b.rode = was.World(s.Local), under.ID
		b.pos, b.carried = start, under.World(KeepUpright(s.Local, b.params.Radius, was, under.Frame)).Sub(start)
		b.shove(b.carried, under.ID)
		s.Turn = turned(s.Turn, was.Yaw, under.Yaw)
		for i := range s.Moves {
			if l := &s.Moves[i]; l.Playing() {
				l.Yaw = turned(l.Yaw, was.Yaw, under.Yaw)
			}
		}
	}
	for last := collide.Level; ; {
		solid, ok := b.view.Next(last, collide.SweptBox(b.capsule(), start.Sub(b.pos)))
		if !ok {
			return crusher
		}
		last = solid.ID
		if !b.giveWay(&solid, start) {
			crusher = solid.ID
		}
	}
}

// KeepUpright returns where on a solid a rider's feet are after it has tilted. It is the ball at the capsule's foot that
// keeps its place, so that the rider neither sinks nor rises. Rounding each term alike makes the changes cancel exactly.
func KeepUpright(local geom.Vec3, radius float64, was, now geom.Frame) geom.Vec3 {
	if was.Tilt == now.Tilt {
		return local
	}
	toBall := geom.Vec3{Y: radius}
	return local.Add(grid.RoundVec(was.Unrotate(toBall))).Sub(grid.RoundVec(now.Unrotate(toBall)))
}

// giveWay pushes a body that began the step at start out of a solid's way,
// and reports whether it could. It sweeps in the solid's own frame, so that
// not even a thin, fast wall passes through.
func (b *body) giveWay(solid *collide.Solid, start geom.Vec3) bool {
	const maxPushes = 8
	was := b.view.Before(solid)
	if was == solid.Frame && solid.ID != b.rode {
		return true
	}
	for push := 0; ; push++ {
		depth, normal, rise, blocked := b.meet(solid, was, start)
		if !blocked {
			return true
		}
		if push == maxPushes {
			return depth <= crushDepth || solid.Surface.OneWay
		}
		if !b.walkable(normal) {
			b.shove(normal.Scale(depth+skin), solid.ID)
			continue
		}
		b.shove(geom.Vec3{Y: (depth + skin) / normal.Y}, solid.ID)
		if float64(b.vel.Y*b.dt) <= rise {
			b.vel.Y = min(b.vel.Y, 0) // it has caught up with a jump
		}
	}
}

// meet sweeps the body from start to where it is, as a solid that has moved sees it. It
// returns how far the body has gone into the solid, along what normal, and how far the solid rose there.
func (b *body) meet(solid *collide.Solid, was geom.Frame, start geom.Vec3) (depth float64, normal geom.Vec3, rise float64, ok bool) {
	from, to := level.Capsule{Radius: b.params.Radius, Height: b.height}, b.pos.Add(geom.Vec3{Y: skin})
	if !was.Tilted() && !solid.Tilted() && !solid.Surface.OneWay {
		from.Feet = was.Local(start)
		delta := solid.Local(to).Sub(core(from).Feet)
		hit, ok := solid.Shape.Sweep(core(from), delta)
		return float64(-delta.Dot(hit.Normal) * (1 - hit.Fraction)), solid.Rotate(hit.Normal), solid.Pos.Y - was.Pos.Y, ok
	}
	// The sweep starts where the solid would have carried the ball at the foot. A tilt may leave the head a little sunk, for unstick.
	toBall := geom.Vec3{Y: b.params.Radius}
	from.Feet = solid.World(was.Local(start.Add(toBall))).Sub(toBall)
	delta := to.Sub(core(from).Feet)
	hit, ok := solid.Sweep(core(from), delta)
	return float64(-delta.Dot(hit.Normal) * (1 - hit.Fraction)), hit.Normal, from.Feet.Y - start.Y, ok
}

// shove moves the body by delta as far as it can go, passing through what is given.
func (b *body) shove(delta geom.Vec3, through collide.ID) {
	// An obstacle would get the character crushed against it, so the two overlap and are eased apart later.
	ignored, obstacles := b.view.Ignore(through), b.Obstacles
	b.Obstacles = nil
	b.shift(delta)
	b.Obstacles = obstacles
	b.view.Ignore(ignored)
}

// pressedBy returns the solid other than the level that a jammed body is sunk in, if any.
func (b *body) pressedBy() collide.ID {
	ignored := b.view.Ignore(collide.Level)
	contact, _ := b.overlap(b.capsule())
	b.view.Ignore(ignored)
	if contact.Depth > crushDepth {
		return contact.Solid
	}
	return collide.Level
}

// escape takes a crushed body to the nearest free place. The way there may lead
// through platforms, but never through the fixed level or a built wall.
func (b *body) escape(crusher collide.ID) bool {
	const rings, headings = 32, 8
	solid, _ := b.view.Find(crusher)
	size := solid.Shape.Bounds().Size().Len() + b.params.Height
	for ring := 1; ring <= rings; ring++ {
		// Close together at first, and as wide as the platform in the end.
		share := float64(ring) / rings
		distance := float64(float64(ring)*b.params.Radius/4) + float64(float64(share*share)*float64(share*size))
		for i := range headings + 2 {
			offset := geom.Vec3{Y: math.Copysign(distance, float64(headings-i)+0.5)}
			if i < headings {
				offset = geom.Heading(float64(i) * 2 * math.Pi / headings).Scale(distance).AtHeight(0)
			}
			probe := *b
			probe.shove(offset, collide.AllThatMove)
			if _, sunk := b.overlap(probe.capsule()); !sunk && !probe.enclosed() && !b.walledOff(probe.pos, &solid) {
				b.pos, b.vel, b.coast, b.drift, b.rode = probe.pos, geom.Vec3{}, geom.Vec2{}, geom.Vec2{}, 0
				return true
			}
		}
	}
	return false
}

// walledOff reports whether the way to a place enters a solid that could move, but is at rest.
// A level's platform may still put a character through another of them.
func (b *body) walledOff(to geom.Vec3, crusher *collide.Solid) bool {
	waist := geom.Vec3{Y: float64(b.height / 2)}
	from, to := b.pos.Add(waist), to.Add(waist)
	for _, solid := range b.view.Near(geom.BoxAt(from).Include(to)) {
		if !solid.Filled && !crusher.Filled || solid.Surface.OneWay || b.view.Before(&solid) != solid.Frame {
			continue
		}
		if hit, ok := solid.Ray(from, to); ok && hit.Face.Dot(to.Sub(from)) < 0 {
			return true
		}
	}
	return false
}

// enclosed reports whether the body is wholly inside a platform. A platform is only a surface, so no overlap shows that.
func (b *body) enclosed() bool {
	middle := b.pos.Add(geom.Vec3{Y: float64(b.height / 2)})
	for _, solid := range b.view.Near(geom.BoxAt(middle)) {
		from, reach, walls := solid.Local(middle), solid.Shape.Bounds().Size().Len(), 0
		for _, axis := range [...]geom.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}} {
			if _, hit := solid.Shape.Ray(from, from.Add(axis.Scale(reach))); hit {
				walls++
			}
		}
		if walls == 6 && !solid.ID.Fixed() && !solid.Surface.OneWay {
			return true
		}
	}
	return false
}

// changeFooting converts the velocity when the body gets on or off a platform, since it is relative to what is underfoot.
func (b *body) changeFooting() {
	if b.grounded {
		b.drift = geom.Vec2{}
	} else {
		b.floor = 0
	}
	if b.floor == b.rode {
		return
	}
	if b.rode != 0 {
		inherited := limited(b.carried.Scale(1/b.dt), b.params.MaxFallSpeed) // a path may jump
		b.vel = b.vel.Add(inherited)
		if !b.grounded {
			b.drift = b.drift.Add(inherited.Ground())
		}
	}
	if b.floor != 0 {
		solid, _ := b.view.Find(b.floor)
		b.vel = b.vel.Sub(limited(b.pos.Sub(b.view.Before(&solid).World(solid.Local(b.pos))).Scale(1/b.dt), b.params.MaxFallSpeed))
	}
	if b.grounded {
		b.vel.Y = 0
	}
}

// board notes in a state that its feet are on the body's floor, and where in that solid's frame.
func (b *body) board(s *move.State, feet geom.Vec3) {
	floor, _ := b.view.Find(b.floor)
	s.Platform, s.Local = uint16(b.floor), grid.RoundVec(floor.Local(feet))
}
