package paths

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// Pilot holds a character's latest paths, and walks them in its steps, on either end. It is a [world.Pilot].
type Pilot struct {
	ring [64]*Path
	used bool
	// outcome is how the last step went. It is motor.Following unless that ended a walk.
	outcome motor.Outcome
}

// Add keeps a path, in place of an old one.
func (p *Pilot) Add(path *Path) { p.ring[path.ID%uint32(len(p.ring))], p.used = path, true }

// Find returns a path, or nil.
func (p *Pilot) Find(id uint32) *Path {
	if path := p.ring[id%uint32(len(p.ring))]; path != nil && path.ID == id {
		return path
	}
	return nil
}

// Since returns the paths from an id on.
func (p *Pilot) Since(id uint32) (paths []*Path) {
	for _, path := range &p.ring {
		if path != nil && path.ID >= id {
			paths = append(paths, path)
		}
	}
	return paths
}

// Ahead returns the points that a route has yet to reach.
func (p *Pilot) Ahead(r world.Route) []geom.Vec3 {
	if path := p.Find(r.ID); path != nil && r.Walking {
		return path.Points[min(uint64(r.Next), uint64(len(path.Points))):]
	}
	return nil
}

// start puts a route on the path that an input names, if that is new. A link is crossed first.
func (p *Pilot) start(r *world.Route, id uint32, b *world.Body, params *move.Params, ground ground) {
	if id <= r.ID || r.Stage > waiting {
		return
	}
	if path := p.Find(id); path != nil && path.Cut == b.Cuts() {
		*r = world.Route{ID: id, Walking: true, Faces: true, Progress: motor.Progress{Next: firstPoint(path.onFoot(0), b.Pos, params, ground)}}
	}
}

// Steer replaces the step's input with one that walks the path.
func (p *Pilot) Steer(s *world.Step) {
	r, in, named := &s.Body.Route, &s.Input, uint32(*world.RouteIn(s.Controls))
	p.outcome = motor.Following
	p.start(r, named, &s.Body, &s.Params, ground{s.Controller, &s.Params})
	if !r.Faces {
		return
	}
	path := p.Find(r.ID)
	if s.Manual(in) || s.Body.Mode != 0 || path == nil || !r.Walking && in.Yaw != r.Look {
		*r = world.Route{ID: r.ID}
		return
	}
	r.Look, in.Yaw = in.Yaw, s.Body.Yaw-s.Body.Turn
	swerve := swerveOf(s.Controls)
	if !r.Walking {
		if swerve.Aside {
			in.Move = swerve.Move
		}
		return
	}
	in.Buttons = path.buttons()
	if r.Stage == 0 {
		p.outcome = follow(s, path, swerve)
	}
	if r.Stage != 0 {
		p.outcome = cross(s, path)
		if r.Stage == 0 && named > r.ID && p.Find(named) != nil {
			// That path starts on the other side, so it has to be planned again.
			r.ID, p.outcome = named, motor.Stuck
		}
	}
	if p.outcome != motor.Following {
		r.Walking, r.Progress, r.Stage = false, motor.Progress{}, 0
	}
}

func (p *Path) buttons() move.Buttons {
	if p.Run {
		return move.Run
	}
	return 0
}

// follower returns what steers along some of the points. A link must be started from its very point.
func (p *Path) follower(points []geom.Vec3, params *move.Params, hz int) motor.Follower {
	const atLink = 0.02
	if len(points) < len(p.Points) {
		return motor.Follower{Params: params, Hz: hz, Arrival: atLink}
	}
	return motor.Follower{Params: params, Hz: hz, Arrival: max(p.Arrival, 0.001)}
}

// follow steers a step on foot.
func follow(s *world.Step, path *Path, swerve Swerve) motor.Outcome {
	r, in := &s.Body.Route, &s.Input
	if swerve.Stop {
		return motor.Arrived
	}
	points := path.onFoot(r.Next)
	if next := uint32(swerve.Next); next > r.Next && int(next) < len(points) {
		r.Progress = motor.Progress{Next: next}
	}
	if swerve.Aside {
		r.Nearest, r.Stalled = 0, 0 // waiting for others is not being stuck
	}
	follower := path.follower(points, ground{s.Controller, &s.Params}.gripping(&s.Body.State), s.Hz)
	steered, outcome := follower.Steer(&r.Progress, points, s.Body.State, in.Buttons)
	if swerve.Aside && outcome == motor.Following {
		steered.Move, steered.Yaw = swerve.Move, facing(s, steered.Yaw, swerve.Move)
	}
	in.Move, in.Yaw = steered.Move, steered.Yaw-s.Body.Turn
	if outcome == motor.Arrived && len(points) < len(path.Points) {
		r.Stage = waiting
		return motor.Following
	}
	return outcome
}

// facing turns a character that is going round others towards the way that it goes. One that shuffles or backs off faces its path.
func facing(s *world.Step, pathYaw float64, move geom.Vec2) float64 {
	const turnTime = 0.15 // seconds
	ahead := geom.Heading(pathYaw)
	way := move.Add(ahead.Scale(max(0.7-move.Dot(ahead), 0)))
	return geom.LerpAngle(s.Body.Yaw, way.Yaw(), min(1/float64(turnTime*float64(s.Hz)), 1))
}

// firstPoint returns the point to head for. A path starts where the character was a round trip
// ago, so it joins the nearest of the first legs, and goes back to the start only if the way is blocked.
func firstPoint(points []geom.Vec3, pos geom.Vec3, params *move.Params, ground ground) uint32 {
	const legs = 16
	reach := float64(params.Height / 2)
	next, nearest := 0, math.Inf(1)
	for i := 1; i < min(len(points), legs); i++ {
		from, to := points[i-1], points[i]
		if off := offLeg(from, to, pos); off < nearest && pos.Y > min(from.Y, to.Y)-reach && pos.Y < max(from.Y, to.Y)+reach {
			next, nearest = i, off
		}
	}
	if next == 0 || nearest <= params.Radius/2 || ground.reaches(pos, points[next]) {
		return uint32(next)
	}
	return 0
}
