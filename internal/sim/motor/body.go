package motor

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/grid"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

const (
	// negligible is a distance or speed that is only rounding noise.
	negligible = 1e-11
	// maxStrides bounds the work of a step at any speed.
	maxStrides = 8
	// overhead is how far down a normal points before its surface is more than a wall that is out of true.
	overhead = 0.05
)

// body is a character in the middle of a step.
type body struct {
	*space
	pos, vel geom.Vec3
	// coast is the horizontal velocity from before this step's steering.
	coast    geom.Vec2
	height   float64
	grounded bool
	// drift is the horizontal velocity that a launch or a platform gave it, which it keeps until it lands.
	drift geom.Vec2
	// touched is the solid last run into, floor the one underfoot, and rode the one that has carried the body in this step.
	touched, floor, rode collide.ID
	// carried is how far rode has moved it.
	carried geom.Vec3
	// footing is what it stood on as the step began.
	footing Footing
	// capped says that it has met something overhead.
	capped   bool
	bump     bump
	adjusted Adjustment
}

func (w *space) body(s *move.State) body {
	b := body{
		space: w, pos: s.Pos, vel: s.Vel, coast: s.Vel.Ground(), drift: s.Drift,
		height: w.params.Height, grounded: s.Grounded && s.Vel.Y <= 0,
	}
	if s.Crouched {
		b.height = w.params.CrouchHeight
	}
	if !b.vel.Finite() || !b.drift.Finite() {
		b.vel, b.coast, b.drift = geom.Vec3{}, geom.Vec2{}, geom.Vec2{}
	}
	return b
}

func (b *body) store(s *move.State) {
	s.Pos, s.Vel, s.Grounded = b.limits.Clamp(grid.RoundVec(b.pos)), grid.RoundVec(b.vel), b.grounded
	s.Locomotion, s.Drift = Locomotion(&b.params, s), geom.Vec2{X: grid.Round(b.drift.X), Y: grid.Round(b.drift.Y)}
	s.Platform, s.Local = 0, geom.Vec3{}
	if b.grounded && b.floor != collide.Level {
		b.board(s, b.pos)
	}
}

// Locomotion returns the animation that suits a state.
func Locomotion(p *move.Params, s *move.State) move.Locomotion {
	const roundingError = 2.0 / grid.PerMetre
	switch speed := s.Vel.Ground().Len(); {
	case !s.Grounded:
		return move.Airborne
	case s.Crouched:
		return move.Crouching
	case speed <= p.IdleSpeed:
		return move.Idle
	case speed <= FullSpeed(p, s, 0)+roundingError:
		return move.Walking
	}
	return move.Running
}

func (b *body) capsule() level.Capsule {
	return level.Capsule{Feet: b.pos, Radius: b.params.Radius, Height: b.height}
}

// focus speeds up the queries of a move that goes about far metres sideways and deep metres down.
func (b *body) focus(far, deep float64) {
	p := &b.params
	side, above := p.Radius+2*probeInset+far, p.Height+p.Radius
	below := deep + minSnap
	if b.grounded {
		below += p.SnapDistance
	}
	b.view.Focus(geom.Box{
		Min: geom.Vec3{X: b.pos.X - side, Y: b.pos.Y - below, Z: b.pos.Z - side},
		Max: geom.Vec3{X: b.pos.X + side, Y: b.pos.Y + above, Z: b.pos.Z + side},
	})
}

// advance moves by delta until something is in the way, and returns the share of delta covered.
func (b *body) advance(delta geom.Vec3) (hit level.Hit, covered float64, blocked bool) {
	covered = 1
	found, blocked := b.sweep(b.capsule(), delta)
	hit, b.touched = found.Hit, found.Solid
	if blocked {
		covered = max(hit.Fraction+skin/delta.Dot(hit.Normal), 0)
		b.capped = b.capped || hit.Normal.Y < -overhead
	}
	b.pos = b.pos.Add(delta.Scale(covered))
	return hit, covered, blocked
}

