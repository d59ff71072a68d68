package snapshot

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
)

// The steps in 1 m/s, 1 rad/s and 1 m/s² of a rigid body's sample.
const velocitySteps, spinSteps, gravitySteps = 6, 3, 2

// phase says what a rigid body's sample knows of how it moves. Velocities cost about as many bits as a pose,
// so they are sent only while they predict the next poses well, or while the body is too fast to draw without them.
type phase uint8

const (
	jostling phase = iota // or at rest: it has no velocities
	falling               // its velocity changes by its gravity
	gliding               // its velocity stays as it is
)

// tumble is what a rigid body's sample has besides its velocity, which is in its motion.
type tumble struct {
	spin    [3]int16
	gravity int8
	phase   phase
}

// six is two vectors in whole steps: a velocity and a spin, or a move and a turn.
type six [6]int64

func (a six) plus(b six, sign int64) six {
	for i := range a {
		a[i] += sign * b[i]
	}
	return a
}

func (s *Sample) velocities() six {
	m, spin := &s.motion, &s.tumble.spin
	return six{int64(m.speed), int64(m.climb), int64(m.course), int64(spin[0]), int64(spin[1]), int64(spin[2])}
}

func (s *Sample) setVelocities(v six) {
	s.motion = motion{speed: int16(v[0]), climb: int16(v[1]), course: int16(v[2])}
	s.tumble.spin = [3]int16{int16(v[3]), int16(v[4]), int16(v[5])}
}

// Flight is roughly how a rigid body moves, in metres, radians and seconds.
type Flight struct {
	Vel, Spin geom.Vec3
	// Fall is its acceleration downwards.
	Fall float64
}

// Flight returns how a rigid body moves. A sample has none while the body is slow and is being knocked about.
func (s *Sample) Flight() (f Flight, known bool) {
	v := s.velocities()
	f.Vel = geom.Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}.Scale(1.0 / velocitySteps)
	f.Spin = geom.Vec3{X: float64(v[3]), Y: float64(v[4]), Z: float64(v[5])}.Scale(1.0 / spinSteps)
	if s.tumble.phase == falling {
		f.Fall = float64(float64(s.tumble.gravity) / gravitySteps)
	}
	return f, s.tumble.phase != jostling || s.Pose.Asleep()
}

// Moved returns how far the body goes in some seconds, which may be negative.
func (f Flight) Moved(seconds float64) geom.Vec3 { return f.After(seconds / 2).Vel.Scale(seconds) }

// After returns the flight some seconds later.
func (f Flight) After(seconds float64) Flight {
	f.Vel.Y -= float64(f.Fall * seconds)
	return f
}

// pace weighs a velocity and a spin together, as the metres a second that would take as many steps of a pose.
func pace(vel, spin geom.Vec3) float64 { return geom.Hypot(vel.Len(), float64(spin.Len()/2)) }

// A body's velocities are sent above one pace, and above a lower one if they have lately changed by under some share.
const fastPace, slowPace, steadyShare = 12, 1.5, 1.0 / 16

// phaseOf chooses a body's phase from how its velocities have changed in the seconds since the last snapshot.
func phaseOf(was *Flight, is *State, seconds float64) phase {
	gained, spun := is.Vel.Sub(was.Vel), is.Spin.Sub(was.Spin)
	pull := float64(is.Gravity * seconds)
	asGliding, asFalling := pace(gained, spun), pace(gained.Add(geom.Vec3{Y: pull}), spun)
	switch now := pace(is.Vel, is.Spin); {
	case now < slowPace, now < fastPace && min(asGliding, asFalling) > now*steadyShare:
		return jostling
	case math.Abs(gained.Y) < math.Abs(pull)/2:
		return gliding
	}
	return falling
}

// follow sets the phase and the velocities of a rigid body's sample, which starts with those of the last.
func (sc *Scene) follow(s *Source, last, now *Sample, state *State) {
	if s.flight == nil {
		s.flight = new(Flight)
	}
	if now.Tick <= last.Tick && now.Pose == last.Pose {
		return // it is waiting for a player's input
	}
	now.tumble.gravity = int8(steps(state.Gravity, gravitySteps, math.MaxInt8))
	now.tumble.phase = phaseOf(s.flight, state, sc.secondsBetween(last, now))
	*s.flight = Flight{Vel: state.Vel, Spin: state.Spin}
	var v six
	if now.tumble.phase != jostling {
		// What is nearly as expected is left so, as a record then has no velocities.
		v = sc.expectedVelocities(last, now)
		vel, spin := state.Vel.Scale(velocitySteps), state.Spin.Scale(spinSteps)
		for i, exact := range [...]float64{vel.X, vel.Y, vel.Z, spin.X, spin.Y, spin.Z} {
			if math.Abs(exact-float64(v[i])) > 0.8 {
				v[i] = steps(exact, 1, math.MaxInt16)
			}
		}
	}
	now.setVelocities(v)
}

// steps rounds a number to a whole count of steps, within a limit.
func steps(x, perUnit, most float64) int64 {
	return geom.Int(geom.Clamp(math.Round(float64(x*perUnit)), -most, most))
}

func (f *Format) secondsBetween(base, now *Sample) float64 {
	return float64(min(max(now.Tick-base.Tick, 0), longestPrediction)) / float64(f.TickHz)
}

// expectedVelocities predicts those of a sample, whose tick and phase are set, from a baseline.
func (f *Format) expectedVelocities(base, now *Sample) (v six) {
	if base.tumble.phase == jostling || now.tumble.phase == jostling {
		return v
	}
	v = base.velocities()
	if base.tumble.phase == falling && now.tumble.phase == falling {
		// Both ends count from tick 0, so that the steps between snapshots add up to the step from an older baseline.
		fallen := func(s *Sample) int64 {
			return s.Tick * int64(now.tumble.gravity) * velocitySteps / (gravitySteps * int64(f.TickHz))
		}
		v[1] -= fallen(now) - fallen(base)
	}
	return v
}

// timings says when, between a baseline and a sample, a body's velocities changed from those of one to those of the other.
var timings = [...]float64{0.5, 0.17, 0.83}

// expectedPose predicts the place and the rotation of a sample, whose tick and velocities are set, from a baseline.
func (f *Format) expectedPose(base, now *Sample, timing int) (place [3]int64, rot geom.Quat) {
	if base.Pose.Kind != world.Rigid {
		return place, geom.Quat{W: 1}
	}
	was, _ := base.Flight()
	is, _ := now.Flight()
	before, after := timings[timing], 1-timings[timing]
	if base.tumble.phase == jostling || now.tumble.phase == jostling {
		// The end that has no velocities is not at rest, so the other's count for longer.
		before, after = 0.25+float64(0.9*before), 0.25+float64(0.9*after)
	}
	seconds := f.secondsBetween(base, now)
	before, after = float64(before*seconds), float64(after*seconds)
	moved := was.Moved(before).Sub(is.Moved(-after))
	place = [3]int64{int64(base.Pose.X), int64(base.Pose.Y), int64(base.Pose.Z)}
	for i, metres := range [...]float64{moved.X, moved.Y, moved.Z} {
		place[i] += steps(metres, world.PoseSteps, math.MaxInt32)
	}
	return place, world.Turned(base.Pose.Rotation(), was.Spin.Scale(before).Add(is.Spin.Scale(after)))
}
