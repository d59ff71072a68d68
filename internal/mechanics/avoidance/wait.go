package avoidance

import "github.com/gaitnet/gait/geom"

// These are in seconds of getting nowhere.
const (
	// settleAfter is when a walker stops behind others that have stopped at its goal.
	settleAfter = 0.7
	// squeezeAfter is when it passes through those who stand in its only way.
	squeezeAfter = 1.5
	// stayAfter is when a displaced agent stays where it is.
	stayAfter = 2
)

// wait counts the time for which it has got nowhere.
func (a *Agent) wait(dt float64) {
	if a.Role == Resting && !a.Displaced || a.Pos.Sub(a.Anchor).Len() > a.Radius {
		a.Anchor, a.Waited = a.Pos, 0
	}
	a.Waited += dt
	blocked, inside := false, false
	for i := range a.near {
		n := &a.near[i]
		if a.Role == Resting && n.Role == Walker {
			a.Waited = 0
		}
		if n.planted() && a.touches(n) {
			blocked, inside = blocked || n.toward.Dot(a.Wish) > 0, inside || n.gap < 0
		}
	}
	a.Squeezing = a.Role == Walker && (blocked && (a.Squeezing || a.Waited > squeezeAfter) || a.Squeezing && inside)
}

func (a *Agent) touches(n *neighbour) bool { return n.gap < float64(1.5*a.comfort()) }

func (a *Agent) passesThrough(n *neighbour) bool { return a.Squeezing && !n.steered() }

// goalIsFull reports whether it has come as near to its goal as those who stand there allow.
func (a *Agent) goalIsFull() bool {
	const huddle = 8      // radii: this near, any who stand in its way are taken to be there for the same reason
	const circling = 0.35 // the headway of one that only goes round and round them
	for i := range a.near {
		n := &a.near[i]
		switch {
		case n.gap > a.Radius:
			return false
		case n.Role != Resting && !n.planted() || n.toward.Dot(a.Wish) <= 0:
		case n.sharesGoalOf(a) && a.Headway < circling && a.Vel.Len() > standingSpeed && a.Vel.Dot(a.Wish) < float64(circling*a.Vel.Len()*a.Wish.Len()):
			return true
		case !a.touches(n):
		case n.takesGoalOf(a) && a.Left < float64(3*(a.Radius+n.Radius)),
			a.Waited > settleAfter && (n.sharesGoalOf(a) || n.Role == Obstacle && a.Left < float64(huddle*a.Radius)):
			return true
		}
	}
	return false
}

// goHome sets the intent of a resting agent that is being pushed, or has been.
func (a *Agent) goHome() {
	const near, seconds = 0.02, 0.2
	way := a.Home.Sub(a.Pos).Ground()
	if !a.Displaced {
		// Its place stays the same from one push to the next, or it would creep.
		if way.Len() > 3*near {
			a.Home, way = a.Pos, geom.Vec2{}
		}
		a.Displaced, a.Turn, a.Give = true, geom.Vec2{}, geom.Vec2{}
	} else if a.Waited > stayAfter || way.Len() <= near && a.Vel.Len() <= standingSpeed && a.Give == (geom.Vec2{}) {
		a.Displaced, a.Give, way = false, geom.Vec2{}, geom.Vec2{}
	}
	a.intent = way.Scale(1 / seconds).Limit(a.Speed / 2)
}
