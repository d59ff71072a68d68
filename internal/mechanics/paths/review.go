package paths

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/nav"
)

// meshChanged has the walks plan again that a change may have blocked, or given a way to their goal.
func (p *planner) meshChanged(box geom.Box) {
	for _, k := range p.all {
		if k.trip.active && k.trip.stale != p.w.Tick && (k.trip.partial && k.trip.stale == 0 || k.passes(box)) {
			k.spoil()
		}
	}
}

// passes reports whether the rest of the newest path comes near a box.
func (k *walk) passes(box geom.Box) bool {
	body, path := k.c.Driver.Start(), k.pilot.Find(k.offered)
	if path == nil {
		return false
	}
	ahead, params := path.Points, k.c.World.Stage.ParamsOf(body)
	if body.Route.ID == k.offered {
		ahead = k.pilot.Ahead(body.Route)
	}
	box = box.Grow(geom.Vec3{X: float64(2 * params.Radius), Y: params.Height, Z: float64(2 * params.Radius)})
	middle, half := box.Center().Ground(), box.Size().Ground().Scale(0.5)
	from := body.Pos
	for _, to := range ahead {
		// The ground may rise and fall between two points, so height tells only on a short leg.
		leg := to.Sub(from).Ground()
		beside := math.Abs(across(leg, middle.Sub(from.Ground()))) > float64(half.X*math.Abs(leg.Y))+float64(half.Y*math.Abs(leg.X))
		if !beside && geom.BoxAt(from).Include(to).Grow(geom.Vec3{Y: float64(leg.Len() / 2)}).Overlaps(box) {
			return true
		}
		from = to
	}
	return false
}

// review asks for a new path for each trip that needs one.
func (p *planner) review() {
	for _, k := range p.all {
		t := &k.trip
		if t.active && t.stale == 0 && (k.hasGrown() || p.strayed(k)) {
			k.spoil()
		}
		if t.stale != 0 && k.next == nil && (k.asked == nil || k.asked != p.searching) {
			p.ask(k.c, &request{goal: t.goal, after: k.c.Tick, again: true})
		}
	}
}

// hasGrown reports whether the character may no longer fit along its path, which has a little room to spare.
func (k *walk) hasGrown() bool {
	const spare = 1.05
	params := k.c.Params()
	return params.Radius > float64(spare*k.trip.radius) || params.Height > float64(spare*k.trip.height)
}

// strayed reports whether others, or a shove, have put something between a character and its next point. It looks twice a second.
func (p *planner) strayed(k *walk) bool {
	if (p.w.Tick+k.c.ID)%int64(max(p.w.Stage.Hz/2, 1)) != 0 {
		return false
	}
	body, _ := k.c.Driver.Latest()
	r, path, params := body.Route, k.pilot.Find(k.offered), p.w.Stage.ParamsOf(body)
	if path == nil || r.ID != k.offered || !r.Walking || r.Stage != 0 || !body.Grounded || int64(r.Next) >= int64(len(path.Points)) {
		return false
	}
	to := path.Points[r.Next]
	if offLeg(path.Points[max(r.Next, 1)-1], to, body.Pos) <= params.Radius/2 {
		return false
	}
	ray := (&meshFloor{p.mesh, params, &k.trip.goal.Costs}).ray(body.Pos, to)
	way := to.Sub(ray.End)
	return (ray.Status == nav.Partial || ray.Status == nav.Complete) && (way.Ground().Len() > params.Radius || math.Abs(way.Y) > params.Height/2)
}

// report tells game code of this tick's links and ends.
func (p *planner) report(w *authority.World) {
	var due []*walk // a hook may give others their first goal, which moves the list of all
	for _, k := range p.all {
		if k.trip.link != nil || k.trip.ended {
			due = append(due, k)
		}
	}
	for _, k := range due {
		link, ended, why := k.trip.link, k.trip.ended, k.trip.why
		k.trip.link, k.trip.ended = nil, false
		was := w.Act(world.Actor{Kind: "hook", Name: "OnLink"})
		for _, hook := range p.OnLink {
			if link != nil && !k.c.Removed() {
				hook(&w.Game, k.c.ID, link.Link)
			}
		}
		w.Act(world.Actor{Kind: "hook", Name: "OnWalkEnd"})
		for _, hook := range p.OnWalkEnd {
			if ended && !k.c.Removed() {
				hook(&w.Game, k.c.ID, why)
			}
		}
		w.Acted(was)
	}
}
