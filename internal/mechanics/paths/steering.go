package paths

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/avoidance"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// floor is where a character can walk: by the navmesh in the room, and by trying it on a client, which has no mesh.
type floor interface {
	avoidance.Floor
	// reaches reports whether a straight walk from one point gets to another.
	reaches(from, to geom.Vec3) bool
}

// ground is the floor as the controller finds it.
type ground struct {
	controller *motor.Controller
	params     *move.Params
}

// Edge knows only whether a walk fails, so it finds the edge by halves, and takes it to lie square across the way.
func (g ground) Edge(from geom.Vec3, way geom.Vec2) (distance float64, normal geom.Vec2, found bool) {
	ahead := way.AtHeight(0).Unit().Ground()
	for length := way.Len(); !found || length > g.params.Radius/2; length /= 2 {
		// A character can hang over a ledge by most of its radius, which is no place to be steered to.
		if _, ok := g.controller.Beside(from, ahead.Scale(length+g.params.Radius)); ok {
			return length, ahead.Scale(-1), found
		}
		found = true
	}
	return 0, ahead.Scale(-1), true
}

func (g ground) reaches(from, to geom.Vec3) bool {
	const lookAhead = 12
	way := to.Sub(from).Ground()
	end, ok := g.controller.Beside(from, way.Limit(lookAhead))
	return ok && (way.Len() > lookAhead || end.Sub(to).Len() < float64(g.params.Height/2))
}

// gripping returns the parameters, with only so much acceleration as the ground under a character allows.
func (g ground) gripping(s *move.State) *move.Params {
	grip := g.controller.Footing(s).Grip(g.params.Acceleration)
	if grip == g.params.Acceleration {
		return g.params
	}
	slipping := *g.params
	slipping.Acceleration = grip
	return &slipping
}

// obstacle returns a character as one that avoidance does not steer.
func obstacle(id int64, b *world.Body, params *move.Params) avoidance.Agent {
	shape := motor.Capsule(params, &b.State)
	return avoidance.Agent{ID: id, Pos: b.Pos, Vel: b.Vel.Ground(), Radius: shape.Radius, Height: shape.Height}
}

// steering turns a walk into an agent, and the agent's choice into an input, on either end.
type steering struct {
	params *move.Params
	hz     int
	floor  floor
	// skipTo is a later point that the character can head for, or 0.
	skipTo uint32
}

// describe gives an obstacle the role that a route calls for. The character must be under its own control to be steered.
func (s *steering) describe(a *avoidance.Agent, b *world.Body, r world.Route, path *Path) {
	s.skipTo = 0
	if path == nil || path.NoAvoidance || !r.Faces || b.Mode != 0 {
		return
	}
	a.Goal, a.Floor, a.Acceleration = b.Pos, s.floor, s.params.Acceleration
	if n := len(path.Points); n > 0 {
		a.Goal = path.Points[n-1]
	}
	buttons := path.buttons()
	if !r.Walking {
		buttons = 0
	}
	a.Speed = motor.FullSpeed(s.params, &b.State, buttons)
	switch {
	case r.Stage != 0:
		a.Role, a.Wish = avoidance.Guest, a.Vel
	case a.Speed == 0 || !b.Grounded || b.Moves[move.Overriding].Playing():
	case !r.Walking:
		a.Role = avoidance.Resting
	default:
		a.Role = avoidance.Walker
		s.wish(a, b, r.Progress, path)
	}
}

func (s *steering) wish(a *avoidance.Agent, b *world.Body, progress motor.Progress, path *Path) {
	points := path.onFoot(progress.Next)
	follower := path.follower(points, s.params, s.hz)
	follower.Advance(&progress, points, &b.State)
	next := progress.Next
	if int64(next) >= int64(len(points)) {
		return
	}
	if int(next)+1 < len(points) && s.hasRounded(points, int(next), b.Pos) {
		next++
		s.skipTo = next
	}
	way := points[next].Sub(b.Pos).Ground()
	a.Leg, a.Left = way.Len(), path.leftFrom(b.Pos, next)
	if a.Leg > 0 {
		a.Wish = way.Scale(follower.Speed(b.Pos, points[next:], a.Speed) / a.Leg)
	}
}

// hasRounded reports whether a character that others have kept wide of a corner has no more need of it.
// It must be outside the leg that follows, so that it never cuts across what the corner goes round.
func (s *steering) hasRounded(points []geom.Vec3, corner int, pos geom.Vec3) bool {
	out := points[corner+1].Sub(points[corner]).Ground()
	if corner > 0 {
		in, off := points[corner].Sub(points[corner-1]).Ground(), pos.Sub(points[corner]).Ground()
		if float64(across(out, in)*across(out, off)) < 0 || offLeg(points[corner-1], points[corner], pos) < s.params.Radius/4 {
			return false
		}
	}
	return s.floor.reaches(pos, points[corner+1])
}

// across is the cross product.
func across(a, b geom.Vec2) float64 { return float64(a.X*b.Y) - float64(a.Y*b.X) }

// offLeg returns how far a place is from a leg, on the map.
func offLeg(from, to, pos geom.Vec3) float64 {
	leg, off := to.Sub(from).Ground(), pos.Sub(from).Ground()
	if along := off.Dot(leg); along > 0 {
		off = off.Sub(leg.Scale(min(along/leg.Dot(leg), 1)))
	}
	return off.Len()
}

// swerve returns the input for what an agent has chosen.
func (s *steering) swerve(a *avoidance.Agent) Swerve {
	swerve := Swerve{Stop: a.Arrived, Next: uint16(s.skipTo)}
	if a.Choice != a.Wish {
		swerve.Aside, swerve.Move = true, a.Choice.Scale(1/a.Speed)
	}
	return swerve
}