// shift moves by delta, sliding along whatever is in the way, and returns what that was.
func (b *body) shift(delta geom.Vec3) (obstacles planes) {
	way, left := delta, 1.0
	for range maxPlanes {
		if way == (geom.Vec3{}) {
			break
		}
		hit, covered, blocked := b.advance(way.Scale(left))
		if !blocked {
			break
		}
		obstacles.add(hit.Normal)
		if !b.walkable(hit.Normal) {
			b.bump.note(b.pos)
		}
		way, left = obstacles.slide(delta), float64(left*(1-covered))
	}
	return obstacles
}

// unstick pushes the body out of anything that it has sunk into past its skin,
// and reports whether it is free. If there is no room, the body stays put.
func (b *body) unstick() bool {
	const maxPushes = 8
	start := b.pos
	for range maxPushes {
		contact, ok := b.overlap(b.capsule())
		if !ok {
			return true
		}
		push := contact.Normal.Scale(contact.Depth + skin/2)
		if b.walkable(contact.Normal) {
			push = geom.Vec3{Y: (contact.Depth + skin) / contact.Normal.Y}
		}
		b.pos = b.pos.Add(push)
	}
	b.pos = start
	return false
}

// sinkNoDeeper takes back a move that leaves a jammed body deeper than it was.
// Sweeps never do that, but rounding alone could work it into a narrow crack.
func (b *body) sinkNoDeeper(was geom.Vec3) {
	depthAt := func(feet geom.Vec3) float64 {
		contact, _ := b.overlap(level.Capsule{Feet: feet, Radius: b.params.Radius, Height: b.height})
		return contact.Depth
	}
	if depthAt(grid.RoundVec(b.pos)) > max(depthAt(was), skin/2)+negligible {
		b.pos = was
	}
}

// crouch ducks, or stands up if there is room, and reports whether the body is crouched.
func (b *body) crouch(held bool) bool {
	if held {
		b.height = b.params.CrouchHeight
		return true
	}
	if rise := b.params.Height - b.height; rise > 0 {
		if _, blocked := b.sweep(b.capsule(), geom.Vec3{Y: rise}); blocked {
			return true
		}
		b.height = b.params.Height
	}
	return false
}

// steer turns the horizontal velocity towards wish.
func (b *body) steer(wish geom.Vec2) {
	control, acceleration := 1.0, b.footing.Grip(b.params.Acceleration)
	if !b.grounded {
		control, acceleration = b.params.AirControl, b.params.Acceleration
	}
	if control == 0 {
		return
	}
	if most := acceleration * control * b.dt; most > 0 {
		if change := wish.Sub(b.coast); change.Len() > most {
			wish = b.coast.Add(change.Limit(most))
		}
	}
	b.vel = wish.AtHeight(b.vel.Y)
}

// strides returns how many parts a move over the ground is made in. Each is at most
// half the radius, so that stairs and edges feel the same at every tick rate.
func (b *body) strides(seconds float64) float64 {
	return geom.Clamp(math.Ceil(2*b.vel.Ground().Len()*seconds/b.params.Radius), 1, maxStrides)
}

// travel moves the body for some seconds.
func (b *body) travel(seconds float64) {
	strides := b.strides(seconds)
	for range int(strides) {
		if b.grounded {
			b.walk(seconds / strides)
		} else {
			b.fly(seconds / strides)
		}
	}
}

// displace moves the body by delta on top of its own motion, up stairs too, and leaves its velocity alone.
func (b *body) displace(delta geom.Vec3) {
	vel := b.vel
	b.vel, b.grounded = delta.Ground().AtHeight(0), b.grounded && delta.Y <= 0
	strides := b.strides(1)
	for range int(strides) {
		if b.grounded {
			b.walk(1 / strides)
		} else {
			b.shift(delta.Scale(1 / strides))
		}
	}
	b.vel = vel
}
