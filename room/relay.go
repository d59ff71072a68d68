package room

import (
	"encoding/binary"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/room/internal/delay"
)

// relay is a second room that runs behind the first, for delayed spectators. Each of those also
// has a seat in the first, which is sent nothing. That one counts it, and keeps it in checkpoints.
type relay struct {
	*Room
	live     *Room
	ticks    int64
	line     *delay.Line
	playback *delay.Playback
}

func newRelay(live *Room) (*relay, error) {
	set := *live.settings
	set.isRelay, set.HideBehindWalls, set.OnMove, set.OnTransfer, set.CheckDeterminism = true, false, nil, nil, false
	behind, err := build(&set)
	if err != nil {
		return nil, err
	}
	r := &relay{Room: behind, live: live, ticks: set.delayTicks()}
	r.line = delay.NewLine(live.sim, r.ticks, delay.MostBytes, live.sender.allowed)
	r.playback = delay.NewPlayback(r.line, behind.sim, behind.sender.scene)
	behind.sim.Tick = live.sim.Tick - r.ticks
	live.sim.On.Left.Add(func(p *authority.Player) { leaveWith(seatOf(p)) })
	behind.sim.On.Left.Add(func(p *authority.Player) { leaveWith(seatOf(p)) })
	return r, nil
}

// leaveWith dismisses the twin of a seat that has been freed.
func leaveWith(s *seat) {
	twin := s.twin
	if twin == nil {
		return
	}
	s.twin, twin.twin = nil, nil
	if why := s.leaving; why != nil {
		twin.dismiss(why.Reason, why.Detail)
	} else {
		twin.dismiss(gait.Closed, "")
	}
	if !twin.World.Ticking {
		authority.Enter(twin.World, authority.FreeSeats{})
	}
}

// delays reports whether a client is to watch in the relay, which may be nil.
func (r *relay) delays(client authority.Client, who world.Identity) bool {
	if r == nil || !client.Spectator {
		return false
	}
	return r.settings.WatchesLive == nil || !r.settings.WatchesLive(gait.Identity(who))
}

// seat gives a seat of the live room its twin, and calls welcome before that has a place.
func (r *relay) seat(s *seat, welcome func(*seat)) {
	// The next id would tell how much has been spawned by now. This one stays the same over a restore, too.
	id := delay.Viewer + 1 + int64(binary.LittleEndian.Uint32(s.token[:])^binary.LittleEndian.Uint32(s.token[4:]))
	for r.sim.Entities.Find(id) != nil {
		id++
	}
	r.sim.Entities.LastID = id - 1
	authority.Enter(r.sim, authority.Join{Who: s.Identity, Client: s.Client, Welcome: func(p *authority.Player) {
		twin := seatOf(p)
		s.twin, twin.twin, s.standsIn, s.counts = twin, s, true, twin.counts
		r.seats.index(twin, s.token)
		welcome(twin)
	}})
}

// restore follows that of the live room. What the relay had yet to show is lost, so it shows nothing until the delay has passed.
func (r *relay) restore() {
	r.sim.Tick = max(r.live.sim.Tick-r.ticks, 0)
	for _, s := range r.live.seats.all {
		if r.delays(s.Client, s.Identity) {
			r.seat(s, func(twin *seat) {
				twin.lanes.number, twin.lanes.outdated = s.lanes.number, true
				twin.detach(expectedFor)
			})
		}
	}
}

// tick follows each of the live room's.
func (r *relay) tick(now time.Duration) {
	if r.sim.Tick+r.ticks >= r.live.sim.Tick {
		return // the delay is longer than the whole life of a room that was saved without one
	}
	r.seats.beforeTick()
	to := network{r.seats, r.sender.scene}
	r.playback.Tick(now, func(e delay.Event, subject *snapshot.Source) {
		to.deliver(r.sim, e.Event, subject, func(int64) bool { return true })
	})
	r.sender.sendIfDue()
}

// join seats a new spectator.
func (r *relay) join(session *Session, h *wire.Hello) {
	var s *seat
	authority.Enter(r.live.sim, authority.Join{
		Who: world.Identity(session.who), Client: authority.Client{Thin: h.Thin, Spectator: true},
		Welcome: func(p *authority.Player) { s = seatOf(p) },
	})
	r.live.seats.index(s, h.Token)
	r.seat(s, func(twin *seat) {
		twin.attach(session)
		twin.welcome(h, false)
	})
}
