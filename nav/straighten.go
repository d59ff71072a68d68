package nav

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
)

// straightener is the scratch memory for turning portals into points.
type straightener struct {
	// way has the crossings from the end back to the start, and corridor the links of one stretch of ground with one cost.
	way      []int32
	corridor []link
	corners  []place
	// seen holds, for each polygon, the number of the last inSight call that reached it. look is the latest such number.
	seen    []uint64
	look    uint64
	pending []int32
}

// see marks a polygon as seen in this look, and reports whether it was not already.
func (s *straightener) see(polygon int32) bool {
	for len(s.seen) <= int(polygon) {
		s.seen = append(s.seen, 0)
	}
	fresh := s.seen[polygon] != s.look
	s.seen[polygon] = s.look
	return fresh
}

// straighten sets the points of the path that goes through a crossing to an end.
func (f *Finder) straighten(path *Path, last int32, end place) {
	f.way = f.way[:0]
	for at := last; at != none; at = f.crossings[at].parent {
		f.way = append(f.way, at)
	}
	start := f.start
	path.Points, f.corridor = append(path.Points, f.rounded(start)), f.corridor[:0]
	for _, at := range slices.Backward(f.way) {
		pos, l := f.crossings[at].pos, f.mesh.links[f.crossings[at].link]
		switch {
		case l.leg != 0:
			f.walk(path, start, place{l.left, l.from})
			start = place{pos, l.to}
			leg := Leg{f.patches.legs[l.leg-1], len(path.Points) - 1}
			leg.From, leg.To = path.Points[leg.At], f.rounded(start)
			path.Points, path.Legs = append(path.Points, leg.To), append(path.Legs, leg)
		case f.mesh.polygons[l.from].extra != f.mesh.polygons[l.to].extra:
			f.walk(path, start, place{pos, l.from})
			start = place{pos, l.to}
		default:
			f.corridor = append(f.corridor, l)
		}
	}
	f.walk(path, start, end)
}

// walk adds the points of the way through the corridor, after its start, and empties it.
func (f *Finder) walk(path *Path, from, end place) {
	f.corridor = append(f.corridor, link{left: end.pos, right: end.pos, to: end.polygon})
	f.pullTight(from.pos)
	f.corners, f.corridor = append(f.corners, end), f.corridor[:0]

	// The corridor may bend round corners of polygons where nothing is in the way.
	for i, corner := range f.corners {
		if i < len(f.corners)-1 && f.inSight(from, f.corners[i+1]) {
			continue
		}
		from = corner
		if pos := f.rounded(corner); pos.Ground() != path.Points[len(path.Points)-1].Ground() {
			path.Points = append(path.Points, pos)
		}
	}
}

// rounded returns a place in the world, as a character's position would be.
func (f *Finder) rounded(p place) geom.Vec3 {
	const grid = 4096
	round := func(x float64) float64 { return float64(math.RoundToEven(x*grid)/grid) + 0 } // never -0
	pos := f.mesh.toWorld(p.pos)
	return geom.Vec3{X: round(pos.X), Y: round(pos.Y), Z: round(pos.Z)}
}

// pullTight is the funnel algorithm, which finds the corners of the shortest way through the
// corridor. A funnel from the last corner narrows at each opening, until one side crosses the other.
func (f *Finder) pullTight(apex geom.Vec3) {
	f.corners = f.corners[:0]
	left, right := apex, apex
	var leftAt, rightAt int
	for i := 0; i < len(f.corridor); i++ {
		l := &f.corridor[i]
		if left == apex && right == apex && l.holds(apex) {
			continue // from within an opening, there is no funnel yet
		}
		switch {
		case turn(apex, left, l.right) > 0:
			apex, i = left, leftAt
		case turn(apex, right, l.left) < 0:
			apex, i = right, rightAt
		default:
			if turn(apex, right, l.right) >= 0 {
				right, rightAt = l.right, i
			}
			if turn(apex, left, l.left) <= 0 {
				left, leftAt = l.left, i
			}
			continue
		}
		f.corners = append(f.corners, place{apex, f.corridor[i].to})
		left, right = apex, apex
	}
}

// holds reports whether p is in the opening, allowing for rounding.
func (l *link) holds(p geom.Vec3) bool {
	const slack = 1e-6
	return math.Abs(turn(l.left, l.right, p)) <= slack*groundDistance(l.left, l.right) &&
		l.left.Sub(p).Ground().Dot(l.right.Sub(p).Ground()) <= slack
}

// inSight reports whether the straight line between two places stays on the mesh, and on ground
// that costs no more. It spreads through each opening that the line touches, so a line through
// corners needs no special case.
func (f *Finder) inSight(from, to place) bool {
	most := f.mesh.polygons[from.polygon].extra
	f.look++
	f.see(from.polygon)
	for f.pending = append(f.pending[:0], from.polygon); len(f.pending) > 0; {
		at := f.pending[len(f.pending)-1]
		f.pending = f.pending[:len(f.pending)-1]
		if at == to.polygon {
			return true
		}
		for i, end := f.linksOf(at); i < end; i++ {
			if l := &f.mesh.links[i]; l.leg == 0 && f.mesh.polygons[l.to].extra <= most && l.touches(from.pos, to.pos) && f.see(l.to) {
				f.pending = append(f.pending, l.to)
			}
		}
	}
	return false
}

// touches reports whether the segment from a to b meets the opening on the map.
func (l *link) touches(a, b geom.Vec3) bool {
	left, right := turn(a, b, l.left), turn(a, b, l.right)
	if left == 0 && right == 0 {
		return l.holds(a) || l.holds(b) || a.Sub(l.left).Ground().Dot(b.Sub(l.left).Ground()) <= 0
	}
	return left*right <= 0 && turn(l.left, l.right, a)*turn(l.left, l.right, b) <= 0
}
