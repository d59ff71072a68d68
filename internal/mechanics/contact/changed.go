package contact

import "github.com/gaitnet/gait/geom"

// A replay steps only the neighbours that it can change: those that were mispredicted, and any that
// those or the player come near, on their old paths or their new. The rest keep their saved states.

// course is where something was in a tick as it was last predicted, and from where it now starts that tick.
type course struct {
	old, start geom.Box
}

// courseOf returns a course that is wide enough for all that a step at some speed can touch.
func (ps *predictedSet) courseOf(old, start geom.Box, speed float64) course {
	margin := 0.4 + 2*speed/float64(ps.scene.Stage.Hz)
	return course{Grown(old, margin), Grown(start, margin)}
}

// spreadChanges marks the neighbours that a tick of a replay can change. Own is the player's course, or nil.
func (ps *predictedSet) spreadChanges(tick int64, own *course) {
	changed, unchanged := ps.changed[:0], ps.unchanged[:0]
	for _, p := range ps.all {
		// One that is new, and ahead, has no saved steps by which to rule it out.
		p.changed = p.changed || !p.holds(tick) && tick > p.exact || tick <= p.first
		if !p.changed {
			unchanged = append(unchanged, p)
		} else if p.holds(tick - 1) {
			changed = append(changed, p)
		}
	}
	infect := func(from *Member, characters, bodies *course) {
		left := unchanged[:0]
		for _, p := range unchanged {
			by := characters
			if p.Body != nil {
				by = bodies
			}
			p.changed = p.holds(tick-1) && (by.meets(p.bounds.At(tick-1), p.bounds.At(tick)) || from != nil && (carries(from, &p.Member) || carries(&p.Member, from)))
			if p.changed {
				changed = append(changed, p)
			} else {
				left = append(left, p)
			}
		}
		unchanged = left
	}
	if own != nil {
		infect(nil, own, &course{Grown(own.old, MaxReach), Grown(own.start, MaxReach)})
	}
	for i := 0; i < len(changed) && len(unchanged) > 0; i++ {
		p := changed[i]
		ps.load(p, tick-1)
		old := &p.Bounds
		if p.holds(tick) {
			old = p.bounds.At(tick)
		}
		c := ps.courseOf(*old, p.Bounds, p.speed())
		infect(&p.Member, &c, &c)
	}
	ps.changed, ps.unchanged = changed, unchanged
}

func (c *course) meets(from, to *geom.Box) bool {
	return overlap(&c.start, from) || overlap(&c.start, to) || overlap(&c.old, from) || overlap(&c.old, to)
}

func carries(holder, m *Member) bool { return m.Body != nil && m.Body.Holder() == holder.ID }

func (m *Member) speed() float64 {
	if m.Body != nil {
		return m.Body.Speed()
	}
	return m.Character.Vel.Len()
}
