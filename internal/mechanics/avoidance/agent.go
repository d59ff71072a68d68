// Package avoidance chooses velocities that take walkers past each other. It moves nobody: package paths
// turns its choices into inputs. A room solves for all that it steers at once, and a client for its own player.
//
// Each tick has three stages. A walker looks ahead, and turns to miss whoever it would meet. It then gives way
// to any that have right of way, and passes that push on to those behind it, which is what clears a doorway.
// Last, it is held to speeds from which it can stop short of every neighbour, wall and ledge.
package avoidance

import (
	"github.com/gaitnet/gait/geom"
)

// Role says how an agent takes part.
type Role uint8

// The roles.
const (
	// Obstacle goes its own way, or stands.
	Obstacle Role = iota
	// Guest walks a path, but is steered elsewhere. All give way to it.
	Guest
	// Walker is steered along a path.
	Walker
	// Resting has ended its walk. It steps aside for a walker, and then goes back.
	Resting
)

// Floor is where an agent can walk.
type Floor interface {
	// Edge returns the first wall or ledge on a straight walk: how far along it is, and the normal that faces the walker.
	Edge(from geom.Vec3, way geom.Vec2) (distance float64, normal geom.Vec2, found bool)
}

// Agent is a character, for one tick.
type Agent struct {
	ID             int64
	Role           Role
	Pos            geom.Vec3
	Vel            geom.Vec2
	Radius, Height float64

	// Wish is the velocity that its path asks for, and Goal where that ends or ended.
	Wish geom.Vec2
	Goal geom.Vec3
	// Leg is the distance to its next corner, and Left that to its goal.
	Leg, Left float64

	// These are for an agent that is steered. An Acceleration of 0 is no inertia.
	Speed, Acceleration float64
	Floor               Floor
	*Memory

	// Choice is its velocity for this tick. Arrived says that others have filled its goal.
	Choice  geom.Vec2
	Arrived bool

	// intent is the velocity that it would take if those who must give way did so at once.
	intent geom.Vec2
	// push is the hardest demand on it to give way, as a limit below zero.
	push            limit
	rank            float64
	near            []neighbour
	queued, decided bool
	seenBy          *Agent
}

// Memory is what an agent keeps from tick to tick.
type Memory struct {
	// Turn is what looking ahead has added to its wish, and Give what giving way has. Both change gradually.
	Turn, Give geom.Vec2
	// Headway is the share of its speed at which it has lately gone its way.
	Headway float64
	// It has been within its radius of Anchor for Waited seconds.
	Anchor geom.Vec3
	Waited float64
	// Squeezing says that it is passing through some who would not move.
	Squeezing bool
	// A resting agent that is Displaced goes back to Home.
	Displaced bool
	Home      geom.Vec3
}

// neighbour is another agent, as one sees it.
type neighbour struct {
	*Agent
	// toward is a unit vector, and gap is between their sides.
	toward        geom.Vec2
	distance, gap float64
}

// standingSpeed, in metres a second, is the most at which an agent counts as standing.
const standingSpeed = 0.5

func (a *Agent) steered() bool { return a.Role >= Walker }
func (a *Agent) walks() bool   { return a.Role == Walker || a.Role == Guest }

// planted reports whether it stands, and will not move for anyone.
func (a *Agent) planted() bool { return !a.steered() && a.Vel.Len() <= standingSpeed }

// comfort is the gap that it likes to keep.
func (a *Agent) comfort() float64 { return float64(a.Radius / 4) }

// place is where it stands when nobody is passing.
func (a *Agent) place() geom.Vec3 {
	if a.Role == Resting && a.Displaced {
		return a.Home
	}
	return a.Pos
}

// takesGoalOf reports whether it leaves a walker no room at that one's goal.
func (a *Agent) takesGoalOf(walker *Agent) bool {
	return !a.walks() && walker.walks() && a.covers(a.place(), walker)
}

// sharesGoalOf reports whether it has stopped at, or short of, the place that a walker is going to.
func (a *Agent) sharesGoalOf(walker *Agent) bool {
	return a.takesGoalOf(walker) || a.Role == Resting && walker.walks() && a.covers(a.Goal, walker)
}

func (a *Agent) covers(from geom.Vec3, walker *Agent) bool {
	way, width := walker.Goal.Sub(from), a.Radius+walker.Radius
	return way.Y < a.Height && -way.Y < walker.Height && way.Ground().Dot(way.Ground()) < float64(width*width)
}

// ease takes a velocity a tick's share of the way to another, which is what keeps a crowd from shaking.
func ease(from, to geom.Vec2, dt float64) geom.Vec2 {
	const seconds, negligible = 0.13, 0.02
	eased := from.Add(to.Sub(from).Scale(min(dt/seconds, 1)))
	if to == (geom.Vec2{}) && eased.Len() < negligible {
		return to
	}
	return eased
}

// right returns a vector turned a quarter to the right, as seen from above.
func right(v geom.Vec2) geom.Vec2 { return geom.Vec2{X: -v.Y, Y: v.X} }
