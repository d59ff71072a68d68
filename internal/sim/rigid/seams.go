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
	// Something thin that has pierced the piece would hold it from both sides.
	for i := range g.touches {
		deep := &g.touches[i]
		for j := 0; j < len(g.touches) && deep.owner >= 0 && deep.gap < -piece.Inner/2; j++ {
			if u := &g.touches[j]; u.gap >= deep.gap && u.gap < 0 && !u.onFace && u.normal.Dot(deep.normal) < -0.9 {
				u.owner = -1
			}
		}
	}
}

// join settles what becomes of a touch, given one that is kept.
func (g *ground) join(t, kept *touch, piece *convex.Convex, start vec) {
	const samePlane, gentleSlope = 0.999, 0.9
	points := g.points[t.from:t.to]
	if kept.hides(t.corners[:], flush) {
		// Its normal is not needed, but the piece may rest on its points.
		t.owner = -1
		switch cosine := t.normal.Dot(kept.normal); {
		case t.onFace && cosine > samePlane:
			t.owner = kept.owner
		case !t.onFace && cosine > gentleSlope:
			t.owner = kept.owner
			for i := range points {
				t.remeasure(&points[i], kept.normal, points[i].At.Add(t.centre), piece.Radius, start)
			}
		}
		return
	}
	if t.onFace || !kept.onFace {
		return
	}
	for _, p := range points {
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
	for i := range points {
		t.remeasure(&points[i], t.face, t.corners[0], piece.Radius, start)
	}
	t.normal, t.height = t.face, t.corners[0].Dot(t.face)
}

// remeasure makes a point of a touch at an edge into one with a plane, given where the body starts.
func (t *touch) remeasure(p *convex.Point, normal, onPlane vec, radius float64, start vec) {
	least := convex.Min(p.Gap, 0)
	p.At, p.Lift = p.At.Add(t.normal.Scale(p.Lift+radius)).Sub(normal.Scale(radius)), 0
	p.Gap = convex.Max(start.Add(p.At).Sub(onPlane).Dot(normal), least)
}
