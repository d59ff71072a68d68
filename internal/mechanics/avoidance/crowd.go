package avoidance

import (
	"cmp"
	"slices"

	"github.com/gaitnet/gait/geom"
)

// Crowd steers agents. It holds only scratch space between ticks.
type Crowd struct {
	// Agents is for the caller to fill, in an order that does not vary from run to run.
	Agents []Agent
	// Parted, if set, picks the pairs that take no notice of each other, by their ids.
	Parted func(a, b int64) bool

	grid         grid
	order, queue []*Agent
	limits       []limit
}

// Solve sets the Choice of each agent that is steered, for a tick of so many seconds.
func (c *Crowd) Solve(dt float64) {
	c.prepare(dt)
	slices.SortFunc(c.order, func(a, b *Agent) int {
		return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(a.rank, b.rank), cmp.Compare(a.ID, b.ID))
	})
	// One that is pushed takes its pusher's right of way, so its turn comes next.
	for _, first := range c.order {
		if first.queued {
			continue
		}
		first.queued, c.queue = true, append(c.queue[:0], first)
		for done := 0; len(c.queue[done:]) > 0; done++ {
			c.decide(c.queue[done], dt)
		}
	}
}

// SolveFirst is Solve for a crowd in which only the first agent is steered. It keeps the sort out of a browser's download.
func (c *Crowd) SolveFirst(dt float64) {
	c.prepare(dt)
	a := &c.Agents[0]
	a.near = c.grid.around(a)
	c.steer(a, dt)
}

// prepare lists those that have a turn.
func (c *Crowd) prepare(dt float64) {
	c.grid.parted = c.Parted
	c.grid.fill(c.Agents)
	c.order = c.order[:0]
	for i := range c.Agents {
		a := &c.Agents[i]
		a.intent, a.decided, a.queued = a.Vel, !a.steered(), a.Role == Obstacle
		if a.Role == Guest {
			a.intent = a.Wish
		}
		if a.Role == Walker {
			a.takeRank(dt)
		}
		// One that rests in its place has no turn unless it is pushed.
		if a.walks() || a.Role == Resting && a.Displaced {
			c.order = append(c.order, a)
		}
	}
}

func (c *Crowd) decide(a *Agent, dt float64) {
	a.near = c.grid.around(a)
	if a.steered() {
		c.steer(a, dt)
	}
	for i := range a.near {
		if n := &a.near[i]; !n.queued && n.steered() && n.demand(a, n.toward, n.gap) > max(n.Wish.Dot(n.toward), 0) {
			n.queued, c.queue = true, append(c.queue, n.Agent)
		}
	}
}

func (c *Crowd) steer(a *Agent, dt float64) {
	a.wait(dt)
	if a.Role == Resting {
		a.goHome()
	} else {
		a.Arrived = a.goalIsFull()
		a.lookAhead(dt)
	}
	a.giveWay(dt)
	a.Displaced = a.Displaced || a.Role == Resting && a.intent != geom.Vec2{}
	c.keepClear(a, dt)
	a.decided = true
}
