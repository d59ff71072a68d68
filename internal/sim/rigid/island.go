package rigid

import "github.com/gaitnet/gait/internal/sim/rigid/convex"

const (
	// slop is the overlap that is left alone.
	slop = 0.002
	// partingSpeed is the fastest that an overlap is undone.
	partingSpeed = 2
	// leastBorne is the change in a body's speed, in one step, that shows that a character holds it up.
	leastBorne = 0.002
)

// island solves one island at a time.
type island struct {
	effort
	members     []member
	constraints []constraint
	seeder      seeder
	unbounced   []unbounced
	// still is the shift of all that is not a member.
	still motion
}

type member struct {
	*mover
	// solved is what is being solved for: the velocity, or else shift, the move that undoes overlaps.
	solved *motion
	shift  motion
	// held is what contacts added to the velocity in the last substep. free is the velocity without it.
	held, free motion
	// last is what solved was after the iteration before.
	last motion
	// unbounced is the velocity before the bounce.
	unbounced motion
	// drag is what damping leaves of the velocity and the spin in a substep.
	drag, spinDrag float64
	planned        vec
	// These sum its contacts' impulses as vectors and by size.
	netImpulse   vec
	grossImpulse float64
}

func (is *island) solve(s *scene, root int32, f *finder) {
	is.gather(s, root, f)
	is.effort = effortFor(is.constraints)
	for step := range s.substeps {
		is.accelerate(s.h)
		if step == 0 {
			is.seeder.seed(is, s.h)
		}
		miss := is.converge()
		if step == 0 {
			s.movers[root].miss = miss
		}
		is.advance(s.h)
	}
	is.bounce(s.dt)
	is.easePinches()
	is.part(s.dt)
	for i := range is.members {
		m := &is.members[i]
		m.path.linear = limit(m.path.linear, MaxSpeed*s.dt)
		m.path.angular = limit(m.path.angular, m.maxSpin(&s.clock)*s.dt)
		m.suspect = m.suspect || m.path.linear.Sub(m.planned).Len() > m.inner/4
	}
}

func (is *island) gather(s *scene, root int32, f *finder) {
	is.members, is.constraints = is.members[:0], is.constraints[:0]
	for i := root; i >= 0; i = s.movers[i].next {
		is.members = append(is.members, member{})
		m := &is.members[len(is.members)-1]
		m.mover = &s.movers[i]
		m.place, m.solved, m.drag, m.spinDrag, m.planned = int32(len(is.members)-1), &m.vel, 1, 1, m.path.linear
		m.path.motion = motion{}
		if b := m.body; b != nil {
			// What does not fall, such as a vehicle on its wheels, can hold up the rest.
			s.movers[root].anchored = s.movers[root].anchored || s.gravity*b.GravityScale == 0
			m.drag, m.spinDrag = 1/(1+float64(s.h*convex.Max(0, b.Damping))), 1/(1+float64(s.h*convex.Max(0, b.SpinDamping)))
		}
	}
	count := 0
	for i := s.movers[root].firstPair; i >= 0; i = f.pairs[i].next {
		count += int(f.pairs[i].to - f.pairs[i].from)
	}
	is.constraints = resize(is.constraints, count)
	c := is.constraints
	for i := s.movers[root].firstPair; i >= 0; i = f.pairs[i].next {
		p := &f.pairs[i]
		a, b := &s.movers[p.a], &s.movers[p.b]
		a.touched, b.touched = true, true
		s.movers[root].anchored = s.movers[root].anchored || !a.awake || !b.awake || b.character != nil
		a.carried = a.carried || b.solid != nil && b.moving()
		for j := p.from; j < p.to; j, c = j+1, c[1:] {
			c[0].prepare(a, b, &f.manifolds[j], s.h)
		}
	}
}

// accelerate starts a substep with gravity, damping, and the last substep's impulses over again.
func (is *island) accelerate(h float64) {
	for i := range is.members {
		m := &is.members[i]
		m.free.linear, m.free.angular = m.vel.linear.Scale(m.drag), m.vel.angular.Scale(m.spinDrag)
		m.free.linear.Y -= float64(m.gravity * h)
		m.vel.linear, m.vel.angular = m.free.linear.Add(m.held.linear), m.free.angular.Add(m.held.angular)
	}
}

// advance ends a substep.
func (is *island) advance(h float64) {
	for i := range is.members {
		m := &is.members[i]
		m.held.linear, m.held.angular = m.vel.linear.Sub(m.free.linear), m.vel.angular.Sub(m.free.angular)
		m.path.linear, m.path.angular = m.path.linear.Add(m.vel.linear.Scale(h)), m.path.angular.Add(m.vel.angular.Scale(h))
	}
	inverseH := 1 / h
	for i := range is.constraints {
		is.constraints[i].advance(h, inverseH)
	}
}

// part undoes some of each overlap by moving the bodies, which gives them no speed.
func (is *island) part(dt float64) {
	deepest := 0.0
	for i := range is.constraints {
		c := &is.constraints[i]
		for j := range c.count {
			depth := -c.points[j].gap
			deepest = convex.Max(deepest, depth)
			c.a.suspect, c.b.suspect = c.a.suspect || depth > c.a.inner/4, c.b.suspect || depth > c.b.inner/4
		}
	}
	if deepest < slop+skin {
		return
	}
	for i := range is.members {
		is.members[i].solved = &is.members[i].shift
	}
	shift := func(m *mover) *motion {
		if m.awake {
			return is.members[m.place].solved
		}
		return &is.still
	}
	for i := range is.constraints {
		c := &is.constraints[i]
		c.velA, c.velB, c.friction, c.impulse = shift(c.a), shift(c.b), 0, impulses{}
		for j := range c.count {
			p := &c.points[j]
			p.target = -convex.Max(p.gap, 0) / dt
			if p.gap < -slop {
				p.target = convex.Min((-p.gap-slop)/(2*dt), partingSpeed)
			}
		}
	}
	is.converge()
	for i := range is.members {
		if m := &is.members[i]; m.body != nil {
			m.path.linear = m.path.linear.Add(limit(m.shift.linear, 2*partingSpeed).Scale(dt))
			m.path.angular = m.path.angular.Add(limit(m.shift.angular, 2*partingSpeed/m.body.Shape.reach).Scale(dt))
		}
	}
}
