package rigid

import "github.com/gaitnet/gait/internal/sim/rigid/convex"

// flush is how far a triangle may stand out of a plane and still be part of it.
const flush = 0.002

// hides reports whether some points are all in or under the plane of contact.
func (t *touch) hides(points []vec, slack float64) bool {
	for _, p := range points {
		if p.Dot(t.normal) > t.height+slack {
			return false
		}
	}
	return true
}

// weld gives each touch an owner: itself, an earlier one in the same plane, or none if it is a seam.
func (g *ground) weld(piece *convex.Convex, start vec) {
	for n, i := range g.order {
		t := &g.touches[i]
		t.owner = i
		for _, j := range g.order[:n] {
			if u := &g.touches[j]; u.owner == j && t.owner == i {
				g.join(t, u, piece, start)
			}
		}
	}
	// The side of a block may come before the floor that hides it.
	for n, i := range g.order {
		t := &g.touches[i]
		for _, j := range g.order[n+1:] {
			if u := &g.touches[j]; t.owner == i && u.owner == j && u.onFace && u.hides(t.corners[:], flush) {
				t.owner = -1
			}
		}
	}
}

// join settles what becomes of a touch, given one that is kept.
func (g *ground) join(t, kept *touch, piece *convex.Convex, start vec) {
	const samePlane, gentleSlope = 0.999, 0.9
	if kept.hides(t.corners[:], flush) {
		t.owner = -1
		if t.normal.Dot(kept.normal) > samePlane {
			t.owner = kept.owner
			if piece.Radius > 0 && !t.onFace && t.to == t.from+1 {
				g.replane(t, kept.normal, g.points[t.from].At.Add(t.centre).Dot(kept.normal), piece, start)
			}
		}
		return
	}
	if t.onFace || !kept.onFace {
		return
	}
	for _, p := range g.points[t.from:t.to] {
		if p.At.Add(t.centre).Dot(kept.normal) > kept.height+flush {
			return
		}
	}
	// The edge is a seam, but the triangle rises from it. Its face is what the piece will meet.
	if t.face.Dot(kept.normal) < 0 {
		t.face = t.face.Scale(-1)
	}
	if t.face.Dot(kept.normal) < gentleSlope {
		t.owner = -1
		return
	}
	g.replane(t, t.face, t.corners[0].Dot(t.face), piece, start)
}

// replane makes a touch at an edge into one with a plane.
func (g *ground) replane(t *touch, normal vec, height float64, piece *convex.Convex, start vec) {
	for i := t.from; i < t.to; i++ {
		p := &g.points[i]
		p.At, p.Lift = p.At.Add(t.normal.Scale(p.Lift+piece.Radius)).Sub(normal.Scale(piece.Radius)), 0
		p.Gap = convex.Max(start.Add(p.At).Dot(normal)-height, 0)
	}
	t.normal, t.height = normal, height
}
