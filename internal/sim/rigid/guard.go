package rigid

import (
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/rigid/convex"
	"github.com/gaitnet/gait/level"
)

// guard takes back moves that went through something. Contacts prevent nearly all of them, but
// not those of a body that was hit within the step, or that is squeezed harder than it can resist.
// Velocities stay as they are, for the next step's contacts to deal with.
type guard struct {
	suspects, next, near []int32
}

func (g *guard) run(s *scene, p *approach) {
	const maxRounds = 16
	g.suspects = g.suspects[:0]
	for _, i := range s.awake {
		m := &s.movers[i]
		if !m.body.Sensor && (m.suspect || m.path.linear.Len()+m.path.whirl() > m.inner/4) {
			g.confine(s, m)
		}
		if m.suspect && !m.body.Sensor {
			g.suspects = append(g.suspects, i)
		}
	}
	s.refit()
	for round := 0; round < maxRounds && len(g.suspects) > 0; round++ {
		slices.Sort(g.suspects)
		g.next = g.next[:0]
		for _, i := range slices.Compact(g.suspects) {
			g.near = append(g.near[:0], s.tree.query(&s.movers[i].swept)...)
			slices.Sort(g.near)
			for _, j := range g.near {
				if i != j {
					g.separate(s, p, i, j)
				}
			}
		}
		for _, i := range g.next {
			g.confine(s, &s.movers[i])
		}
		g.suspects, g.next = g.next, g.suspects
	}
}

// refit makes the tree hold the paths that were really taken.
func (s *scene) refit() {
	escaped := false
	for i := range s.level {
		if m := &s.movers[i]; s.ready[i] && m.awake {
			m.sweep(0)
			if box := &s.tree.boxes[i]; !box.Contains(m.swept.Min) || !box.Contains(m.swept.Max) {
				include(box, &m.swept)
				escaped = true
			}
		}
	}
	if escaped {
		s.tree.reset()
	}
}

// confine keeps a ball at the core of each of a body's pieces from meeting any triangle.
func (g *guard) confine(s *scene, m *mover) {
	const tries = 4
	for try := range tries + 1 {
		back, crossed := g.crossing(s, m)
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

// crossing returns a move that puts a core back on its own side of the first triangle that it meets.
func (g *guard) crossing(s *scene, m *mover) (back vec, crossed bool) {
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
			if j < s.level && !overlap(&solid.swept, &box) {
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

// separate stops a body and another mover early, if they would sink deep into each other.
func (g *guard) separate(s *scene, p *approach, i, j int32) {
	a, b := &s.movers[i], s.mover(j)
	if !a.blocks(b) {
		return
	}
	share := 1.0
	for k := range a.pieces {
		for l := range b.pieces {
			share = convex.Min(share, safeShare(p, &a.pieces[k], &b.pieces[l], &a.path, &b.path))
		}
	}
	// Holding a body back does not get it out of a character's way.
	if share == 1 || b.character != nil && b.path.linear.Len() > a.path.linear.Len() {
		return
	}
	for _, k := range [2]int32{i, j} {
		if m := &s.movers[k]; m.awake && m.body != nil {
			m.path.linear, m.path.angular = m.path.linear.Scale(share), m.path.angular.Scale(share)
			g.next = append(g.next, k)
		}
	}
}

// safeShare returns how much of their paths two pieces can take.
func safeShare(p *approach, a, b *convex.Convex, pathA, pathB *path) float64 {
	allowed := float64(convex.Min(a.Inner, b.Inner) / 2)
	if pathA.linear.Sub(pathB.linear).Len() < allowed/4 || apart(a, b, pathA, pathB, 0) || !p.find(a, b, pathA, pathB, 0) || !p.hit {
		return 1
	}
	closing := -p.opening(p.Nearest(p.a, p.b, &p.Separation), pathA, pathB)
	further := float64(closing * (1 - p.time))
	// Pieces that were put inside each other must be free to work their way out.
	if further-p.Gap < allowed || further < allowed/4 || -p.Gap > 2*allowed && further < 2*allowed {
		return 1
	}
	return p.time + convex.Max(float64(allowed/8)+p.Gap, 0)/closing
}
