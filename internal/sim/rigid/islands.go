package rigid

import "github.com/gaitnet/gait/internal/sim/rigid/convex"

// islands groups the movers that can push each other. Each island lists its movers and its pairs in order.
type islands struct{ roots []int32 }

func (is *islands) build(s *scene, pairs []pair) {
	for _, p := range pairs {
		if s.movers[p.a].awake && s.movers[p.b].awake {
			a, b := s.root(p.a), s.root(p.b)
			s.movers[max(a, b)].parent = min(a, b)
		}
	}
	is.roots = is.roots[:0]
	for i := range s.level {
		if m := &s.movers[i]; s.ready[i] && m.awake {
			m.next, m.firstPair = -1, -1
			if m.parent == i {
				is.roots = append(is.roots, i)
			}
		}
	}
	for i := s.level - 1; i >= 0; i-- {
		if m := &s.movers[i]; s.ready[i] && m.awake && m.parent != i {
			root := &s.movers[s.root(i)]
			m.next, root.next = root.next, i
		}
	}
	for i := len(pairs) - 1; i >= 0; i-- {
		member := pairs[i].a
		if !s.movers[member].awake {
			member = pairs[i].b
		}
		root := &s.movers[s.root(member)]
		pairs[i].next, root.firstPair = root.firstPair, int32(i)
	}
}

func (s *scene) root(i int32) int32 {
	for m := &s.movers[i]; m.parent != i; m = &s.movers[i] {
		m.parent = s.movers[m.parent].parent
		i = m.parent
	}
	return i
}

// finish writes an island's results, and puts it to sleep if all its bodies have been still for half a second.
func finish(s *scene, root int32) {
	patience := uint8(min(s.hz/2+1, asleep-1))
	sleepy := true
	for i := root; i >= 0; i = s.movers[i].next {
		m := &s.movers[i]
		if m.character != nil {
			if m.touched {
				m.character.Vel.X, m.character.Vel.Z = m.vel.linear.X, m.vel.linear.Z
			}
			continue
		}
		b := m.body
		b.Rot = roundRot(turned(b.Rot, m.path.angular))
		b.Pos = m.path.centre.Add(m.path.linear)
		if b.Shape.centre != (vec{}) {
			b.Pos = b.Pos.Sub(b.Rot.Rotate(b.Shape.centre))
		}
		b.Vel, b.Spin = m.vel.linear, limit(m.vel.angular, m.maxSpin(&s.clock))
		b.Round()
		if m.still(&s.movers[root], &s.clock) {
			b.Rest = min(b.Rest+1, patience)
		} else {
			b.Rest = 0
		}
		sleepy = sleepy && b.Rest == patience
	}
	for i := root; i >= 0 && sleepy; i = s.movers[i].next {
		if b := s.movers[i].body; b != nil {
			b.Sleep()
		}
	}
}

// still reports whether a body was as good as at rest in this step.
func (m *mover) still(root *mover, c *clock) bool {
	// What is round may really roll or drift this slowly. What has corners is only trembling.
	slow := 0.04
	if !m.touched || m.pieces[0].Radius > 0 && len(m.pieces) == 1 {
		slow = 0.015
	}
	// A deep pile never quite converges, and would creep for ever if rest were not forced on it.
	slow += convex.Min(float64(20*root.miss), 0.25)
	speed := func(of *motion) float64 {
		return convex.Max(of.linear.Len(), of.angular.Len()*m.body.Shape.reach)
	}
	return !m.carried && root.anchored && speed(&m.vel) < slow && speed(&m.path.motion) < slow*c.dt
}
