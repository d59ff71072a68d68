package motor

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
)

// Progress is all that changes as a character follows a path. It is plain data
// that can live in a predicted trait. Set it to zero with each new path.
type Progress struct {
	// Next is the index of the point that the character is heading for.
	Next uint32
	// Nearest is how near it has been to that point, in centimetres; 0 at first.
	Nearest uint32
	// Stalled counts the ticks since it came any nearer.
	Stalled uint16
}

// Outcome says how following a path is going.
type Outcome uint8

// The outcomes.
const (
	// Following means that there is further to go.
	Following Outcome = iota
	// Arrived means that the character is at the end, or that there is no path.
	Arrived
	// Stuck means that it has come no nearer for two seconds, or has ended on
	// another floor. Find a new path, or give up. The seconds start again after a
	// layered move, a flight, or a time with a speed of 0.
	Stuck
)

// Follower steers a character along a path, in steps of 1/Hz seconds.
type Follower struct {
	Params *move.Params
	Hz     int
	// Arrival is how near a point counts as reached, in metres on the map. A radius over
	// a quarter of the character's applies to the end alone, so that no corner is cut.
	Arrival float64
}

func (f *Follower) dt() float64 { return 1 / float64(f.Hz) }

// Steer returns the input for a character's next step along points, and updates
// its progress. The input holds buttons, which choose the speed, and faces the way
// it goes. Unless the outcome is [Following], the input stands still.
func (f *Follower) Steer(p *Progress, points []geom.Vec3, s move.State, buttons move.Buttons) (move.Input, Outcome) {
	in := move.Input{Yaw: s.Yaw, Pitch: s.Pitch, Buttons: buttons}
	f.Advance(p, points, &s)
	if int64(p.Next) >= int64(len(points)) {
		if len(points) > 0 && math.Abs(points[len(points)-1].Y-s.Pos.Y) > f.Params.Height && s.Grounded {
			return in, Stuck
		}
		return in, Arrived
	}
	ahead := points[p.Next:]
	way := ahead[0].Sub(s.Pos).Ground()
	distance := way.Len()
	top := FullSpeed(f.Params, &s, buttons)
	// Ground lost to a stun, a layered move, a flight or the skid after it is no sign of being stuck.
	flying := !s.Grounded && s.Vel != geom.Vec3{}
	if top == 0 || flying || s.Moves != (move.State{}).Moves || s.Vel.Ground().Dot(way) < -top*distance {
		p.Nearest, p.Stalled = 0, 0
	}
	if !geom.Finite(distance) || p.Stalls(distance, 2*f.Hz) {
		return in, Stuck
	}
	if distance == 0 { // at the end, but too fast to stay there
		return in, Following
	}
	if top > 0 {
		speed := f.Speed(s.Pos, ahead, top)
		if gain := float64(f.Params.Acceleration * f.dt()); gain > 0 {
			// Asking for more than one step can give would leave less acceleration for turning.
			speed = min(speed, max(s.Vel.Ground().Dot(way)/distance, 0)+gain)
		}
		// The least push that the step does not take for none, even after the wire's rounding.
		least := f.Params.DeadZone + 0.002
		in.Move = way.Scale(geom.Clamp(speed/top, least, 1) / distance)
	}
	in.Yaw = way.Yaw()
	return in, Following
}

// Advance moves progress past the points that a character has reached.
func (f *Follower) Advance(p *Progress, points []geom.Vec3, s *move.State) {
	for int64(p.Next) < int64(len(points)) && f.reached(points, int(p.Next), s) {
		*p = Progress{Next: p.Next + 1}
	}
}

// Stalls notes a tick at some distance from the next point, and reports whether so many have passed with it no nearer.
func (p *Progress) Stalls(distance float64, ticks int) bool {
	patience := uint16(min(ticks, math.MaxUint16))
	if centimetres := uint32(min(math.Ceil(distance*100), math.MaxUint32)); p.Nearest == 0 || centimetres < p.Nearest {
		p.Nearest, p.Stalled = centimetres, 0
	} else if p.Stalled < patience {
		p.Stalled++
	}
	return p.Stalled >= patience
}

// stray is how far the character may leave the path at a corner.
func (f *Follower) stray() float64 { return float64(f.Params.Radius / 4) }

func (f *Follower) reached(points []geom.Vec3, i int, s *move.State) bool {
	offset, speed := s.Pos.Sub(points[i]).Ground(), s.Vel.Ground().Len()
	distance := offset.Len()
	switch {
	case i == len(points)-1:
		return distance <= f.Arrival && offset.Add(f.coasting(s.Vel.Ground())).Len() <= f.Arrival
	case i == 0:
		// The start is where the character was, moved onto the mesh.
		return distance <= f.Params.Radius+float64(speed*f.dt())
	}
	// Turning back for a point that has been passed would orbit it.
	passed := offset.Dot(points[i].Sub(points[i-1]).Ground()) >= 0
	return distance <= min(f.Arrival, f.stray()) || passed && distance <= f.Params.Radius+float64(speed*f.dt())
}

// coasting returns how far a character goes on once its input stops.
func (f *Follower) coasting(vel geom.Vec2) geom.Vec2 {
	speed, loss := vel.Len(), float64(f.Params.Acceleration*f.dt())
	if loss == 0 || speed <= loss {
		return geom.Vec2{}
	}
	steps := math.Floor(speed / loss)
	return vel.Scale(f.dt() * steps * (1 - loss*(steps+1)/(2*speed)))
}

// Speed returns the most, up to top, from which the character can still take each
// corner ahead without swinging wide, and stop at the end.
func (f *Follower) Speed(from geom.Vec3, ahead []geom.Vec3, top float64) float64 {
	speed, distance := top, 0.0
	for i, corner := range ahead {
		distance += corner.Ground().Sub(from.Ground()).Len()
		stopping := f.stoppable(distance)
		if stopping >= speed {
			break
		}
		if i == len(ahead)-1 {
			return stopping
		}
		in, out := corner.Sub(from).Ground().AtHeight(0).Unit(), ahead[i+1].Sub(corner).Ground().AtHeight(0).Unit()
		if bend := out.Sub(in).Len(); bend > 0 {
			// The step that passes the corner overshoots it, and then inertia swings it wide.
			speed = min(speed, (distance+f.stray()/bend)/f.dt())
			if f.Params.Acceleration > 0 {
				speed = min(speed, f.stoppable(distance+f.stray()/float64(bend*bend)))
			}
		}
		from = corner
	}
	return speed
}

// stoppable returns the speed for this step from which braking, in whole steps,
// ends exactly so far away.
func (f *Follower) stoppable(distance float64) float64 {
	loss := float64(f.Params.Acceleration * f.dt()) // of speed in a step
	atOnce := distance / f.dt()
	if loss == 0 || atOnce <= loss || math.IsInf(atOnce, 0) {
		return atOnce
	}
	steps := math.Floor((math.Sqrt(1+float64(8*atOnce/loss)) - 1) / 2)
	return atOnce/(steps+1) + float64(loss*steps/2)
}
