package vision

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// travel is how far a character can get in some time: over the ground, up and down.
type travel struct{ out, up, down float64 }

func (t travel) plus(u travel) travel { return travel{t.out + u.out, t.up + u.up, t.down + u.down} }

func (t travel) or(u travel) travel {
	return travel{max(t.out, u.out), max(t.up, u.up), max(t.down, u.down)}
}

// topSpeed returns how fast input can move a character. A slow may end at any moment.
func topSpeed(p *move.Params, b *world.Body) float64 {
	pace := move.State{Pace: move.Pace{Walk: b.Walk, Run: b.Run, Haste: max(b.Haste, b.Boost, 0)}}
	return max(motor.FullSpeed(p, &pace, 0), motor.FullSpeed(p, &pace, move.Run), motor.FullSpeed(p, &pace, move.Crouch))
}

// rise returns how high a throw gets within some seconds.
func rise(speed, gravity, seconds float64) float64 {
	if speed <= 0 {
		return 0
	}
	seconds = min(seconds, speed/gravity)
	return float64(seconds * (speed - float64(gravity*seconds/2)))
}

// travelOf returns how far a body can get by steering, and by all that it has already begun. It leaves out jumps and floors.
func travelOf(rules *world.Rules, p *move.Params, b *world.Body, hz int, seconds float64) travel {
	played, steered := playOut(rules, b, hz, seconds)
	top, speed := topSpeed(p, b), b.Vel.Ground().Len()
	if steered > 0 {
		speed = top // its velocity is the move's, and ends with it
	}
	t, left := played, seconds-steered
	t.out += float64(max(top+b.Drift.Len(), speed)*left) + b.Nudge.Len()
	if lacking := top - speed; lacking > 0 && b.Drift == (geom.Vec2{}) && b.Mode == 0 && p.Acceleration > 0 {
		gaining := min(lacking/p.Acceleration, left)
		t.out -= float64(gaining * (lacking - float64(p.Acceleration*gaining/2)))
	}
	if b.Mode != 0 && !rules.OnGround(b.Mode) {
		flown := float64(max(b.Vel.Len(), top) * seconds)
		t = t.or(travel{flown, flown, flown})
	}
	t.up += rise(b.Vel.Y, p.Gravity, seconds)
	t.down += float64(seconds * (max(-b.Vel.Y, 0) + float64(p.Gravity*seconds/2)))
	return t
}

// playOut returns how far a body's impulses and motions take it, and for how many of the seconds they replace its steering.
func playOut(rules *world.Rules, b *world.Body, hz int, seconds float64) (sum travel, steered float64) {
	for slot, l := range b.Moves {
		if !l.Playing() || int(l.Motion) > len(rules.Motions) {
			continue
		}
		from := min(float64(l.Steps)/float64(hz)/l.Seconds, 1)
		to := min(from+seconds/l.Seconds, 1)
		t := travel{out: float64((to - from) * l.Scale)}
		if l.Motion != 0 {
			t = along(rules.Motions[l.Motion-1].Curve, from, to, l.Scale)
		}
		sum = sum.plus(t)
		if move.Slot(slot) != move.Adding {
			steered = max(steered, float64((to-from)*l.Seconds))
		}
	}
	return sum, steered
}

// along returns how far a curve strays between two shares of its length.
func along(curve geom.Curve, from, to, scale float64) (t travel) {
	const samples = 8
	start := curve.At(float64(from * curve.Duration())).Pos
	for i := 1.0; i <= samples; i++ {
		d := curve.At(float64(geom.Lerp(from, to, i/samples) * curve.Duration())).Pos.Sub(start).Scale(scale)
		t = t.or(travel{d.Ground().Len(), d.Y, -d.Y})
	}
	return t
}

// within returns the travel that covers a displacement.
func within(d geom.Vec3) travel { return travel{d.Ground().Len(), math.Abs(d.Y), math.Abs(d.Y)} }
