package rigid

import "github.com/gaitnet/gait/internal/sim/rigid/convex"

// seeder guesses an island's first impulses by passing each body's weight down to what it rests
// on. For a stack the guess is exact, where iterations from nothing would let it sag and sway.
type seeder struct {
	loads    []load
	supports []support
	// order lists the grounded members, each after all that it rests on.
	order []int32
}

// load is the weight on a member, its own included.
type load struct {
	weight float64
	// moment is the sum of each weight times its arm.
	moment vec
	// first is its first support, or -1.
	first             int32
	visited, grounded bool
}

// support is a point on which a member rests.
type support struct {
	constraint *constraint
	point      int
	// arm is from the member's centre, and armBelow from that of what is below.
	arm, armBelow vec
	below         *mover
	share         float64
	next          int32
}

func (s *seeder) seed(is *island, h float64) {
	if len(is.constraints) == 0 {
		return
	}
	s.loads, s.supports, s.order = resize(s.loads, len(is.members)), s.supports[:0], s.order[:0]
	for i := range is.members {
		s.loads[i] = load{weight: is.members[i].gravity * h / is.members[i].inverseMass.X, first: -1}
	}
	for i := range is.constraints {
		s.addSupports(&is.constraints[i])
	}
	for i := range s.loads {
		s.visit(int32(i))
	}
	for n := len(s.order) - 1; n >= 0; n-- {
		if l := &s.loads[s.order[n]]; l.weight > 0 && s.share(l) {
			s.pass(l)
		}
	}
	for i := range is.constraints {
		c := &is.constraints[i]
		var press vec
		for j := range c.count {
			press = press.Add(c.points[j].row.Scale(c.impulse.points[j]))
		}
		c.apply(press, c.impulse.rub)
	}
}

func (s *seeder) addSupports(c *constraint) {
	const steepest = 0.5
	above, below := c.a, c.b
	if c.normal.Y < 0 {
		above, below = below, above
	}
	if c.normal.Y*c.normal.Y < steepest*steepest || !above.awake || c.b.character != nil {
		return
	}
	l := &s.loads[above.place]
	for i := range c.count {
		if c.points[i].gap > skin {
			continue
		}
		arm := c.manifold.points[i].At
		armBelow := arm.Add(c.manifold.offset)
		if above == c.b {
			arm, armBelow = armBelow, arm
		}
		s.supports = append(s.supports, support{})
		p := &s.supports[len(s.supports)-1]
		p.constraint, p.point, p.arm, p.armBelow, p.below, p.next = c, i, arm, armBelow, below, l.first
		l.first = int32(len(s.supports) - 1)
	}
}

// visit reports whether a member rests on something immovable, directly or not. Only supports that do get a share.
func (s *seeder) visit(member int32) bool {
	l := &s.loads[member]
	if l.visited {
		return l.grounded
	}
	l.visited = true
	grounded := false
	for i := l.first; i >= 0; i = s.supports[i].next {
		if p := &s.supports[i]; !p.below.awake || s.visit(p.below.place) {
			p.share, grounded = 1, true
		}
	}
	if grounded {
		l.grounded, s.order = true, append(s.order, member)
	}
	return grounded
}

// share divides a load among its supports as equal springs would, leaving out those that would have to pull.
func (s *seeder) share(l *load) bool {
	const tries = 3
	centre := l.moment.Scale(1 / l.weight)
	row := func(p *support) vec { return vec{X: p.arm.X - centre.X, Y: 1, Z: p.arm.Z - centre.Z} }
	total := 0.0
	for try, pulls := 0, true; pulls && try < tries; try++ {
		var springs convex.Matrix
		for i := l.first; i >= 0; i = s.supports[i].next {
			if p := &s.supports[i]; p.share > 0 {
				springs.AddOuter(row(p), 1)
			}
		}
		// Supports that are in one line leave the tilt about it open.
		springs.AddDiagonal(float64(1e-6*(springs.X.X+springs.Z.Z)) + 1e-9)
		springs.Invert()
		total, pulls = 0, false
		for i := l.first; i >= 0; i = s.supports[i].next {
			if p := &s.supports[i]; p.share > 0 {
				p.share = convex.Max(0, row(p).Dot(springs.Y))
				total, pulls = total+p.share, pulls || p.share == 0
			}
		}
	}
	l.weight /= total
	return total > 0
}

// pass gives each support its share as an upright impulse, and loads what is below.
func (s *seeder) pass(l *load) {
	for i := l.first; i >= 0; i = s.supports[i].next {
		p := &s.supports[i]
		c, weight := p.constraint, float64(p.share*l.weight)
		if p.below.awake {
			below := &s.loads[p.below.place]
			below.weight, below.moment = below.weight+weight, below.moment.Add(p.armBelow.Scale(weight))
		}
		if p.below == c.a {
			weight = -weight
		}
		c.impulse.points[p.point] = weight * c.normal.Y
		if c.friction > 0 {
			c.impulse.rub = c.impulse.rub.Add(vec{X: c.u.Y, Y: c.v.Y}.Scale(weight))
		}
	}
}
