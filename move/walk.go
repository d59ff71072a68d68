package move

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// minSnap is how far below its feet a character always finds the ground.
const minSnap = 0.02

// walk moves a grounded body for some seconds. Ground and steps change only its
// height, so that its path on the map is smooth; everything else is a wall.
func (b *body) walk(seconds float64) {
	const maxSweeps = 10
	var (
		start, wish = b.pos, b.vel.Ground()
		vel         = wish
		walls       planes
		grade       geom.Vec2 // the rise per metre of X and Z
		base        = b.pos.Y // of the highest ground underfoot so far
		ducked      bool
	)
	for range maxSweeps {
		move := vel.Scale(seconds)
		if move == (geom.Vec2{}) {
			break
		}
		hit, covered, blocked := b.advance(move.AtHeight(grade.Dot(move)))
		if !blocked {
			break
		}
		seconds = float64(seconds * (1 - covered))
		switch {
		case b.walkable(hit.Normal):
			grade, base = gradeOf(hit.Normal), max(base, hit.Point.Y)
		case hit.Normal.Y < -upright && grade.Dot(move) > 0 && !ducked:
			// The ground may level off before the ceiling is really in the way.
			grade, ducked = geom.Vec2{}, true
		case b.stepUp(hit, vel.Scale(seconds), &base):
			grade = geom.Vec2{}
		default:
			walls.add(hit.Normal)
		}
		vel = walls.slideOnGround(wish, grade)
	}
	b.vel = vel.AtHeight(0)
	b.grounded = b.settle(start, base)
}

// gradeOf returns how much a plane rises per metre of X and Z.
func gradeOf(normal geom.Vec3) geom.Vec2 { return normal.Ground().Scale(-1 / normal.Y) }

// stepUp lifts the body enough to go on by move, if what it hit is a step.
// Lifting no more than that rolls the capsule over the edge, with no jump ahead.
func (b *body) stepUp(hit level.Hit, move geom.Vec2, base *float64) bool {
	top, ok := b.step(hit, *base)
	if !ok {
		return false
	}
	lift := top - b.pos.Y
	if hit.Normal.Y > upright {
		lift = min(lift, gradeOf(hit.Normal).Dot(move)+skin)
	}
	if lift < skin {
		return false
	}
	if _, covered, _ := b.advance(geom.Vec3{Y: lift}); covered*lift < skin/2 {
		return false
	}
	*base = max(*base, top)
	return true
}

// settle lowers the body onto the ground after a walk from start, and reports
// whether there was any. If not, the body stays where it is.
func (b *body) settle(start geom.Vec3, base float64) bool {
	walked := b.pos
	move := walked.Sub(start).Ground()
	depth := max(b.params.SnapDistance, minSnap) + max(walked.Y-start.Y, 0)
	found := b.descend(depth, func(hit level.Hit) bool { return b.straddles(hit, move, base) })

	// Sliding down something steep may take the body back or aside, but not further on.
	if !found || b.pos.Sub(start).Ground().Len() > move.Len()+minSnap {
		b.pos = walked
		return false
	}
	if walked == start && b.pos.Sub(start).Len() < 4*skin {
		b.pos = start // or rounding could keep a still character trembling
	}
	return true
}

// descend slides the body down by at most depth, and reports whether something
// then holds it: walkable ground, a steep contact that holds accepts, or a gutter
// between steep faces.
func (b *body) descend(depth float64, holds func(level.Hit) bool) bool {
	var sides planes
	floor := b.pos.Y - depth
	way := geom.Vec3{Y: -1}
	for range maxPlanes {
		delta := way.Scale((floor - b.pos.Y) / way.Y)
		from := b.pos
		hit, _, blocked := b.advance(delta)
		if !blocked {
			return false
		}
		if b.walkable(hit.Normal) {
			// Rest exactly on the surface, even if that is up.
			b.pos = from.Add(delta.Scale(hit.Fraction))
			b.pos.Y += skin / hit.Normal.Y
			return true
		}
		if holds(hit) {
			return true
		}
		sides.add(hit.Normal)
		way = sides.slide(geom.Vec3{Y: -1})
		if way.Ground().Len() >= way.Len()*b.minGroundY {
			return true
		}
	}
	return true
}
