package contact

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/level"
)

// Underfoot reports whether a body or another character may lie at most depth below a ball at a character's
// feet. It allows for a client that has those that move some seconds early or late.
func (r *Room) Underfoot(character int64, ball level.Capsule, depth, seconds float64) bool {
	const furthest = 4 // metres that one may be from where the client has it
	self := r.Scene.Find(character)
	if self == nil {
		return false
	}
	down, solid := geom.Vec3{Y: -depth}, obstacles{scene: r.Scene, self: self}
	below := collide.SweptBox(ball, down)
	below.Max.Y = ball.Feet.Y + ball.Radius
	for _, m := range r.Scene.Near(nil, Grown(below, furthest)) {
		if !solid.stops(m) {
			continue
		}
		var speed float64
		switch {
		case m.Body == nil && m.Bounds.Min.Y+ball.Radius > ball.Feet.Y, m.Body != nil && m.Body.Holder() == character:
			continue // or it could lift itself
		case m.Body == nil:
			speed = max(m.Character.Vel.Len(), r.Scene.Params(m).WalkSpeed/4)
		default:
			speed = m.Body.Speed()
		}
		off := min(float64(speed*seconds), furthest)
		if m.Body != nil && off < ball.Radius/8 {
			if _, hit := m.Body.Sweep(ball, down); hit {
				return true
			}
		} else if Gap(&m.Bounds, &below) <= off {
			return true
		}
	}
	return false
}
