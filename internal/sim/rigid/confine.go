package rigid

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/rigid/convex"
	"github.com/gaitnet/gait/level"
)

// confine keeps a ball at the core of each of a body's pieces from meeting any triangle.
func confine(s *scene, m *mover) {
	const tries = 4
	for try := range tries + 1 {
		back, crossed := crossing(s, m)
		if !crossed {
			return
		}
		m.suspect = true
		m.path.linear = m.path.linear.Add(back)
		if try == tries {
			m.path.motion = motion{}
		}
	}
}

// keepShallow stops a body early if it would end with a corner deep in the level, where something thin could impale it.
func keepShallow(s *scene, f *finder, m *mover) {
	const deep, halvings = 0.03, 4
	allowed := convex.Min(m.inner/2, deep)
	// Contacts take a turn to be a straight line, and this is twice their error.
	if !m.suspect && m.path.whirl()*m.path.angular.Len() < allowed {
		return
	}
	depthAt := func(time float64) (depth float64) {
		for i := range m.pieces {
			f.ground.measure(&f.approach, &m.pieces[i], &m.path, time, &s.movers[s.level], 0, func() { depth = convex.Max(depth, -f.approach.Gap) })
		}
		return depth
	}
	depth := depthAt(1)
	if depth <= allowed {
		return
	}
	allowed = convex.Max(allowed, depthAt(0)+skin)
	if depth <= allowed {
		return
	}
	share, step := 0.0, 0.5
	for range halvings {
		if depthAt(share+step) <= allowed {
			share += step
		}
		step = float64(step / 2)
	}
	m.path.linear, m.path.angular, m.suspect = m.path.linear.Scale(share), m.path.angular.Scale(share), true
	confine(s, m)
}

// crossing returns a move that puts a core back on its own side of the first triangle that it meets.
func crossing(s *scene, m *mover) (back vec, crossed bool) {
	for i := range m.pieces {
		piece := &m.pieces[i]
		to := piece.Centre.Add(m.path.linear)
		if len(m.pieces) > 1 {
			to = turned(geom.Quat{W: 1}, m.path.angular).Rotate(piece.Centre.Sub(m.path.centre)).Add(m.path.centre).Add(m.path.linear)
		}
		box := geom.Box{Min: piece.Centre, Max: piece.Centre}
		stretch(&box, to.Sub(piece.Centre), piece.Inner)
		// The level comes first, then the platforms.
		for j := s.level; s.ready[j] && s.movers[j].body == nil && s.movers[j].character == nil; j-- {
			solid := &s.movers[j]
			if j < s.level && (solid.oneWay != nil || !overlap(&solid.swept, &box)) {
				continue
			}
			radius := float64(piece.Inner / 2)
			from := solid.from.Local(piece.Centre)
			move := solid.to.Local(to).Sub(from)
			if hit, ok := solid.solid.Sweep(level.Capsule{Feet: from.Sub(vec{Y: radius}), Radius: radius}, move); ok {
				// The skin is more than rounding can undo.
				return solid.to.Rotate(hit.Normal).Scale(skin - float64(move.Dot(hit.Normal)*(1-hit.Fraction))), true
			}
		}
	}
	return vec{}, false
}
