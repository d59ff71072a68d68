package interpolate

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Arc is a rigid body's way from one sample to another. The body flies as it did at the first until one
// impact, and then as it does at the second. So a bounce between two snapshots is drawn, and not cut short.
type Arc struct {
	pos, moved geom.Vec3
	rot        geom.Quat
	// impact is the share of the way at which the body is hit.
	impact float64
	// sag is the acceleration, and kick the change of velocity at the impact. Their unit of time is the whole way.
	sag, kick geom.Vec3
	// before and after are the spins on each side of the impact, in that unit too.
	before, after geom.Vec3
	// rest is the turn that the spins do not account for.
	rest geom.Vec3
}

// NewArc returns the arc between two of a history's samples, which have no cut between them.
func NewArc(h *snapshot.History, from, to *snapshot.Sample, hz float64) Arc {
	a := Arc{pos: from.Pose.Pos(), moved: to.Pose.Pos().Sub(from.Pose.Pos()), rot: from.Pose.Rotation()}
	if to.Tick <= from.Tick || from.Pose == to.Pose {
		return a
	}
	seconds, chord := float64(to.Tick-from.Tick)/hz, meanFlight(from, to, hz)
	was, is := flightAt(from, h.Before(from), chord, hz), flightAt(to, h.After(to), chord, hz)
	// Gravity counts if it does at both ends: it is as likely as not to be held off by the ground otherwise.
	fall := float64(float64((was.Fall+is.Fall)/2) * seconds)
	gained := is.Vel.Sub(was.Vel).Add(geom.Vec3{Y: fall})
	a.sag, a.kick = geom.Vec3{Y: -float64(fall * seconds)}, gained.Scale(seconds)

	// The earlier the impact, the nearer the mean velocity is to the second.
	a.impact = 0.5
	if square := gained.Dot(gained); square > 0 {
		a.impact = geom.Clamp(0.5-chord.Vel.Sub(was.Vel.Lerp(is.Vel, 0.5)).Dot(gained)/square, 0, 1)
	}
	a.before, a.after = was.Spin.Scale(seconds), is.Spin.Scale(seconds)
	_, reached := a.At(1)
	a.rest = world.TurnBetween(reached, to.Pose.Rotation())
	return a
}

// At returns the body's place and rotation some share of the way along, from 0 to 1.
func (a *Arc) At(share float64) (geom.Vec3, geom.Quat) {
	early, late := min(share, a.impact), max(share, a.impact)
	pos := a.pos.Add(a.moved.Scale(share)).Sub(a.sag.Scale(float64(share * (1 - share) / 2))).Sub(a.kick.Scale(float64(early * (1 - late))))
	rot := world.Turned(world.Turned(a.rot, a.before.Scale(early)), a.after.Scale(late-a.impact))
	return pos, world.Turned(rot, a.rest.Scale(share))
}

// velocity returns the body's some share of the way along, with the whole way as the unit of time.
func (a *Arc) velocity(share float64) geom.Vec3 {
	kicked := a.impact - 1
	if share >= a.impact {
		kicked = a.impact
	}
	return a.moved.Add(a.sag.Scale(share - 0.5)).Add(a.kick.Scale(kicked))
}

// flightAt returns how a body moves at a sample. If that does not say, it goes by a neighbour, and failing that by a guess.
func flightAt(s, neighbour *snapshot.Sample, guess snapshot.Flight, hz float64) snapshot.Flight {
	if flight, known := s.Flight(); known {
		return flight
	}
	if !joined(s, neighbour) || neighbour.Tick == s.Tick {
		return guess
	}
	flight := meanFlight(s, neighbour, hz)
	other, _ := neighbour.Flight()
	flight.Fall = other.Fall
	return flight.After(float64(s.Tick-neighbour.Tick) / float64(2*hz))
}

// meanFlight returns a body's mean velocities between two samples of different ticks.
func meanFlight(a, b *snapshot.Sample, hz float64) snapshot.Flight {
	rate := hz / float64(b.Tick-a.Tick)
	return snapshot.Flight{Vel: b.Pose.Pos().Sub(a.Pose.Pos()).Scale(rate), Spin: world.TurnBetween(a.Pose.Rotation(), b.Pose.Rotation()).Scale(rate)}
}

// joined reports whether a rigid body's sample has another, which may be nil, with no cut between them.
func joined(s, other *snapshot.Sample) bool {
	return other != nil && other.Pose.Kind == world.Rigid && other.Pose.Cut == s.Pose.Cut
}
