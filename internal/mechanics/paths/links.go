package paths

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
)

// The stages of a link, in a route. Meanwhile its next point is the link's end.
const (
	// waiting is at the start, and is the only stage in which the character may take a new path.
	waiting = iota + 1
	// leaving is the run-up, the step onto a lift, or the first stretch of a ladder.
	leaving
	// underWay is the flight, the ride, or the second stretch.
	underWay
	alighting
)

// These are the seconds for which a character on a link may get no nearer to where it is going.
const moveSeconds, customSeconds, liftSeconds = 2, 10, 120

// crossing is one step of a character that is on a link.
type crossing struct {
	*world.Step
	leg *nav.Leg
	to  geom.Vec3
}

func crossingOf(s *world.Step, path *Path) (crossing, bool) {
	next := s.Body.Route.Next
	leg := path.legFrom(next - 1)
	if leg == nil || int64(leg.At) != int64(next)-1 {
		return crossing{}, false
	}
	return crossing{s, leg, path.Points[next]}, true
}

// cross steers a step on a link.
func cross(s *world.Step, path *Path) motor.Outcome {
	c, ok := crossingOf(s, path)
	if !ok {
		return motor.Stuck
	}
	s.Input.Move = geom.Vec2{}
	if s.Frozen() {
		s.Body.Route.Nearest, s.Body.Route.Stalled = 0, 0
	}
	var stuck bool
	switch c.leg.Kind {
	case nav.Jump, nav.Drop:
		stuck = c.leap()
	case nav.Ladder:
		stuck = c.ladder(path.Points[c.leg.At])
	case nav.Lift:
		stuck = c.lift()
	default:
		stuck = c.custom()
	}
	if stuck {
		return motor.Stuck
	}
	return motor.Following
}

// enter begins a stage. Stage 0 walks on.
func (c crossing) enter(stage uint8) {
	r := &c.Body.Route
	r.Stage, r.Nearest, r.Stalled = stage, 0, 0
}

func (c crossing) stalls(distance float64, seconds int) bool {
	return c.Body.Route.Stalls(distance, seconds*c.Hz)
}

func (c crossing) face(way geom.Vec2) {
	if way.Len() > c.Params.Radius/4 {
		c.Input.Yaw = way.Yaw() - c.Body.Turn
	}
}

// standsAt reports whether the character is on the ground near a point.
func (c crossing) standsAt(point geom.Vec3, within float64) bool {
	way := point.Sub(c.Body.Pos)
	return c.Body.Grounded && math.Abs(way.Y) <= c.Params.Height/3 && way.Ground().Len() <= within
}

// leap jumps or drops, with the inputs that the link was tested with.
func (c crossing) leap() (stuck bool) {
	b := &c.Body
	switch stage := b.Route.Stage; {
	case stage == waiting && b.Grounded && b.Vel.Ground() == geom.Vec2{}:
		c.enter(leaving)
	case stage == waiting:
		return c.stalls(1, moveSeconds)
	case !b.Grounded:
		c.enter(underWay)
	case c.standsAt(c.to, c.Params.Radius) && (stage == underWay || c.leg.Kind == nav.Drop), stage == underWay && c.standsAt(c.to, float64(4*c.Params.Radius)):
		c.enter(0)
		return false
	case stage == underWay && (c.leg.Kind == nav.Jump || b.Pos.Y < c.to.Y):
		return true // it has fallen short
	}
	in := nav.Leap(&c.Params, &b.State, c.to)
	c.Input.Move, c.Input.Buttons = in.Move, in.Buttons
	if c.leg.Kind == nav.Jump && (b.Route.Stage == leaving || b.Vel.Y > 0) {
		c.Input.Buttons |= move.Jump
	}
	c.face(c.to.Sub(b.Pos).Ground())
	return c.stalls(c.to.Sub(b.Pos).Len(), moveSeconds)
}

// ladder goes straight up and then over the top, or out from the top and then straight down. Climb does the moving.
func (c crossing) ladder(from geom.Vec3) (stuck bool) {
	const there = 0.01
	b := &c.Body
	if b.Route.Stage == waiting {
		c.enter(leaving)
	}
	if b.Route.Stage == leaving && c.rung(from).Sub(b.Pos).Len() <= there {
		c.enter(underWay)
	}
	left := c.rung(from).Sub(b.Pos).Len()
	if b.Route.Stage == underWay && (left <= there || c.standsAt(c.to, there)) {
		c.enter(0)
		return false
	}
	// It faces the ladder, whichever way it goes.
	c.face(c.to.Sub(from).Ground().Scale(math.Copysign(1, c.to.Y-from.Y)))
	return c.stalls(left, moveSeconds)
}

