package navmesh

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/grid"
	"github.com/gaitnet/gait/nav"
)

// kind says what is asked of a finder.
type kind uint8

const (
	findPath kind = iota
	resumePath
	castRay
	findNearest
	pickPoint
	prepare
)

// result has the answer of each kind. A point is a ray's End.
type result struct {
	path nav.Path
	ray  nav.Ray
}

// normalSteps is how finely a ray's normal is kept.
const normalSteps = 1024

// get has a finder answer an order. All is rounded as a recording holds it.
func (r *result) get(f *nav.Finder, o *order, seed uint64) nav.Status {
	r.ray = nav.Ray{}
	switch o.kind {
	case findPath:
		f.Find(&r.path, o.Request)
		return r.path.Status
	case resumePath:
		f.Resume(&r.path, o.Budget)
		return r.path.Status
	case castRay:
		r.ray = f.Ray(o.Request)
		round := func(x float64) float64 { return float64(math.Round(x*normalSteps)/normalSteps) + 0 }
		r.ray.End, r.ray.Normal = grid.RoundVec(r.ray.End), geom.Vec2{X: round(r.ray.Normal.X), Y: round(r.ray.Normal.Y)}
	case findNearest:
		r.ray.End, r.ray.Status = f.Nearest(o.Request)
	case pickPoint:
		r.ray.End, r.ray.Status = f.Random(o.Request, o.radius, seed)
	case prepare:
		if !f.Prepare(o.box, o.Request) {
			return nav.Waiting
		}
	}
	return r.ray.Status
}

// question is an order that is answered in the tick. It is reused, with its finders.
type question struct {
	mesh *Mesh
	order
	result
	since int64
	seed  uint64
	// plain says that the level's own mesh answers it.
	plain bool

	// whole searches that mesh, and tiled the map. Both are made when first needed, for the map in of.
	whole, tiled *nav.Finder
	of           *live
}

func (q *question) start(k kind, r nav.Request, entity, since int64) {
	m := q.mesh
	q.order, q.since = order{kind: k, Request: r, entity: entity}, since
	if !m.Exists() {
		q.plain, q.whole, q.of = true, nav.NewFinder(nil), nil
		return
	}
	l := m.current()
	if q.of != l {
		q.whole, q.tiled, q.of = nil, l.NewFinder(), l
	}
	// All of this is the simulation's state, so a replay decides the same. In version 1, paths knew nothing but the mesh.
	q.plain = m.w.Version1 || !m.reshaped && l.unchanged.Plain(r)
	if q.plain && q.whole == nil {
		q.whole = nav.NewFinder(l.base)
	}
}

func (q *question) answer() {
	if q.plain {
		q.get(q.whole, &q.order, q.seed)
	} else {
		q.mesh.w.Consult(q)
	}
}

// Ask implements authority.Question.
func (q *question) Ask() {
	l := q.of
	if l.baker.run == nil {
		l.catchUp(len(l.backlog))
		q.get(q.tiled, &q.order, q.seed)
		return
	}
	again := q.order
	again.Budget, again.version = 0, l.versionAt(q.since)
	if again.kind == resumePath {
		again.kind = findPath
	}
	if l.lacks(q.since) || q.kind == findPath && q.entity != 0 && l.baker.holds(&again) {
		q.ray = nav.Ray{Status: nav.Waiting}
		q.path = nav.Path{Status: nav.Waiting, Points: q.path.Points[:0], Legs: q.path.Legs[:0]}
		return
	}
	q.tiled.Limit(0, again.version)
	switch status := q.get(q.tiled, &q.order, q.seed); {
	case status == nav.Waiting:
		l.baker.add(again)
	case q.tiled.Stale() && q.entity == 0:
		again.version = l.Version()
		l.baker.add(again)
	}
}
