package motor

import "github.com/gaitnet/gait/geom"

// walk moves a grounded body for some seconds. Ground and steps change only its
// height, so that its horizontal path is smooth; everything else is a wall.
func (b *body) walk(seconds float64) {
	// finest is the shortest stride, which sets how closely a ceiling can follow the ground.
	const finest = 0.008
	before := *b
	b.capped = false
	b.strideOrStop(seconds)
	if !b.capped || !b.followsCeilings() || b.vel.Ground() == before.vel.Ground() || before.vel.Ground().Len()*seconds < finest {
		return
	}
	// A stride runs straight and then drops, so it can meet a ceiling that the way over the ground would not. Shorter ones keep closer to that.
	*b = before
	half := float64(seconds / 2)
	b.walk(half)
	if b.grounded {
		b.walk(half)
	} else {
		b.shift(b.vel.Scale(half))
	}
}

// strideOrStop is a stride that takes only the steps that it can stay on.
func (b *body) strideOrStop(seconds float64) {
	before := *b
	if stepped := b.stride(seconds, true); !stepped {
		return
	}
	// Climbing a step and slipping off it, tick after tick, would shake the character,
	// and squeezing up past an overhang would jolt it. Such a step is a wall.
	went, meant := b.pos.Sub(before.pos), before.vel.Ground().Scale(seconds)
	if !b.grounded || went.Y < skin/2 || went.Ground().Len() > meant.Len()+maxSlip {
		before.capped = b.capped
		*b = before
		b.stride(seconds, false)
	}
}

// stride is one attempt at a walk. It reports whether it went up a step.
func (b *body) stride(seconds float64, mayStep bool) (stepped bool) {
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
		case b.walkable(hit.Normal) && (!ducked || !onEdge(hit)):
			grade, base = gradeOf(hit.Normal), max(base, hit.Point.Y)
		case hit.Normal.Y < -upright && grade.Dot(move) > 0 && !ducked:
			// The ground may have levelled off under this ceiling. Come down, and from
			// here on treat edges as steps, which lift the body no higher than they are.
			b.advance(geom.Vec3{Y: min(start.Y-b.pos.Y, 0)})
			grade, ducked = geom.Vec2{}, true
		case mayStep && b.touched != obstacle && b.stepUp(hit, vel.Scale(seconds), &base):
			grade, stepped = geom.Vec2{}, true
		default:
			walls.add(hit.Normal)
			b.bump.note(b.pos)
		}
		vel = walls.slideOnGround(wish, grade)
	}
	b.vel = vel.AtHeight(0)
	b.grounded = b.settle(start, base)
	return stepped
}

// gradeOf returns how much a plane rises per metre of X and Z.
func gradeOf(normal geom.Vec3) geom.Vec2 { return normal.Ground().Scale(-1 / normal.Y) }