// rung returns the point that a climber is heading for. A path's heights are rough, so it passes a little over the top.
func (c crossing) rung(from geom.Vec3) geom.Vec3 {
	top, first := max(from.Y, c.to.Y)+float64(c.Params.Height/7), c.Body.Route.Stage == leaving
	switch up := c.to.Y > from.Y; {
	case up && first:
		return c.Body.Pos.Ground().AtHeight(top)
	case up || first:
		return c.to.Ground().AtHeight(top)
	}
	return c.to
}

// Climb implements world.Pilot. A climber goes at half the speed of its walk.
func (p *Pilot) Climb(s *world.Step) (geom.Vec3, bool) {
	path := p.Find(s.Body.Route.ID)
	if path == nil {
		return geom.Vec3{}, false
	}
	c, ok := crossingOf(s, path)
	if !ok || c.leg.Kind != nav.Ladder || s.Body.Route.Stage == waiting {
		return geom.Vec3{}, false
	}
	way := c.rung(path.Points[c.leg.At]).Sub(s.Body.Pos)
	return way.Unit().Scale(min(motor.FullSpeed(&s.Params, &s.Body.State, path.buttons())/2, float64(way.Len()*float64(s.Hz)))), true
}

// lift waits for a platform, boards it, rides it, and gets off.
func (c crossing) lift() (stuck bool) {
	b, stand := &c.Body, c.Frame(c.leg.Platform, c.Tick).World(c.leg.Stand)
	aboard := int(b.Platform) == c.leg.Platform
	switch b.Route.Stage {
	case waiting:
		if !c.calls(c.leg.Board, c.leg.Board) {
			return c.stalls(1, liftSeconds)
		}
		c.enter(leaving)
	case leaving:
		if aboard && c.standsAt(stand, c.Params.Radius/2) {
			c.enter(underWay)
		} else if !aboard && stand.Sub(c.leg.Board).Len() > c.Params.Height/2 {
			return true // it has left without its passenger
		}
	case underWay:
		if !c.calls(c.leg.Alight, c.to) {
			c.headFor(stand)
			return c.stalls(stand.Sub(c.leg.Alight).Len(), liftSeconds) || b.Grounded && !aboard
		}
		c.enter(alighting)
	case alighting:
		if !aboard && c.standsAt(c.to, c.Params.Radius) {
			c.enter(0)
		}
	}
	if b.Route.Stage == alighting || b.Route.Stage == 0 {
		stand = c.to
	}
	c.headFor(stand)
	return c.stalls(stand.Sub(b.Pos).Ground().Len(), moveSeconds)
}

// calls reports whether a lift is at a stop, and will be no further from it once the character has run to a point. One
// that never rests is taken as it comes in. Nobody can know where a driven one will be, so it must be right there.
func (c crossing) calls(stop, to geom.Vec3) bool {
	off := func(tick int64) float64 { return c.Frame(c.leg.Platform, tick).World(c.leg.Stand).Sub(stop).Len() }
	now, near := off(c.Tick), max(c.Params.StepHeight*0.75, c.Params.Radius/4)
	if now > near {
		return false
	}
	if c.Solids.Platforms.Driven(c.leg.Platform) {
		return now <= near/4
	}
	top := motor.FullSpeed(&c.Params, &c.Body.State, move.Run)
	run := int64(min(to.Sub(c.Body.Pos).Ground().Len()/max(top, 0.1), moveSeconds) * float64(c.Hz))
	return top > 0 && (off(c.Tick+run) <= near || off(c.Tick+1) < now)
}

// headFor runs at a point, and stops on it.
func (c crossing) headFor(point geom.Vec3) {
	follower, progress := motor.Follower{Params: &c.Params, Hz: c.Hz, Arrival: c.Params.Radius / 4}, motor.Progress{}
	in, _ := follower.Steer(&progress, []geom.Vec3{point}, c.Body.State, move.Run)
	c.Input.Move, c.Input.Buttons = in.Move, in.Buttons
	c.face(point.Sub(c.Body.Pos).Ground())
}

// custom waits for game code to take the character across.
func (c crossing) custom() (stuck bool) {
	if c.standsAt(c.to, float64(2*c.Params.Radius)) {
		c.enter(0)
		return false
	}
	return c.stalls(c.to.Sub(c.Body.Pos).Len(), customSeconds)
}
