package rigid

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/rigid/convex"
)

// unbounced is a constraint as it was before the bounce.
type unbounced struct {
	impulse impulses
	speeds  vec
}

// bounce sends the points that were hit apart, and notes the step's impulses. It comes last, so that the next step sees where they are going.
func (is *island) bounce(dt float64) {
	bounced := false
	for i := range is.constraints {
		c := &is.constraints[i]
		for j := range c.count {
			p := &c.points[j]
			if p.rebound > 0 && p.total > 0 {
				p.target, bounced = p.rebound, true
			}
			// The last substep's impulse is about to be solved again.
			c.manifold.impulse += p.total - c.impulse.points[j]
		}
	}
	if bounced {
		is.rebound(dt)
	}
	for i := range is.constraints {
		c := &is.constraints[i]
		p := &c.impulse.points
		c.manifold.impulse += p[0] + p[1] + p[2] + p[3]
		// A character that walks out from under a sleeping body would leave it hanging.
		if c.b.character != nil && c.manifold.impulse*c.a.inverseMass.X > leastBorne {
			c.a.carried = true
		}
	}
}

// rebound solves for the new targets. Several contacts at once can make energy that way, as when a
// light ball's speed is forced on the heavy ones on each side of it, so it takes back whatever part of the bounce would.
func (is *island) rebound(dt float64) {
	is.unbounced = resize(is.unbounced, len(is.constraints))
	for i := range is.constraints {
		c, was := &is.constraints[i], &is.unbounced[i]
		was.impulse = c.impulse
		was.speeds, _ = c.speeds()
	}
	for i := range is.members {
		is.members[i].unbounced = is.members[i].vel
	}
	is.converge()
	share := is.passiveShare(dt)
	if share == 1 {
		return
	}
	for i := range is.members {
		m := &is.members[i]
		m.vel.linear, m.vel.angular = m.unbounced.linear.Lerp(m.vel.linear, share), m.unbounced.angular.Lerp(m.vel.angular, share)
	}
	for i := range is.constraints {
		points := &is.constraints[i].impulse.points
		for j := range points {
			points[j] = geom.Lerp(is.unbounced[i].impulse.points[j], points[j], share)
		}
	}
}

// passiveShare returns the most of the bounce with which the contacts do no work over the step.
// A contact's work is its impulse times the mean of its speeds before and after, which makes a quadratic in the share.
func (is *island) passiveShare(dt float64) float64 {
	const tolerance = 0.01
	var square, linear, constant float64
	for i := range is.constraints {
		c, was := &is.constraints[i], &is.unbounced[i]
		var pressed, added vec
		for j := range c.count {
			p := &c.points[j]
			pressed, added = pressed.Add(p.row.Scale(p.total)), added.Add(p.row.Scale(c.impulse.points[j]-was.impulse.points[j]))
		}
		before, _ := c.speedsOf(&c.a.start, &c.b.start)
		before.X -= float64(float64((c.a.gravity-c.b.gravity)*c.normal.Y) * dt)
		after, _ := c.speeds()
		sum, gained := before.Add(was.speeds), after.Sub(was.speeds)
		square, linear, constant = square+added.Dot(gained), linear+added.Dot(sum)+pressed.Dot(gained), constant+pressed.Dot(sum)
	}
	if square <= 0 || square+linear+constant <= tolerance*square {
		return 1
	}
	root := math.Sqrt(convex.Max(float64(linear*linear)-float64(4*square*constant), 0))
	return convex.Clamp((root-linear)/(2*square), 0, 1)
}
