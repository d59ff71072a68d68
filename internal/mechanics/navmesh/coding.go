package navmesh

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/grid"
	"github.com/gaitnet/gait/internal/store/checkpoint"
	"github.com/gaitnet/gait/internal/store/codec"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/nav"
)

// Code implements authority.Question.
func (q *question) Code(c *authority.Coder) {
	if q.kind == findPath || q.kind == resumePath {
		codePath(c, &q.path)
		return
	}
	ray := q.ray
	q.ray = nav.Ray{Status: nav.Status(c.Below(int(ray.Status), int(nav.Waiting)+1))}
	if q.ray.Status != nav.Partial && q.ray.Status != nav.Complete {
		return
	}
	near := q.From
	if q.kind == castRay {
		near = q.To
	}
	q.ray.End = codePoint(&c.Codec, near, ray.End)
	if q.ray.Status == nav.Partial {
		part := func(x float64) float64 { return float64(float64(c.Int(int64(x*normalSteps))) / normalSteps) }
		q.ray.Normal = geom.Vec2{X: part(ray.Normal.X), Y: part(ray.Normal.Y)}
	}
}

// codePoint codes a point of the grid by its distance from another.
func codePoint(c *codec.Codec, near, p geom.Vec3) geom.Vec3 {
	const far = 2 * level.MaxCoordinate
	axis := func(near, x float64) float64 {
		var base int64
		if math.Abs(near) <= far {
			base = int64(near * grid.PerMetre)
		}
		x = float64(float64(base+c.Int(int64(x*grid.PerMetre)-base)) / grid.PerMetre)
		c.Check(math.Abs(x) <= far)
		return x
	}
	return geom.Vec3{X: axis(near.X, p.X), Y: axis(near.Y, p.Y), Z: axis(near.Z, p.Z)}
}

func codePath(c *authority.Coder, p *nav.Path) {
	p.Status, p.Work = nav.Status(c.Below(int(p.Status), int(nav.Waiting)+1)), c.Below(p.Work, math.MaxInt32)
	if p.Status != nav.Partial && p.Status != nav.Complete {
		*p = nav.Path{Status: p.Status, Work: p.Work, Points: p.Points[:0], Legs: p.Legs[:0]}
		return
	}
	p.Paused, p.More = c.Bool(p.Paused), c.Bool(p.More)
	var last geom.Vec3
	codec.List(&c.Codec, &p.Points, func(point *geom.Vec3) {
		*point = codePoint(&c.Codec, last, *point)
		last = *point
	})
	c.Check(len(p.Points) > 0)
	next := 0
	codec.List(&c.Codec, &p.Legs, func(leg *nav.Leg) {
		leg.At = next + c.Below(leg.At-next, max(len(p.Points)-1-next, 0))
		next = leg.At + 1
		c.Values(linkFields(&leg.Link))
		c.Check(suits(&leg.Link, c.Stage.Level))
	})
	if c.Err() != nil {
		*p = nav.Path{}
	}
}

func suits(l *nav.Link, in *level.Level) bool {
	_, err := l.Change()
	return err == nil && l.Platform <= len(in.Platforms())
}

func linkFields(l *nav.Link) codec.Fields {
	return codec.Fields{&l.Kind, &l.Name, &l.From, &l.To, &l.BothWays, &l.Cost, &l.Platform, &l.Stand, &l.Board, &l.Alight}
}

func areaFields(a *nav.Area) codec.Fields {
	return codec.Fields{&a.Name, &a.Pos, &a.Yaw, &a.Box, &a.PerMetre}
}

func (m *Mesh) store(a *checkpoint.Archive) {
	a.Values(&m.reshaped, &m.unannounced)
	storeAdded(a, &m.areas, areaFields, func(*nav.Area) bool { return true })
	storeAdded(a, &m.links, linkFields, func(l *nav.Link) bool {
		if l.Platform == 0 {
			return true
		}
		l.Platform = a.Renumber(l.Platform) // the level may have been edited, and have lost the lift
		return suits(l, a.Stage.Level)
	})
	a.Check(len(m.unannounced) <= mostBoxes)
	if a.Reading {
		m.live = nil
	}
}

// storeAdded stores a list. When reading, it keeps those that still apply.
func storeAdded[T changer](a *checkpoint.Archive, list *[]*added[T], fields func(*T) codec.Fields, applies func(*T) bool) {
	var values []T
	for _, item := range *list {
		values = append(values, item.value)
	}
	a.Values(codec.Each(&values, fields))
	a.Check(len(values) <= mostAdded)
	for i := 0; a.Reading && a.Err() == nil && i < len(values); i++ {
		if applies(&values[i]) {
			change, err := values[i].Change()
			a.Fail(err)
			*list = append(*list, &added[T]{values[i], change})
		}
	}
}
