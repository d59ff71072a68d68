package paths

import (
	"math"

	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/nav"
)

const (
	// mostTries is how often a walk that gets no nearer to its goal plans again.
	mostTries = 2
	// longestHold is the seconds for which others may keep it from getting nearer before that counts as being stuck.
	longestHold = 30
	// mostReturns is how often one that has arrived walks back to its place, so that a crowd always comes to rest.
	mostReturns = 5
	// moreAhead is the seconds before the end of a path that is cut short at which the rest is planned.
	moreAhead = 3
)

// trip is a walk to one goal, over as many paths as that takes.
type trip struct {
	goal   Goal
	active bool
	// The path stops short: for now if there is more, and for good if it is partial.
	more, partial bool
	// radius and height are those that the path is for.
	radius, height float64
	// atCustom says that the character is at a link that the game takes it across.
	atCustom bool
	// returns counts the times that it has been crowded out of its place since it arrived.
	returns int
	// stale is the room's tick at which it came to need a new path, or 0.
	stale int64
	// It has been stuck so many times since it last was so with stuckAt metres left.
	tries   int
	stuckAt float64
	// It has been held up for so many ticks since it had nearest metres left.
	nearest float64
	held    int

	// These wait for game code to be told, within a tick.
	ended bool
	why   world.Refusal
	link  *nav.Leg
}

func newTrip(goal Goal) trip {
	return trip{goal: goal, active: true, stuckAt: math.MaxFloat64, nearest: math.MaxFloat64}
}

// setOut notes a new path.
func (t *trip) setOut(q *request, more bool) {
	if !q.again {
		stale := t.stale
		*t = newTrip(q.goal)
		t.stale = stale
	}
	if t.stale <= q.since {
		t.stale = 0
	}
	t.more, t.partial, t.radius, t.height = more, q.plan.Partial, q.c.Params().Radius, q.c.Params().Height
}

func (t *trip) end(why world.Refusal) {
	*t = trip{goal: t.goal, returns: t.returns, ended: t.active && why != Cancelled && t.returns == 0, why: why}
}

// spoil has an active trip plan again.
func (k *walk) spoil() {
	if k.trip.active {
		k.trip.stale = k.c.World.Tick
	}
}

// giveUp ends a trip that has no way on, and stops the character.
func (k *walk) giveUp(why world.Refusal) {
	if body := k.c.Driver.Start(); k.trip.active && why != Cancelled {
		k.offer(&Path{Offer: Offer{Cut: body.Cuts(), Again: true, NoAvoidance: k.trip.goal.NoAvoidance}})
	}
	k.trip.end(why)
}

// stepped follows each of the character's steps.
func (k *walk) stepped() {
	k.interrupt()
	t, s := &k.trip, k.c.World.Step
	if !t.active {
		return
	}
	r, was := &s.Body.Route, k.c.Driver.Start().Route
	path := k.pilot.Find(r.ID)
	switch in := k.c.HeldInput(); {
	case s.Manual(&in) && r.ID == k.offered, s.Body.Mode != 0:
		t.end(Cancelled)
	case r.ID != k.offered || path == nil:
	case r.Walking:
		k.progress(s, path)
		if r.Stage != 0 && was.Stage == 0 {
			t.link = path.legFrom(r.Next - 1)
		}
	case k.pilot.outcome == motor.Stuck:
		k.retry(path.leftFrom(s.Body.Pos, was.Next))
	case k.pilot.outcome == motor.Arrived && t.more:
		k.retry(t.goal.To.Sub(s.Body.Pos).Len())
	case k.pilot.outcome == motor.Arrived && (t.stale == 0 || !t.partial):
		t.end("")
	case t.stale == 0:
		t.end(Cancelled)
	}
}

// progress watches a walk that is under way.
func (k *walk) progress(s *world.Step, path *Path) {
	t, b := &k.trip, &s.Body
	left := path.leftFrom(b.Pos, b.Route.Next)
	leg := path.legFrom(b.Route.Next - uint32(min(b.Route.Stage, 1)))
	t.atCustom = leg != nil && leg.Kind == nav.Custom && int(b.Route.Next) >= leg.At
	if left < t.nearest-s.Params.Radius {
		t.nearest, t.held = left, 0
	} else if swerveOf(s.Controls).Aside {
		t.held++
	}
	soon := float64(moreAhead * motor.FullSpeed(&s.Params, &b.State, path.buttons()))
	switch {
	case t.stale != 0:
	case t.held > longestHold*s.Hz:
		t.nearest, t.held = left, 0
		k.retry(left)
	case t.more && left < min(soon, path.leftFrom(path.Points[0], 0)/2):
		t.nearest, t.stuckAt = math.MaxFloat64, math.MaxFloat64
		k.spoil()
	}
}

// retry plans again for a character that is stuck with so far to go, unless that has not helped before.
func (k *walk) retry(left float64) {
	const nearer = 1 // metres
	t := &k.trip
	if left < t.stuckAt-nearer {
		t.stuckAt, t.tries = left, 0
	}
	t.tries++
	if t.tries > mostTries {
		k.giveUp(Blocked)
	} else {
		k.spoil()
	}
}
