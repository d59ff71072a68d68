package avoidance

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

const (
	// horizon is how many seconds ahead a walker looks.
	horizon = 1.2
	// These are the cosines of the furthest that it turns from its path: for those who may yet move, and for those who stand.
	widestTurn, widestDetour = 0.5, -0.1
	// keepRight and keepSide favour a side, so that two who meet choose alike, and neither changes its mind.
	keepRight, keepSide = 0.03, 0.25
)

// sight returns the widest gap across which it heeds others.
func (a *Agent) sight() float64 {
	if a.Role == Resting {
		return float64(a.Speed*yieldTime) + a.Radius
	}
	return float64(a.Speed*horizon) + a.Radius
}

// lookAhead sets the intent to the wish, turned to miss those whom that would meet.
func (a *Agent) lookAhead(dt float64) {
	a.Turn = ease(a.Turn, a.clearWay().Sub(a.Wish), dt)
	a.intent = a.Wish.Add(a.Turn.Limit(float64(2 * a.Wish.Len())))
}

// clearWay returns the velocity nearest to the wish that meets nobody, or the wish if there is none.
func (a *Agent) clearWay() geom.Vec2 {
	speed := a.Wish.Len()
	if speed == 0 || a.firstMet(a.Wish) == nil {
		return a.Wish
	}
	ahead, best, most := a.Wish.Scale(1/speed), a.Wish, math.Inf(-1)
	for _, side := range [...]float64{1, -1} {
		v, seconds, ok := a.passOn(side)
		if !ok {
			continue
		}
		score := v.Dot(ahead)/speed + float64(side*keepRight) + float64(side*geom.Clamp(a.Turn.Dot(right(ahead))/speed, -keepSide, keepSide))
		if score <= most {
			continue
		}
		// A way round that ends at a wall or a ledge is no way round.
		if _, _, found := a.Floor.Edge(a.Pos, v.Scale(seconds)); !found {
			best, most = v, score
		}
	}
	return best
}

// passOn turns the wish to one side until it meets nobody. It also returns how long passing them takes.
func (a *Agent) passOn(side float64) (v geom.Vec2, seconds float64, ok bool) {
	v, speed, widest := a.Wish, a.Wish.Len(), widestDetour
	for range a.near {
		n := a.firstMet(v)
		if n == nil {
			break
		}
		if !n.planted() && !n.sharesGoalOf(a) {
			widest = widestTurn
		}
		// Seen from the other, it goes along the tangent, a little wide so as not to meet that one again.
		sin := min(1.01*a.berth(n)/n.distance, 1)
		tangent := n.toward.Scale(math.Sqrt(1-float64(sin*sin)) - 0.001).Add(right(n.toward).Scale(float64(side * sin)))
		along, across := n.Vel.Dot(tangent), n.Vel.Dot(right(tangent))
		spare := float64(speed*speed) - float64(across*across)
		if spare <= 0 || math.Sqrt(spare) <= along {
			return v, 0, false
		}
		closing := math.Sqrt(spare) - along
		v, seconds = n.Vel.Add(tangent.Scale(closing)), max(seconds, min(n.distance/closing, horizon))
		if v.Dot(a.Wish) < float64(widest*speed*speed) {
			return v, 0, false
		}
	}
	return v, seconds, a.firstMet(v) == nil
}

// berth returns how far from a neighbour's centre it means to pass.
func (a *Agent) berth(n *neighbour) float64 { return a.Radius + n.Radius + a.comfort() }

// firstMet returns the nearest neighbour that it would meet at a velocity, before its next corner.
func (a *Agent) firstMet(v geom.Vec2) *neighbour {
	seconds := min(horizon, a.Leg/v.Len())
	for i := range a.near {
		n := &a.near[i]
		relative := v.Sub(n.Vel)
		closing := relative.Dot(n.toward)
		if closing <= 0 || n.takesGoalOf(a) || a.passesThrough(n) {
			continue
		}
		nearest := min(closing*n.distance/relative.Dot(relative), seconds)
		miss, berth := n.toward.Scale(n.distance).Sub(relative.Scale(nearest)), a.berth(n)
		if miss.Dot(miss) < float64(berth*berth) {
			return n
		}
	}
	return nil
}
