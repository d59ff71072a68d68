package solids

import (
	"slices"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
)

// speedOf returns a speed that a character is unlikely to pass in the next second, even with a dash.
func speedOf(p *authority.Player, body *world.Body) float64 {
	return body.Vel.Len() + float64(2*p.Params().RunSpeed)
}

// reachIn returns how far away a character may touch something within some seconds, or look at it closely.
func reachIn(speed, seconds float64) float64 { return 4 + float64(speed*seconds) }

// inReach calls f for each player who could reach a box within the longest lead, with the least time that that would take.
func (r *roomSide) inReach(box geom.Box, f func(p *authority.Player, soonest time.Duration)) {
	for _, p := range r.w.Players {
		body := p.Body()
		speed, gap := speedOf(p, &body), distance(&box, body.Pos)
		if p.Role().Plays && gap <= reachIn(speed, authority.LongestLead.Seconds()) {
			f(p, time.Duration(max(gap-reachIn(0, 0), 0)/max(speed, 1e-3)*float64(time.Second)))
		}
	}
}

// ahead returns the first tick by which a change in a box will have reached all who could
// touch it before hearing of it. So a slow player holds up only what is next to it.
func (r *roomSide) ahead(box geom.Box, longest time.Duration) int64 {
	w, lead := r.w, int64(1)
	if w.Hiding() {
		// The tick would tell everyone whether a hidden player was near, so all count as near.
		for _, p := range w.Players {
			if p.Role().Plays {
				lead = max(lead, w.Network.LeadTicks(p, w.Ticks(longest)))
			}
		}
		return w.Tick + lead
	}
	r.inReach(box, func(p *authority.Player, soonest time.Duration) {
		if own := w.Network.LeadTicks(p, w.Ticks(longest)); w.Ticks(soonest) <= own {
			lead = max(lead, own)
		}
	})
	return w.Tick + lead
}

// inSight returns the tick from which something can move and be drawn smoothly, by all who see it but those much slower than the quickest.
func (r *roomSide) inSight(box geom.Box, longest time.Duration) int64 {
	const slow = 100 * time.Millisecond
	w, radius := r.w, r.feed.radius
	r.leads = r.leads[:0]
	for _, p := range w.Players {
		if body, _ := p.Driver.Latest(); radius == 0 || groundDistanceSq(&box, body.Pos) <= float64(radius*radius) {
			if lead := w.Network.LeadTicks(p, w.Ticks(longest)); lead > 1 { // or it does not predict
				r.leads = append(r.leads, lead)
			}
		}
	}
	if len(r.leads) == 0 {
		return w.Tick
	}
	bound := slices.Min(r.leads) + w.Ticks(slow)
	return w.Tick + slices.Max(slices.DeleteFunc(r.leads, func(lead int64) bool { return lead > bound }))
}

// when returns the tick for a change in a box that game code is making.
func (r *roomSide) when(box geom.Box) int64 {
	if r.w.IsAhead() {
		return r.ahead(box, authority.LongestLead)
	}
	return r.w.Tick
}

// madeAt returns the first tick at whose end a change that is made now can be sent.
func (r *roomSide) madeAt() int64 {
	if r.w.Ticking {
		return r.w.Tick
	}
	return r.w.Tick + 1
}

// reshape is a change in a box that the room's other mechanics have yet to hear of.
type reshape struct {
	tick int64
	authority.Reshape
	// mover is the solid, or less than 0 the door, that comes to rest then.
	mover int64
}

func (r reshape) When() int64 { return r.tick }

// announce is for each change that takes effect in a box at a tick. Those who are near may hear of it too late.
func (r *roomSide) announce(where authority.Reshape, tick int64, what authority.SolidChange, door int, except *authority.Player) {
	const mostNotes = 4
	w := r.w
	r.lastChange = r.madeAt()
	r.due.Add(reshape{tick: tick, Reshape: where})
	w.Announce(where)
	r.inReach(where.Box, func(p *authority.Player, _ time.Duration) {
		if p == except {
			return
		}
		p.MayMispredict(wire.Granted, tick)
		if to := r.feed.recipients.Of(p.Character); len(to.notes) < mostNotes {
			to.notes = append(to.notes, authority.Event{Kind: authority.SolidSent, By: w.Actor(), At: tick, Index: door, Detail: int(what)})
		}
	})
}

// runDue comes before each tick's steps.
func (r *roomSide) runDue(w *authority.World) {
	for _, due := range r.due.Through(w.Tick) {
		w.Reshape(due.Reshape)
	}
	r.due.Forget(w.Tick)
}
