package rigid

import "github.com/gaitnet/gait/internal/sim/rigid/convex"

// pinchGain is the speed that a body may gain in a step without being looked at for a pinch.
const pinchGain = 2

// easePinches slows each body that was squeezed out from between two things. A rigid wedge multiplies speed without limit,
// so a ball would leave a runner and a wall at 50 m/s. It still gets out of the way, but keeps no more speed than a hit could give.
func (is *island) easePinches() {
	var fastest fastestTwo
	summed := false
	for i := range is.members {
		m := &is.members[i]
		if change := m.vel.linear.Sub(m.start.linear); m.body == nil || change.Dot(change) <= pinchGain*pinchGain {
			continue
		}
		if !summed {
			fastest, summed = is.sumImpulses(), true
		}
		// Its contacts mostly cancel out.
		if m.netImpulse.Len() < m.grossImpulse/2 {
			own := m.start.linear.Len()
			hit := float64(2*fastest.besides(m.mover)) + float64(own*convex.Clamp(m.body.Bounce, 0, 1))
			m.vel.linear = limit(m.vel.linear, convex.Max(own+pinchGain, hit))
		}
	}
}

// sumImpulses adds up each member's impulses, and returns what was fastest at any contact before the step.
func (is *island) sumImpulses() (fastest fastestTwo) {
	add := func(m *mover, arm, impulse vec) {
		fastest.add(m, m.start.at(arm).Len())
		if m.awake {
			member := &is.members[m.place]
			member.netImpulse, member.grossImpulse = member.netImpulse.Add(impulse), member.grossImpulse+impulse.Len()
		}
	}
	for i := range is.constraints {
		c := &is.constraints[i]
		add(c.a, c.armA, c.normal.Scale(c.manifold.impulse))
		add(c.b, c.armB, c.normal.Scale(-c.manifold.impulse))
	}
	return fastest
}

// fastestTwo holds the greatest speed of all, and the greatest of any other mover.
type fastestTwo struct {
	leader        *mover
	first, second float64
}

func (f *fastestTwo) add(m *mover, speed float64) {
	switch {
	case m == f.leader:
		f.first = convex.Max(f.first, speed)
	case speed > f.first:
		f.leader, f.first, f.second = m, speed, f.first
	default:
		f.second = convex.Max(f.second, speed)
	}
}

func (f *fastestTwo) besides(m *mover) float64 {
	if m == f.leader {
		return f.second
	}
	return f.first
}
