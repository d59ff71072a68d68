package rigid

import (
	"github.com/gaitnet/gait/internal/sim/rigid/convex"
)

// manifold is a patch where a body touches something, or may in this step.
type manifold struct {
	// normal points at the body.
	normal vec
	// points are arms from the body's centre. Adding offset makes them arms from the other's.
	points [4]convex.Point
	count  int
	offset vec
	// impulse is what the step applied along the normal.
	impulse float64
}

// pair is a body and a mover with a higher number, and their manifolds.
type pair struct {
	a, b, from, to int32
	// next is the island's next pair, or -1.
	next int32
}

func (p *pair) key() int64 { return int64(p.a)<<32 | int64(p.b) }

// finder finds a step's contacts, and wakes what they touch.
type finder struct {
	pairs     []pair
	manifolds []manifold
	approach  approach
	ground    ground
}

func (f *finder) find(s *scene) {
	f.pairs, f.manifolds = f.pairs[:0], f.manifolds[:0]
	for i := int32(len(s.bodies)); i < s.level; i++ {
		f.disturb(s, i)
	}
	for n := 0; n != len(s.awake); n++ { // the list grows as bodies wake
		f.search(s, s.awake[n])
	}
	sortBy(f.pairs, (*pair).key)
}

// search finds an awake body's pairs with all that has not been searched yet.
func (f *finder) search(s *scene, i int32) {
	// Bodies that are spawned in one place part from a few others at a time, or memory would grow with their square.
	const mostDeep = 12
	m, deep := &s.movers[i], 0
	m.searched = true
	if m.body.Sensor {
		return
	}
	for _, j := range s.tree.query(&m.swept) {
		other, first := s.mover(j), len(f.manifolds)
		if other.searched || !f.addPair(s, min(i, j), max(i, j)) {
			continue
		}
		if other.body != nil && other.awake && f.manifolds[first].least() < -convex.Min(m.inner, other.inner)/4 {
			deep++
			if deep > mostDeep {
				f.pairs, f.manifolds = f.pairs[:len(f.pairs)-1], f.manifolds[:first]
			}
		}
		if other.asleep() {
			s.wake(j)
		}
	}
	f.addPair(s, i, s.level)
}

// disturb wakes the bodies that a character or a platform moves against, and stops a character at those that are immovable.
func (f *finder) disturb(s *scene, i int32) {
	m := &s.movers[i]
	if !m.moving() {
		return
	}
	for _, j := range s.tree.query(&m.swept) {
		if int(j) >= len(s.bodies) {
			continue
		}
		switch body := s.mover(j); {
		case body.asleep():
			first := len(f.manifolds)
			f.collide(s, body, m)
			for k := first; k < len(f.manifolds) && !body.awake; k++ {
				if m.solid != nil || f.manifolds[k].pushedBy(m.path.linear) {
					s.wake(j)
				}
			}
			f.manifolds = f.manifolds[:first]
		case !body.awake && m.awake:
			f.addPair(s, j, i)
		}
	}
}

func (s *scene) wake(i int32) {
	s.movers[i].wake(&s.clock)
	s.bodies[i].Wake()
	s.awake = append(s.awake, i)
}

// least returns the least gap.
func (m *manifold) least() float64 {
	least := m.points[0].Gap
	for i := 1; i < m.count; i++ {
		least = convex.Min(least, m.points[i].Gap)
	}
	return least
}

// pushedBy reports whether a move of the other side closes the gap.
func (m *manifold) pushedBy(move vec) bool {
	const touch = 0.005
	closing := move.Dot(m.normal)
	for _, p := range m.points[:m.count] {
		if closing > 1e-5 && p.Gap < closing+touch {
			return true
		}
	}
	return false
}

func (f *finder) addPair(s *scene, a, b int32) bool {
	first := len(f.manifolds)
	f.collide(s, &s.movers[a], &s.movers[b])
	if len(f.manifolds) == first {
		return false
	}
	f.pairs = append(f.pairs, pair{a: a, b: b, from: int32(first), to: int32(len(f.manifolds))})
	return true
}

// collide adds the manifolds between a body and another mover.
func (f *finder) collide(s *scene, a, b *mover) {
	if !a.blocks(b) || b != &s.movers[s.level] && !overlap(&a.swept, &b.swept) {
		return
	}
	p := &f.approach
	for i := range a.pieces {
		if b.solid != nil {
			f.manifolds = f.ground.collide(f.manifolds, p, &a.pieces[i], a, b, s.near)
		}
		for j := range b.pieces {
			if len(a.pieces)+len(b.pieces) > 2 && apart(&a.pieces[i], &b.pieces[j], &a.path, &b.path, s.near) {
				continue
			}
			if p.find(&a.pieces[i], &b.pieces[j], &a.path, &b.path, s.near) {
				points := p.patch(&a.path, &b.path)
				f.manifolds = addManifolds(f.manifolds, points, p.Normal, p.centre(&a.path).Sub(p.centre(&b.path)))
			}
		}
	}
}

// addManifolds adds one manifold for a patch, or more if four points are not enough.
func addManifolds(to []manifold, points []convex.Point, normal, offset vec) []manifold {
	for i := 0; i < 3 && len(points) > 0; i++ {
		var chosen []convex.Point
		chosen, points = convex.Reduce(points, normal)
		to = append(to, manifold{})
		m := &to[len(to)-1]
		m.normal, m.offset, m.count = normal, offset, copy(m.points[:], chosen)
	}
	return to
}
