package rigid

import (
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/rigid/convex"
	"github.com/gaitnet/gait/level"
)

// ground collides pieces with the triangles of the level or a platform.
//
// Triangles come with no neighbours, so seams are found by geometry: a piece that is
// held above one contact's plane cannot meet an edge that lies in or under that plane.
type ground struct {
	triangle convex.Triangle
	near     []level.Triangle
	touches  []touch
	order    []int32
	points   []convex.Point
	merged   []convex.Point
}

// touch is a piece's contact with one triangle.
type touch struct {
	corners [3]vec
	// normal and height are the plane of contact, and face is the triangle's own normal, on the same side.
	normal, face vec
	height       float64
	// centre is where the body is at the time of contact.
	centre    vec
	time, gap float64
	onFace    bool
	// from and to are its points. owner is the touch whose manifold takes them, or -1.
	from, to, owner int32
}

// list finds the triangles of a solid that a piece may come near on a path. It returns how far that is from the piece's centre.
func (g *ground) list(piece *convex.Convex, along *path, solid *level.Level, at geom.Frame, margin float64) (reach float64) {
	margin += convex.Min(along.whirl(), along.swing+along.swing)
	var box geom.Box
	move := along.linear
	if at.Yaw == 0 && !at.Tilted() {
		piece.Bounds(&box)
		box.Min, box.Max = box.Min.Sub(at.Pos), box.Max.Sub(at.Pos)
	} else {
		box, move = geom.BoxAt(at.Local(piece.Centre)).Grow(cube(piece.Outer)), at.Unrotate(move)
	}
	stretch(&box, move, margin)
	g.near = solid.AppendTriangles(g.near[:0], box)
	return piece.Outer + margin + along.linear.Len()
}

// load sets the triangle to one of a solid's, unless it is out of reach of a point.
func (g *ground) load(t *level.Triangle, at geom.Frame, point vec, reach float64) (normal vec, ok bool) {
	corners := [3]vec(*t)
	if at != (geom.Frame{}) {
		for i := range corners {
			corners[i] = at.World(corners[i])
		}
	}
	normal = corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0]))
	normal = normal.Scale(1 / normal.Len())
	return normal, g.triangle.Set(&corners, normal, point, reach)
}

// measure separates a piece, as it is at a time, from each triangle within a margin of it, and calls visit. The solid is where it ends the step.
func (g *ground) measure(p *approach, piece *convex.Convex, along *path, time float64, solid *mover, margin float64, visit func()) {
	p.time = time
	p.a, p.b = p.place(0, piece, along), &g.triangle.Convex
	reach := g.list(p.a, &path{}, solid.solid, solid.to, margin)
	for i := range g.near {
		face, ok := g.load(&g.near[i], solid.to, p.a.Centre, reach)
		if !ok {
			continue
		}
		p.Find(p.a, p.b, margin)
		if solid.stops(p, &g.triangle, face, solid.to) {
			visit()
		}
	}
}

// relativePath returns a body's path as a solid sees it.
func relativePath(body, solid *mover) path {
	along := body.path
	along.linear = along.linear.Sub(solid.path.at(along.centre.Sub(solid.path.centre)))
	along.angular = along.angular.Sub(solid.path.angular)
	return along
}

func (g *ground) collide(to []manifold, p *approach, piece *convex.Convex, body, solid *mover, near float64) []manifold {
	var still path
	along := relativePath(body, solid)
	reach := g.list(piece, &along, solid.solid, solid.from, near)
	if len(g.near) == 0 {
		return to
	}
	g.touches, g.points, g.order = g.touches[:0], g.points[:0], g.order[:0]
	passing := false
	for i := range g.near {
		face, ok := g.load(&g.near[i], solid.from, piece.Centre, reach)
		if !ok || len(piece.Points) == 1 && g.covered() || !p.find(piece, &g.triangle.Convex, &along, &still, near) {
			continue
		}
		if !solid.stops(p, &g.triangle, face, solid.from) {
			passing = passing || p.Gap < 0
			continue
		}
		if points := p.patch(&along, &still); len(points) > 0 {
			g.add(p, points, face, p.centre(&along))
		}
	}
	if passing { // the edges within a one-way solid's top must not catch what is part way through it
		g.order = slices.DeleteFunc(g.order, func(i int32) bool { return !g.touches[i].onFace })
	}
	g.weld(piece, along.centre)
	for _, i := range g.order {
		t := &g.touches[i]
		if t.owner != i {
			continue
		}
		g.merged = g.merged[:0]
		for j := range g.touches {
			if u := &g.touches[j]; u == t || u.owner == i && len(piece.Points) > 1 {
				g.merged = append(g.merged, g.points[u.from:u.to]...)
			}
		}
		to = addManifolds(to, g.merged, t.normal, t.centre.Sub(solid.path.centre))
	}
	return to
}

// covered reports whether the triangle is under a face that the piece already rests on.
func (g *ground) covered() bool {
	if len(g.order) == 0 {
		return false
	}
	best := &g.touches[g.order[0]]
	return best.onFace && best.time == 0 && best.hides(g.triangle.Points, 1e-6)
}

// add records a touch, and keeps the order: faces first, then the earliest, then the deepest.
func (g *ground) add(p *approach, points []convex.Point, face, centre vec) {
	if face.Dot(p.Normal) < 0 {
		face = face.Scale(-1)
	}
	g.touches = append(g.touches, touch{
		corners: [3]vec(g.triangle.Points), normal: p.Normal, face: face, centre: centre, time: p.time, gap: p.Gap, onFace: p.OnFace(),
		from: int32(len(g.points)), to: int32(len(g.points) + len(points)), owner: -1,
	})
	g.points = append(g.points, points...)
	last := len(g.order)
	t := &g.touches[last]
	t.height = convex.Max(t.corners[0].Dot(t.normal), convex.Max(t.corners[1].Dot(t.normal), t.corners[2].Dot(t.normal)))
	g.order = append(g.order, int32(last))
	for i := last; i > 0 && t.before(&g.touches[g.order[i-1]]); i-- {
		g.order[i], g.order[i-1] = g.order[i-1], g.order[i]
	}
}

func (t *touch) before(u *touch) bool {
	if t.onFace != u.onFace {
		return t.onFace
	}
	return t.time < u.time || t.time == u.time && t.gap < u.gap
}
