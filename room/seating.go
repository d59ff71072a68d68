package room

import (
	"slices"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/authority"
)

// seating is a room's seats, one for each of the simulation's players.
type seating struct {
	settings *settings
	// all is in order of entity.
	all     []*seat
	byToken map[wire.Token]*seat
	byID    map[string]*seat
	// spectators is how many of the seats are theirs.
	spectators int
	// departed sums the counts of the seats that have been freed.
	departed Stats
	// relay is nil unless spectators are delayed.
	relay *relay
}

func newSeating(s *settings) *seating {
	return &seating{settings: s, byToken: map[wire.Token]*seat{}, byID: map[string]*seat{}}
}

// watch keeps the seats in step with the players.
func (t *seating) watch(sim *authority.World, scene *snapshot.Scene) {
	sim.On.Seated.Add(func(p *authority.Player) {
		t.all = append(t.all, newSeat(p, t.settings, scene))
		if !p.Role().Plays {
			t.spectators++
		}
	})
	sim.On.Left.Add(t.free)
}

// index lets a hello find a seat, by a secret that replaces any it had.
func (t *seating) index(s *seat, token wire.Token) {
	if t.byToken[s.token] == s {
		delete(t.byToken, s.token)
	}
	s.token, t.byToken[token] = token, s
	if s.Identity.ID != "" && s.Role().Plays {
		t.byID[s.Identity.ID] = s
	}
}

func (t *seating) free(p *authority.Player) {
	s := seatOf(p)
	i := slices.Index(t.all, s)
	t.all = slices.Delete(t.all, i, i+1)
	delete(t.byToken, s.token)
	if p.Role().Plays {
		delete(t.byID, p.Identity.ID)
	} else {
		t.spectators--
	}
	if tell := t.settings.OnTransfer; tell != nil && s.leaving != nil && s.leaving.Reason == gait.Transferred {
		tell(Transfer{Seat: s.token, Room: s.leaving.Detail, Who: gait.Identity{ID: p.Identity.ID, Claims: s.carried}})
	}
	if s.session != nil {
		sendLastMessages(s)
		s.session.end(s.leaving.Reason, s.leaving.Detail)
	}
	s.counts.addTo(&t.departed)
}

// beforeTick gives up on players who were expected from another server, and lets the queues measure themselves.
func (t *seating) beforeTick() {
	for _, s := range t.all {
		now := s.World.Tick
		if s.session == nil && !s.standsIn && s.Present && now >= s.AwayUntil {
			s.disconnect()
		}
		s.inputs.Tick(now + 1)
	}
}

// nextToLeave returns a seat that has been dismissed, or whose grace is over, or nil.
func (t *seating) nextToLeave() *seat {
	for _, s := range t.all {
		if s.leaving != nil || !s.Present && !s.standsIn && s.World.Tick >= s.AwayUntil {
			return s
		}
	}
	return nil
}

func (t *seating) stats() Stats {
	sum := t.departed
	for _, s := range t.all {
		s.counts.addTo(&sum)
	}
	return sum
}

// secrets returns those of all the seats, end to end.
func (t *seating) secrets() (all []byte) {
	for _, s := range t.all {
		all = append(all, s.token[:]...)
	}
	return all
}
