package rigid

import (
	"sort"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/rigid/convex"
)

// ReportGap is the gap within which a contact is reported though nothing was pushed.
const ReportGap = 0.05

// Contact is a pair that is within [ReportGap] after a step, or that pushed each other in it.
// A pair with a sensor counts only if it overlaps, or did so in passing, and its Gap is negative.
type Contact struct {
	// A is the body that asked, or the lower of two. B is a body, a character, or 0 for the level and platforms.
	A, B int64
	// Normal points from B to A.
	Point, Normal geom.Vec3
	// Gap is as the step ends, and Speed is how fast they were closing before it.
	Gap, Speed, Impulse float64
}

// reporter lists contacts. It measures them afresh, so that asking for them cannot change a result.
type reporter struct {
	contacts []Contact
	near     []int32
}

func (r *reporter) report(s *scene, f *finder) []Contact {
	r.contacts = r.contacts[:0]
	for i, b := range s.bodies {
		if b.Report {
			r.reportBody(s, f, int32(i))
		}
	}
	return r.contacts
}

func (r *reporter) reportBody(s *scene, f *finder, i int32) {
	a := s.mover(i)
	box := s.tree.boxes[i].Grow(cube(ReportGap))
	r.near = append(append(r.near[:0], s.tree.query(&box)...), s.level)
	first := len(r.contacts)
	for _, j := range r.near {
		b := s.mover(j)
		if j <= i && b.body.Report || !a.meets(b) {
			continue
		}
		c := Contact{A: a.body.ID, Gap: 1e9}
		switch {
		case b.body != nil:
			c.B = b.body.ID
		case b.character != nil:
			c.B = b.character.ID
		}
		r.measure(&c, f, a, b)
		addPushes(&c, s, f, i, j)
		if c.Gap < 0 || !a.senses(b) && (c.Gap <= ReportGap || c.Impulse > 0) {
			r.insert(first, &c)
		}
	}
}

// insert keeps a body's contacts in order, and makes one of those with the level and platforms.
func (r *reporter) insert(first int, c *Contact) {
	at := len(r.contacts)
	for at > first && r.contacts[at-1].B > c.B {
		at--
	}
	if at == first || r.contacts[at-1].B != c.B {
		r.contacts = append(r.contacts, *c)
		copy(r.contacts[at+1:], r.contacts[at:])
		r.contacts[at] = *c
		return
	}
	old := &r.contacts[at-1]
	gap, impulse := min(old.Gap, c.Gap), old.Impulse+c.Impulse
	if c.Impulse > old.Impulse || c.Impulse == old.Impulse && c.Gap < old.Gap {
		*old = *c
	}
	old.Gap, old.Impulse = gap, impulse
}

// measure finds where a body and another mover are nearest as the step ends.
func (r *reporter) measure(c *Contact, f *finder, a, b *mover) {
	p := &f.approach
	offer := func() {
		if p.Gap < c.Gap {
			c.Gap, c.Normal, c.Point = p.Gap, p.Normal, p.Nearest(p.a, p.b, &p.Separation)
			c.Speed = a.speedTo(b, c.Point.Sub(p.centre(&a.path)), c.Point.Sub(p.centre(&b.path)), c.Normal)
		}
	}
	for i := range a.pieces {
		piece := &a.pieces[i]
		for j := range b.pieces {
			other := &b.pieces[j]
			if apart(piece, other, &a.path, &b.path, ReportGap) {
				continue
			}
			p.moveTo(1, piece, other, &a.path, &b.path)
			offer()
			if p.Gap >= 0 && a.senses(b) && passesThrough(p, piece, other, &a.path, &b.path) {
				offer()
			}
		}
		if b.solid != nil {
			f.ground.measure(p, piece, &a.path, 1, b, ReportGap, offer)
		}
	}
}

// passesThrough reports whether two pieces that start apart overlap on the way, and leaves the approach there.
func passesThrough(p *approach, a, b *convex.Convex, pathA, pathB *path) bool {
	if !p.find(a, b, pathA, pathB, 0) || !p.hit || p.Gap < 0 && p.time == 0 {
		return false
	}
	closing := -p.opening(p.Nearest(p.a, p.b, &p.Separation), pathA, pathB)
	if closing <= 0 {
		return false
	}
	p.moveTo(min(p.time+2*skin/closing, 1), a, b, pathA, pathB)
	return p.Gap < 0
}

// speedTo returns how fast two movers were closing before the step.
func (m *mover) speedTo(other *mover, arm, otherArm, normal vec) float64 {
	return other.start.at(otherArm).Sub(m.start.at(arm)).Dot(normal)
}

// addPushes adds up a pair's impulses, and moves the contact to where the greatest was.
func addPushes(c *Contact, s *scene, f *finder, i, j int32) {
	key := (&pair{a: min(i, j), b: max(i, j)}).key()
	at := sort.Search(len(f.pairs), func(at int) bool { return f.pairs[at].key() >= key })
	if at == len(f.pairs) || f.pairs[at].key() != key {
		return
	}
	p, most := &f.pairs[at], 0.0
	a, b := &s.movers[p.a], &s.movers[p.b]
	for k := p.from; k < p.to; k++ {
		m := &f.manifolds[k]
		if m.impulse <= 1e-12 {
			continue
		}
		c.Impulse += m.impulse
		if m.impulse > most {
			arm := m.middle()
			most, c.Point, c.Normal = m.impulse, a.path.centre.Add(a.path.linear).Add(arm), m.normal
			c.Speed = a.speedTo(b, arm, arm.Add(m.offset), m.normal)
			if j < i {
				c.Normal = c.Normal.Scale(-1)
			}
		}
	}
	if c.Gap > 1e8 { // it has left all triangles behind
		c.Gap = 2 * ReportGap
	}
}
