package avoidance

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

const (
	// yieldTime is how many seconds before they would touch that one gives way to another.
	yieldTime = 0.3
	// sidestep is how fast it steps out of the other's line, as a share of how fast it is pushed.
	sidestep = 1.3
	// passedOn is the share of a push that each passes on, so that it dies away in a crowd.
	passedOn = 0.8
	// queueGap is the gap that one keeps behind another, as a multiple of its comfort.
	queueGap = 2.5
)

// demand returns the least speed at which an agent must go away from one that has right of way. Below zero, it may approach.
func (a *Agent) demand(from *Agent, away geom.Vec2, gap float64) float64 {
	push := max(from.intent.Dot(away), from.Vel.Dot(away))
	if a.Role == Resting && (from.Role == Obstacle || from.intent.Dot(away) <= 0 || a.sharesGoalOf(from)) {
		return math.Inf(-1)
	} else if from.takesGoalOf(a) || from.planted() && from.Role == Obstacle {
		return math.Inf(-1) // it has come for this one, or has to get round it
	}
	comfort := a.comfort()
	if a.Role == Resting {
		comfort = 0
	}
	return min(push, float64(push*passedOn)) - max(gap-comfort, 0)/yieldTime
}

// follows reports whether a walker is behind another that is going the same way.
func (a *Agent) follows(n *neighbour) bool {
	return a.Role == Walker && n.Role == Walker && a.Wish.Dot(n.toward) > 0 && n.Wish.Dot(n.toward) > 0 && a.Wish.Dot(n.Wish) > 0
}

// queue keeps a walker behind those whom it follows, whatever their rank. A crowd that pressed would have no room left to make way in.
func (a *Agent) queue() {
	for i := len(a.near) - 1; i >= 0; i-- {
		if n := &a.near[i]; a.follows(n) {
			most := max(n.Vel.Dot(n.toward)+(n.gap-float64(queueGap*a.comfort()))/yieldTime, 0)
			a.intent = a.intent.Sub(n.toward.Scale(max(a.intent.Dot(n.toward)-most, 0)))
		}
	}
}

// giveWay changes the intent so as to make room for those that have had their turn.
func (a *Agent) giveWay(dt float64) {
	// The harder it is pushed, the less it presses on.
	own := a.intent
	a.push = limit{}
	for i := range a.near {
		if n := &a.near[i]; n.decided && !a.passesThrough(n) {
			if demand := a.demand(n.Agent, n.toward.Scale(-1), n.gap); demand > max(-own.Dot(n.toward), -a.push.speed) {
				a.push = limit{n.toward, -demand}
			}
		}
	}
	a.intent = own.Scale(max(1+3*a.push.speed/a.Speed, 0))
	a.queue()
	// The nearest comes last, and so counts most.
	for i := len(a.near) - 1; i >= 0; i-- {
		n := &a.near[i]
		if !n.decided || a.passesThrough(n) {
			continue
		}
		away := n.toward.Scale(-1)
		demand := a.demand(n.Agent, away, n.gap)
		lack := demand - a.intent.Dot(away)
		if lack <= 0 {
			continue
		}
		a.intent = a.intent.Add(away.Scale(lack))
		if speed := n.intent.Len(); demand > 0 && speed > 0 {
			// It leaves by the side that it is on. One that is dead ahead keeps to its own right.
			aside := right(n.intent).Scale(1 / speed)
			side := geom.Clamp(float64(8*aside.Dot(away))-0.5, -1, 1)
			a.intent = a.intent.Add(aside.Scale(float64(side*min(demand, lack)) * sidestep))
		}
		if n.walks() || n.Role == Resting && n.Waited <= dt {
			a.Waited = 0
		}
	}
	a.Give = ease(a.Give, a.intent.Sub(own), dt)
	a.intent = own.Add(a.Give)
	if a.intent != a.Wish {
		a.intent = a.intent.Limit(a.Speed)
	}
}

// takeRank works out a walker's right of way, which is greater the lower its rank. Those who have been getting
// somewhere keep it, so a doorway serves a stream at a time. Among the rest, it goes to the one nearest to its goal.
func (a *Agent) takeRank(dt float64) {
	const seconds, worth = 3, 100 // full headway counts for so many metres
	ahead := a.Wish.AtHeight(0).Unit().Ground()
	a.Headway += float64((a.Vel.Dot(ahead)/a.Speed - a.Headway) * min(dt/seconds, 1))
	a.rank = a.Left - float64(worth*a.Headway)
}
