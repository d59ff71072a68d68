package bake

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
)

// touch is a distance too small to matter to a character.
const touch = 1.0 / 2048

// span is a range of heights at which the feet cannot be, over one point of the map, because
// the capsule would be inside something. The capsule can rest at its top.
type span struct {
	bottom, top float64
	// normalY is the upward part of the normal of the contact at the top.
	normalY float64
	// face is what that contact is with, and onEdge is set if it is on the face's edge or corner.
	face   *face
	onEdge bool
	// floor is the highest surface straight below, or -Inf if the capsule is held only from the side.
	floor float64
}

// lower fills the columns of a tile and its apron with their spans.
func (b *baker) lower(t tile) {
	w := t.grow(apron)
	b.window = w
	count := b.column(w.x1, w.z1) + 1
	if len(b.columns) < count {
		b.columns = append(b.columns, make([][]span, count-len(b.columns))...)
	}
	for i := range count {
		b.columns[i] = b.columns[i][:0]
	}
	radius := b.params.Radius
	for _, i := range t.faces {
		f := &b.faces[i]
		edges, r := f.edges(), b.within(f.box().Grow(geom.Vec3{X: radius, Z: radius}))
		for z := r.z0; z <= r.z1; z++ {
			for x := r.x0; x <= r.x1; x++ {
				if s, ok := b.faceSpan(f, &edges, b.at(x, z)); ok {
					column := &b.columns[b.column(x, z)]
					*column = addSpan(*column, s)
				}
			}
		}
	}
}

func (b *baker) column(x, z int32) int {
	w := &b.window
	return int((z-w.z0)*(w.x1-w.x0+1) + x - w.x0)
}

// planeSpan returns the span of a face's whole plane.
func (b *baker) planeSpan(f *face, at geom.Vec2) span {
	p := &b.params
	floor, lift := f.height(at), p.Radius/f.normal.Y
	return span{bottom: floor - lift + p.Radius - p.Height, top: floor + lift - p.Radius, normalY: f.normal.Y, floor: floor}
}

// faceSpan returns the span of one face. Its top is where the capsule's lower
// ball touches the face from above, and its bottom where the upper does from below.
func (b *baker) faceSpan(f *face, edges *[3]edge, at geom.Vec2) (span, bool) {
	radius := b.params.Radius
	hasTop := f.normal.Y > upright
	centreOver, topOnFace, bottomOnFace := hasTop, hasTop, hasTop
	for i := range edges {
		e := &edges[i]
		inside := e.inside(at)
		if inside < -radius && e.length > touch {
			return span{}, false
		}
		lean := float64(radius * cross(e.heading, f.normal.Ground()))
		centreOver = centreOver && inside >= -upright
		topOnFace = topOnFace && inside >= lean
		bottomOnFace = bottomOnFace && inside >= -lean
	}
	s := span{bottom: math.Inf(1), top: math.Inf(-1), face: f, floor: math.Inf(-1)}
	if centreOver || topOnFace || bottomOnFace {
		plane := b.planeSpan(f, at)
		if centreOver {
			s.floor = plane.floor
		}
		if topOnFace {
			s.top, s.normalY = plane.top, plane.normalY
		}
		if bottomOnFace {
			s.bottom = plane.bottom
		}
	}
	for i := 0; i < len(edges) && !topOnFace; i++ {
		if centre, rise, ok := edges[i].ball(at, radius, 1); ok && centre-radius > s.top {
			s.top, s.normalY, s.onEdge = centre-radius, rise/radius, true
		}
	}
	if f.oneWay {
		// A character fits under it anywhere, but the mesh cannot tell apart floors that are closer than this.
		s.bottom = s.top - float64(0.65*b.params.Height)
		return s, !math.IsInf(s.top, -1)
	}
	for i := 0; i < len(edges) && !bottomOnFace; i++ {
		if centre, _, ok := edges[i].ball(at, radius, -1); ok {
			s.bottom = min(s.bottom, centre+radius-b.params.Height)
		}
	}
	return s, s.bottom < s.top
}

// addSpan inserts s in a column, which is sorted by height, and merges it with the spans that it overlaps.
func addSpan(column []span, s span) []span {
	first := 0
	for first < len(column) && column[first].top < s.bottom {
		first++
	}
	end := first
	for ; end < len(column) && column[end].bottom <= s.top; end++ {
		other := &column[end]
		if other.top > s.top {
			s.top, s.normalY, s.face, s.onEdge = other.top, other.normalY, other.face, other.onEdge
		}
		s.bottom, s.floor = min(s.bottom, other.bottom), max(s.floor, other.floor)
	}
	switch {
	case end == first+1:
		column[first] = s
		return column
	case first == len(column):
		return append(column, s)
	}
	return slices.Replace(column, first, end, s)
}
