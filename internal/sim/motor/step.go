package motor

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/move"
)

// Step advances a character by one tick. The result depends only on s, in, the
// parameters, the world and [Placer.SetTick]. Parts of the input that are not finite are ignored.
func (c *Controller) Step(s *move.State, in move.Input) Crush {
	return c.step(s, in, nil, Adjustment{})
}

// StepWith is Step with what game code has changed.
func (c *Controller) StepWith(s *move.State, in move.Input, a Adjustment) Crush {
	return c.step(s, in, nil, a)
}

// Glide is Step for a character that climbs, swims or flies: it goes at the given
// velocity, with no gravity. It still collides, rides, crouches and plays its layered moves.
func (c *Controller) Glide(s *move.State, in move.Input, vel geom.Vec3) Crush {
	if !vel.Finite() {
		vel = geom.Vec3{}
	}
	vel = limited(vel, maxSpeed)
	return c.step(s, in, &vel, Adjustment{})
}

func (c *Controller) step(s *move.State, in move.Input, glide *geom.Vec3, a Adjustment) (crush Crush) {
	held := in.Buttons&move.Jump != 0
	jump := jumpButton{pressed: held && !s.JumpHeld, held: held}
	s.JumpHeld = held

	crush = c.Unbury(s)
	if crush.Trapped {
		return crush
	}
	b := c.body(s)
	b.adjusted = a
	b.focus(float64(max(c.params.RunSpeed, b.coast.Len())*c.dt), float64(max(-b.vel.Y, 0)*c.dt))
	crusher := b.ride(s)
	jammed := crusher != collide.Level || !b.unstick()
	if jammed && crusher == collide.Level {
		// A solid that has appeared too close is no crush, whose escape could lead through a door.
		if in := c.view.Squeezing(b.capsule(), crushDepth); in != collide.Level {
			return c.takeOut(s, in)
		}
		crusher = b.pressedBy()
	}
	if crusher != collide.Level {
		crush = Crush{Platform: int(crusher), Trapped: !b.escape(crusher)}
		if !crush.Trapped {
			s.Warps++
			jammed = false
		}
	}
	start := b.pos

	s.Crouched = b.crouch(in.Buttons&move.Crouch != 0)
	moves := c.motions.advance(s, c.dt)
	if s.Nudge != (geom.Vec2{}) {
		moves.added = moves.added.Add(takeNudge(s, c.dt))
	}
	b.footing = b.findFooting(s.Grounded)
	if belt := b.footing.Conveyor; belt != (geom.Vec2{}) {
		moves.added = moves.added.Add(belt.Scale(c.dt).AtHeight(0))
	}
	look(s, in)
	b.move(&s.Jumping, WishedVelocity(&c.params, s, in), glide, jump, &moves)
	if jammed {
		b.sinkNoDeeper(start)
	}
	b.changeFooting()
	b.changeConveyor()
	b.store(s)
	s.Bump = b.bump.since(s.Pos)
	return crush
}

// WishedVelocity returns the velocity that an input asks for.
func WishedVelocity(p *move.Params, s *move.State, in move.Input) geom.Vec2 {
	if !in.Move.Finite() || in.Move.Len() <= p.DeadZone {
		return geom.Vec2{}
	}
	return in.Move.Limit(1).Scale(FullSpeed(p, s, in.Buttons))
}

func look(s *move.State, in move.Input) {
	if geom.Finite(in.Yaw) {
		s.Yaw = in.Yaw
		if s.Turn != 0 {
			s.Yaw = geom.WrapAngle(in.Yaw + s.Turn)
		}
	}
	if geom.Finite(in.Pitch) {
		s.Pitch = in.Pitch
	}
}

// move is the character's own part of a step.
func (b *body) move(jumping *move.Jumping, wish geom.Vec2, glide *geom.Vec3, jump jumpButton, moves *layered) {
	if b.grounded {
		b.drift = geom.Vec2{}
	}
	// A move's speed ends with it, or it would go further than asked.
	if moves.riseCancelled {
		b.vel.Y = 0
	}
	endMove := func() {
		b.vel = wish.Add(b.drift).AtHeight(b.vel.Y)
		if moves.rises {
			b.vel.Y = 0
		}
	}
	switch {
	case moves.rises:
		b.vel = moves.steering
	case moves.steers && glide != nil:
		b.vel = moves.steering.Ground().AtHeight(glide.Y)
	case moves.steers:
		b.vel = moves.steering.Ground().AtHeight(b.vel.Y)
	case glide != nil:
		b.vel = *glide
	case b.adjusted.Steered:
	case moves.ending:
		endMove()
	default:
		b.steer(wish.Add(b.drift))
	}
	stood := b.grounded && moves.added.Y <= 0
	if moves.added != (geom.Vec3{}) {
		b.displace(moves.added)
	}
	if glide != nil || moves.rises {
		b.glide(b.dt)
		*jumping = move.Jumping{}
	} else {
		jumped := b.jump(jumping, jump, !moves.noJump, wish)
		b.travel(b.dt)
		b.timeCoyote(jumping, stood && !jumped)
	}
	if moves.steers && moves.ending {
		endMove()
	}
}
