package motor

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/grid"
	"github.com/gaitnet/gait/move"
)

// MaxMotions is the most curves that a controller can play.
const MaxMotions = 255

// The most that an impulse or a launch may ask for, in metres and in metres a second.
const maxDistance, maxSpeed = 1000, grid.MaxSpeed

// motion is a curve, and whether it leaves the ground.
type motion struct {
	curve geom.Curve
	rises bool
}

var straight = motion{curve: geom.Curve{{}, {Time: 1, Placement: geom.Placement{Pos: geom.Vec3{Z: 1}}}}}

// motions holds the curves that a layered move can play. The first is that of an impulse.
type motions []motion

// SetMotions gives the controller the curves that [Controller.Play] names, from 1.
// Each is a displacement and a turn over time, with +Z forward.
func (c *Controller) SetMotions(curves []geom.Curve) {
	c.motions = motions{straight}
	for _, curve := range curves[:min(len(curves), MaxMotions)] {
		// An animation's root bobs as it goes. That must not take the character off the ground.
		rises := slices.ContainsFunc(curve, func(k geom.Key) bool { return math.Abs(k.Pos.Y-curve[0].Pos.Y) > c.params.StepHeight })
		c.motions = append(c.motions, motion{curve, rises})
	}
}

// Play starts a motion in the direction that the character faces.
func (c *Controller) Play(s *move.State, motion int, slot move.Slot) {
	if motion > 0 && motion < len(c.motions) && int(slot) < len(s.Moves) {
		s.Moves[slot] = move.Layer{Motion: uint8(motion), Yaw: s.Yaw, Scale: 1, Seconds: roundDuration(c.motions[motion].curve.Duration())}
	}
}

// roundDuration rounds a time down, so that one of a whole number of steps takes no extra step.
func roundDuration(seconds float64) float64 { return max(math.Floor(seconds*65536), 1) / 65536 }

// Cancel stops a motion where it is, if it is playing.
func Cancel(s *move.State, motion int) {
	for i := range s.Moves {
		if l := &s.Moves[i]; int(l.Motion) == motion {
			l.Seconds = 0 // the next step empties the slot, and takes its speed away
		}
	}
}

// Impulse starts a slide over the ground, in place of steering and of any slide
// before it. It reports false, and does nothing, unless the direction is not
// zero and the distance and speed are positive and finite.
func Impulse(s *move.State, dir geom.Vec2, distance, speed float64) bool {
	if !dir.Finite() || dir == (geom.Vec2{}) || !geom.Finite(distance+speed) || grid.Round(distance) <= 0 || grid.Round(speed) <= 0 {
		return false
	}
	distance = grid.Round(min(distance, maxDistance))
	s.Moves[move.Sliding] = move.Layer{Yaw: roundAngle(dir.Yaw()), Scale: distance, Seconds: roundDuration(distance / min(speed, maxSpeed))}
	return true
}

// Launch throws the character with a velocity, which it keeps until it lands, and
// ends any move that steers it. It reports false, and does nothing, unless the
// velocity is finite and not zero.
func Launch(s *move.State, vel geom.Vec3) bool {
	if !vel.Finite() || grid.RoundVec(vel) == (geom.Vec3{}) {
		return false
	}
	s.Vel = grid.RoundVec(limited(vel, maxSpeed))
	s.Jumping.Coyote, s.Jumping.Rising = 0, false
	s.Drift, s.Moves[move.Sliding], s.Moves[move.Overriding] = s.Vel.Ground(), move.Layer{}, move.Layer{}
	return true
}

// layered is what a character's moves do in one step.
type layered struct {
	// steering replaces the input's velocity over the ground if steers is set, and gravity too if rises is.
	steering      geom.Vec3
	steers, rises bool
	added         geom.Vec3
	noJump        bool
	// ending says that a move that steered is over, and riseCancelled that one which left the ground was cancelled.
	ending, riseCancelled bool
}

// advance takes each of a character's layered moves on by one step of dt seconds.
func (all motions) advance(s *move.State, dt float64) (sum layered) {
	if s.Moves == (move.State{}).Moves {
		return sum
	}
	sum.noJump = s.Moves[move.Overriding].Playing()
	for slot := range s.Moves {
		l := &s.Moves[slot]
		if !l.Playing() || int(l.Motion) >= len(all) {
			if cancelled := l.Scale != 0 && move.Slot(slot) != move.Adding; cancelled {
				sum.ending = true
				sum.riseCancelled = int(l.Motion) < len(all) && all[l.Motion].rises
			}
			*l = move.Layer{}
			continue
		}
		m := &all[l.Motion]
		share := func(steps uint32) float64 { return min(float64(float64(steps)*dt)/l.Seconds, 1) }
		from, to := m.curve.At(float64(share(l.Steps)*m.curve.Duration())), m.curve.At(float64(share(l.Steps+1)*m.curve.Duration()))
		// Rounding the two ends, and not the change, makes the whole move exactly as long as asked.
		heading := geom.Placement{Yaw: l.Yaw}
		delta := grid.RoundVec(heading.Rotate(to.Pos.Scale(l.Scale))).Sub(grid.RoundVec(heading.Rotate(from.Pos.Scale(l.Scale))))
		s.Turn = turned(s.Turn, from.Yaw, to.Yaw)
		if !m.rises {
			delta.Y = 0
		}

		if move.Slot(slot) == move.Adding {
			sum.added = delta
		} else if !sum.steers {
			sum.steering, sum.steers, sum.rises = delta.Scale(1/dt), true, m.rises
		}
		l.Steps++
		if share(l.Steps) > 1-1e-9 {
			sum.ending = sum.ending || move.Slot(slot) != move.Adding
			*l = move.Layer{}
		}
	}
	return sum
}

// takeNudge returns this step's part of a nudge.
func takeNudge(s *move.State, dt float64) geom.Vec3 {
	const speed = 1.2
	part := grid.RoundVec(s.Nudge.Limit(float64(speed * dt)).AtHeight(0))
	s.Nudge = grid.RoundVec(s.Nudge.AtHeight(0).Sub(part)).Ground()
	return part
}

// turned adds to an angle the change from one yaw to another. Rounding the two
// ends, and not the change, keeps a long turn from drifting.
func turned(angle, from, to float64) float64 {
	if from == to {
		return angle
	}
	return roundAngle(geom.WrapAngle(angle + roundAngle(to) - roundAngle(from)))
}

func roundAngle(a float64) float64 {
	const steps = 65536 / (2 * math.Pi)
	return math.Floor(float64(a*steps)+0.5) / steps
}
