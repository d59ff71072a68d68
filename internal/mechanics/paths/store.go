package paths

import (
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/store/checkpoint"
	"github.com/gaitnet/gait/internal/store/codec"
	"github.com/gaitnet/gait/nav"
)

// storeWalk keeps the paths that can still be walked: the one in hand, and any that are newer.
func (p *planner) storeWalk(a *checkpoint.Archive, c *authority.Character) {
	k := p.walkOf(c)
	a.Values(&k.lastID, &k.offered, codec.Fields{&k.plan.Partial}, &k.paid)
	var kept []*Path
	if !a.Reading {
		kept = k.pilot.Since(c.Driver.Start().Route.ID)
	}
	codec.List(&a.Codec, &kept, func(at **Path) {
		if a.Reading {
			*at = new(Path)
		}
		path := *at
		a.Values(codec.Fields{codec.Fields{&path.ID, &path.Cut, &path.Run, &path.Asked, &path.Arrival, &path.Again, &path.NoAvoidance}, &path.Points, codec.Each(&path.Legs, legFields)})
		for i := range path.Legs {
			a.Check(path.fits(i))
		}
		a.Check(len(path.Points) <= MaxPoints && path.Arrival >= 0 && path.Arrival <= 1000)
		k.pilot.Add(path)
	})
	a.Check(k.offered == 0 || k.pilot.Find(k.offered) != nil)

	// Of the request that led to those, only its goal and its state are looked at again.
	if a.Bool(k.asked != nil && k.asked != p.searching) {
		if a.Reading {
			k.asked = &request{walk: k}
		}
		a.Values(k.asked.goal.Fields(), &k.asked.after, &k.asked.cancelled)
	}
	if a.Version == 1 {
		return
	}
	t, m := &k.trip, &k.memory
	a.Values(
		codec.Fields{t.goal.Fields(), &t.active, &t.more, &t.partial, &t.atCustom, &t.stale, &t.tries, &t.stuckAt, &t.nearest, &t.held, &t.returns, &t.radius, &t.height},
		codec.Fields{&m.Turn, &m.Give, &m.Headway, &m.Anchor, &m.Waited, &m.Squeezing, &m.Displaced, &m.Home},
	)
	a.Check(m.Turn.Finite() && m.Give.Finite() && geom.Finite(m.Headway) && m.Home.Finite())
}

func legFields(l *nav.Leg) codec.Fields {
	return codec.Fields{&l.At, &l.Kind, &l.Name, &l.From, &l.To, &l.Platform, &l.Stand, &l.Board, &l.Alight}
}

// storeQueue keeps the requests that wait. A search that is under way starts again.
func (p *planner) storeQueue(a *checkpoint.Archive) {
	queue := slices.Clone(p.queue)
	if p.searching != nil {
		queue = slices.Insert(queue, 0, p.searching)
	}
	queue = slices.DeleteFunc(queue, orphaned)
	codec.List(&a.Codec, &queue, func(at **request) { p.storeRequest(a, at) })
	if !a.Reading || a.Err() != nil {
		return
	}
	p.queue = queue
	for _, k := range p.all {
		goal, walking := k.destination()
		if walking && a.Edit != nil {
			p.toRedo = append(p.toRedo, MoveTo{Entity: k.c.ID, Goal: goal})
		} else if walking && a.Version == 1 {
			k.trip = newTrip(goal)
			k.trip.radius, k.trip.height = k.c.Params().Radius, k.c.Params().Height
		}
	}
}

func (p *planner) storeRequest(a *checkpoint.Archive, at **request) {
	if a.Reading {
		e := p.w.Entities.Find(a.Int(0))
		a.Check(e != nil && e.Character != nil)
		if a.Err() != nil {
			return
		}
		*at = &request{walk: p.walkOf(e.Character)}
	} else {
		a.Int((*at).c.ID)
	}
	q := *at
	a.Values(q.goal.Fields(), &q.after, &q.ready, &q.cancelled)
	if a.Version > 1 {
		a.Values(&q.since, &q.again, &q.baking)
	}
	if a.Bool(q.next == q) {
		q.next = q
	}
	if a.Bool(q.call != nil) {
		a.Call(&q.call)
		a.Check(q.c.Player != nil && q.call.Index == Command(p.w.Rules))
	}
}

// planAgain is for a level that has been edited, where a stored path may lead through a wall.
func (p *planner) planAgain(w *authority.World) {
	for _, again := range p.toRedo {
		if e := w.Entities.Find(again.Entity); e != nil {
			p.walkOf(e.Character).cancel()
			_ = again.Apply(w) // a goal that is not finite is dropped
		}
	}
	p.toRedo = nil
}

func orphaned(q *request) bool { return q.c.Removed() }

// busy is true while the planner has what a checkpoint leaves out: a search that is half done, or the goal of an entity that is gone.
func (p *planner) busy() bool { return p.searching != nil || slices.ContainsFunc(p.queue, orphaned) }
