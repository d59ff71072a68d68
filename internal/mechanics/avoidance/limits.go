package avoidance

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

// limit is the most speed that an agent may have in one direction. Only a push is negative, so standing still breaks no other.
type limit struct {
	toward geom.Vec2
	speed  float64
}

// parallel is a product of two vectors that is only rounding noise.
const parallel = 1e-9

// keepClear sets the choice to the velocity nearest to the intent from which the agent can stop short of everything.
func (c *Crowd) keepClear(a *Agent, dt float64) {
	c.limits = c.limits[:0]
	for i := range a.near {
		n := &a.near[i]
		// Each of two has half the gap. Those who start well inside each other may leave by any way.
		if speed := a.stoppable(float64(n.gap/2), dt); speed < a.Speed && !a.passesThrough(n) && n.distance > -n.gap {
			c.limits = append(c.limits, limit{n.toward, speed})
		}
	}
	a.Choice = nearestWithin(c.limits, a.intent)
	if a.Choice == a.Wish {
		return
	}
	// Its path is known to be safe, so it can always go along that as far as others let it.
	share := geom.Clamp(a.intent.Dot(a.Wish)/max(a.Wish.Dot(a.Wish), parallel), 0, 1)
	for _, l := range c.limits {
		if closing := a.Wish.Dot(l.toward); closing > l.speed {
			share = min(share, l.speed/closing)
		}
	}
	onPath, intent := a.Wish.Scale(share), a.intent
	if c.keepToFloor(a, dt) && onPath.Sub(intent).Len() < a.Choice.Sub(intent).Len() {
		a.Choice = onPath
	}
}

// keepToFloor adds a limit for each wall or ledge that the choice leads to, and reports whether there was any.
func (c *Crowd) keepToFloor(a *Agent, dt float64) (limited bool) {
	people, margin := len(c.limits), float64(a.comfort()/2)
	for range 3 {
		speed := a.Choice.Len()
		if speed == 0 {
			return limited
		}
		distance, normal, found := a.Floor.Edge(a.Pos, a.Choice.Scale((a.stopping(speed, dt)+margin)/speed))
		wall := limit{normal.Scale(-1), 0}
		wall.speed = a.stoppable(float64(distance*a.Choice.Dot(wall.toward))/speed-margin, dt)
		if !found || a.Choice.Dot(wall.toward) <= wall.speed+1e-6 {
			return limited
		}
		c.limits, limited = append(c.limits, wall), true
		// A push against a wall is passed on along it.
		if a.intent != a.Wish {
			var room [4]limit
			a.intent = nearestWithin(append(append(room[:0], a.push), c.limits[people:]...), a.intent).Limit(a.Speed)
		}
		a.Choice = nearestWithin(c.limits, a.intent)
	}
	a.Choice = geom.Vec2{}
	return true
}

// braking is what it can count on, as some of its acceleration may go on turning.
func (a *Agent) braking() float64 {
	if a.Acceleration == 0 {
		return math.MaxFloat32
	}
	return a.Acceleration / 2
}

// stopping returns how far it goes if it takes one step at a speed, and then brakes.
func (a *Agent) stopping(speed, dt float64) float64 {
	return float64(speed*dt) + float64(speed*speed)/float64(2*a.braking())
}

// stoppable is the inverse of stopping.
func (a *Agent) stoppable(distance, dt float64) float64 {
	distance = max(distance, 0)
	return 2 * distance / (dt + math.Sqrt(float64(dt*dt)+2*distance/a.braking()))
}

// nearestWithin returns the velocity nearest to a wish that keeps to the limits, by incremental linear programming.
func nearestWithin(limits []limit, wish geom.Vec2) geom.Vec2 {
	v := wish
	for i, l := range limits {
		if v.Dot(l.toward) <= l.speed {
			continue
		}
		// The answer is on this limit's line, in the stretch that the earlier ones leave.
		origin, along := l.toward.Scale(l.speed), right(l.toward)
		low, high := math.Inf(-1), math.Inf(1)
		for _, earlier := range limits[:i] {
			slope, room := along.Dot(earlier.toward), earlier.speed-origin.Dot(earlier.toward)
			if slope > parallel {
				high = min(high, room/slope)
			} else if slope < -parallel {
				low = max(low, room/slope)
			}
		}
		v = origin.Add(along.Scale(min(max(wish.Dot(along), low), high)))
	}
	return v
}
