package motor

import "github.com/gaitnet/gait/geom"

// fly moves an airborne body for some seconds. If it lands, it walks for the rest.
func (b *body) fly(seconds float64) {
	p := &b.params
	// Moving at the mean of the old and new velocity makes a jump the same
	// parabola at every tick rate.
	wish := b.vel
	b.vel.Y = max(b.vel.Y-float64(p.Gravity*(1-b.adjusted.Lightness)*seconds), -p.MaxFallSpeed)
	wish.Y = float64((wish.Y + b.vel.Y) / 2)

	var obstacles planes
	vel := wish
	for range maxPlanes {
		hit, covered, blocked := b.advance(vel.Scale(seconds))
		if !blocked {
			break
		}
		seconds = float64(seconds * (1 - covered))
		if b.walkable(hit.Normal) {
			if b.vel.Y <= 0 {
				b.vel = vel
				b.walk(seconds)
				return
			}
			// Still rising: skim the ground, so that a ramp neither ends a jump nor adds to it.
			wish.Y = max(wish.Y, gradeOf(hit.Normal).Dot(vel.Ground()))
		} else {
			obstacles.add(hit.Normal)
			b.bump.note(b.pos)
		}
		vel = b.deflect(wish, &obstacles)
	}
	if obstacles.count == 0 {
		return
	}
	b.vel, b.drift = b.deflect(b.vel, &obstacles), obstacles.slide(b.drift.AtHeight(0)).Ground()
	if probe := *b; obstacles.count > 1 && b.vel.Y <= 0 && probe.descend(minSnap, nil) == gutter {
		b.vel.Y, b.grounded, b.floor = 0, true, probe.floor
	}
}

// glide moves the body at its velocity, with no gravity and without keeping to the ground.
func (b *body) glide(seconds float64) {
	rising := b.vel.Y > 0
	obstacles := b.shift(b.vel.Scale(seconds))
	b.vel, b.drift, b.grounded = obstacles.slide(b.vel), geom.Vec2{}, false
	if landed := *b; !rising && landed.descend(4*skin, landed.onStairs) != nothing {
		b.grounded, b.floor, b.vel.Y = true, landed.floor, 0
	}
}

// deflect returns what obstacles leave of a velocity in the air. They never add
// to a rise, and steering into them never slows a fall.
func (b *body) deflect(v geom.Vec3, obstacles *planes) geom.Vec3 {
	for _, n := range obstacles.normals[:obstacles.count] {
		if n.Y <= upright {
			continue
		}
		flat := n.Ground().Len()
		outward := n.Ground().Scale(1 / flat)
		grazing := -v.Y * n.Y / flat
		least := min(grazing, max(b.coast.Dot(outward), 0))
		if lack := least - v.Ground().Dot(outward); lack > 0 {
			v = v.Add(outward.Scale(lack).AtHeight(0))
		}
	}
	slid := obstacles.slide(v)
	if slid.Y > max(v.Y, 0)+negligible {
		return obstacles.slide(geom.Vec3{Y: v.Y})
	}
	return slid
}
