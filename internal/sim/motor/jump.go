package motor

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
)

// jumpButton is what the jump button does in one step.
type jumpButton struct{ pressed, held bool }

// jump starts a jump if one is asked for and allowed, and cuts one short when the button is let go. It reports whether it started one.
func (b *body) jump(j *move.Jumping, button jumpButton, allowed bool, wish geom.Vec2) bool {
	p := &b.params
	if j.Rising && (b.vel.Y <= 0 || !button.held) {
		b.vel.Y, j.Rising = min(b.vel.Y, float64(b.vel.Y*(1-p.JumpCut))), false
	}
	if (button.pressed || j.Buffered > 0) && (b.grounded || j.Coyote > 0) && allowed && p.JumpSpeed > 0 {
		b.vel.Y, b.grounded, *j = b.jumpSpeed(wish), false, move.Jumping{Rising: p.JumpCut > 0}
		return true
	}
	j.Coyote, j.Buffered = max(j.Coyote, 1)-1, max(j.Buffered, 1)-1
	if button.pressed {
		j.Buffered = b.steps(p.JumpBuffer)
	}
	return false
}

// jumpSpeed returns how fast a jump leaves the ground. Up a slope, that has to outrun the ground's own rise.
func (b *body) jumpSpeed(wish geom.Vec2) float64 {
	const (
		// lead is the least share of the jump speed by which it does. A gentle slope therefore changes nothing.
		lead = 0.65
		// soon is how many seconds of speeding up in the air are allowed for.
		soon = 0.1
	)
	p, run := &b.params, b.vel.Ground()
	if !b.grounded {
		return max(b.vel.Y, 0) + p.JumpSpeed // it may have left a rising platform
	}
	belt := b.footing.Conveyor
	if !b.jumpsClearSlopes() || run.Add(belt) == (geom.Vec2{}) {
		return p.JumpSpeed
	}
	run = run.Add(wish.Sub(run).Limit(float64(p.Acceleration*p.AirControl) * soon))
	return geom.Clamp(b.climbRate(run.Add(belt))+float64(lead*p.JumpSpeed), p.JumpSpeed, maxSpeed)
}

// climbRate returns how fast the ground would lift a body that ran on at some velocity.
func (b *body) climbRate(run geom.Vec2) float64 {
	under, ok := b.sweep(b.capsule(), geom.Vec3{Y: -minSnap})
	switch {
	case !ok || under.Solid == obstacle || run == (geom.Vec2{}):
		return 0
	case b.walkable(under.Normal) && !onEdge(under.Hit) && under.Normal.Y < 1-upright:
		return gradeOf(under.Normal).Dot(run)
	}
	// Stairs have no one grade, so it is measured. It must hold behind the body too, or a kerb would be a slope.
	const strides = 3
	stride := run.Scale(b.params.Radius / 2 / run.Len())
	rise := func(stride geom.Vec2) float64 {
		probe := *b
		for i := 0; i < strides && probe.grounded; i++ {
			probe.vel = stride.AtHeight(0)
			probe.walk(1)
		}
		return probe.pos.Y - b.pos.Y
	}
	ahead := rise(stride)
	if ahead < skin {
		return 0
	}
	return float64(min(ahead, -rise(stride.Scale(-1))) / (strides * stride.Len()) * run.Len())
}

// timeCoyote starts the coyote time when a body that stood has left the ground, and ends it on landing.
func (b *body) timeCoyote(j *move.Jumping, stood bool) {
	if b.grounded {
		j.Coyote = 0
	} else if stood {
		j.Coyote = b.steps(b.params.CoyoteTime)
	}
}

// steps returns the nearest number of steps to a time.
func (w *space) steps(seconds float64) uint16 { return uint16(seconds/w.dt + 0.5) }
