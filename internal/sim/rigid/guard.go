package rigid

import (
	"github.com/gaitnet/gait/internal/sim/rigid/convex"
)

// guard takes back moves that went through something. Contacts prevent nearly all of them, but
// not those of a body that was hit within the step, or that is squeezed harder than it can resist.
// Velocities stay as they are, for the next step's contacts to deal with.
type guard struct {
	suspects, next []int32
}

func (g *guard) run(s *scene, f *finder) {
	const maxRounds = 16
	g.suspects = g.suspects[:0]
	for _, i := range s.awake {
		m := &s.movers[i]
		if m.body.Sensor {
			continue
		}
		if m.suspect || m.path.linear.Len()+m.path.whirl() > m.inner/4 {
			confine(s, m)
			keepShallow(s, f, m)
		}
		if m.suspect {
			g.suspects = append(g.suspects, i)
		}
	}
	s.refit()
	for round := 0; round < maxRounds && len(g.suspects) > 0; round++ {
		sortNumbers(g.suspects)
		g.next = g.next[:0]
		for n, i := range g.suspects {
			if n > 0 && i == g.suspects[n-1] {
				continue
			}
			for _, j := range s.tree.query(&s.movers[i].swept) {
				if i != j {
					g.separate(s, &f.approach, i, j)
				}
			}
		}
		for _, i := range g.next {
			confine(s, &s.movers[i])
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
