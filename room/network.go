package room

import (
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
	"github.com/gaitnet/gait/internal/store/codec"
	"github.com/gaitnet/gait/level"
)

// network is the seats as the simulation sees them: an [authority.Network].
type network struct {
	seats *seating
	scene *snapshot.Scene
}

func (network) NextInput(p *authority.Player, mayWait bool) (schema.Row, bool) {
	return seatOf(p).inputs.Next(p.Tick, p.World.Tick, mayWait)
}

func (network) QueuedInput(p *authority.Player, tick int64) schema.Row {
	return seatOf(p).inputs.Peek(tick)
}

func (n network) LeadTicks(p *authority.Player, most int64) int64 {
	const missOdds = 0.001
	s, set := seatOf(p), n.seats.settings
	lead, predicts := s.inputs.Lead()
	if s.session == nil || !predicts {
		return min(1, most)
	}
	// It leaves with the next snapshot. One more is allowed for on any link, and further ones on a lossy link.
	link, snapshots := &s.lanes.conn.Quality, 2
	for odds := link.Loss; odds > missOdds && snapshots < 5; odds *= max(link.Loss, 0.02) {
		snapshots++
	}
	wait := time.Duration(snapshots)*time.Second/time.Duration(set.SnapshotHz) + time.Second/time.Duration(set.Inputs.PacketHz)
	return min(lead+p.World.Ticks(link.RTT+2*link.Jitter+wait)+1, most)
}

func (n network) Sees(p *authority.Player, entity int64, lately bool) bool {
	snapshots := 0
	if set := n.seats.settings; lately {
		snapshots = clock.Ticks(set.MaxRewind, set.SnapshotHz) + 1
	}
	return n.View(p).Knows(entity, snapshots)
}

func (n network) NextToLeave() *authority.Player {
	if s := n.seats.nextToLeave(); s != nil {
		return s.Player
	}
	return nil
}

func (n network) ChooseSpawn(p *authority.Player) (level.Spawn, bool) {
	if choose, session := n.seats.settings.Spawn, seatOf(p).session; choose != nil && session != nil {
		return choose(session)
	}
	return level.Spawn{}, false
}

func (network) Rewound(*world.Sight) {}

func (network) View(p *authority.Player) *snapshot.View { return seatOf(p).lanes.view }

func (network) Send(p *authority.Player, message []byte, urgent bool) {
	s := seatOf(p)
	s.send(message)
	if urgent {
		s.lanes.conn.Hurry()
	}
}

func (network) Backlog(p *authority.Player) (int, bool) {
	s := seatOf(p)
	return s.lanes.conn.Backlog(), s.session != nil
}

func (n network) Emit(w *authority.World, e wire.Event, to func(player int64) bool) {
	if relay := n.seats.relay; relay != nil && e.To == 0 {
		relay.line.Emit(e, to)
	}
	var source *snapshot.Source
	if subject := w.Entities.Find(e.Subject); subject != nil {
		source = subject.Source
	}
	n.deliver(w, e, source, to)
}

// deliver sends an event, whose subject may be nil.
func (n network) deliver(w *authority.World, e wire.Event, subject *snapshot.Source, to func(player int64) bool) {
	e.Write(&w.Message, w.Rules)
	message, lifetime := w.Message.AppendTo(nil), w.Rules.Events[e.Index].Lifetime
	send := func(p *authority.Player) {
		switch {
		case p == nil || seatOf(p).standsIn || e.To == 0 && !to(p.ID):
		case lifetime == 0:
			seatOf(p).send(message)
		case seatOf(p).session != nil:
			// It must last until the next snapshot, or it would never be sent at all.
			seatOf(p).lanes.conn.SendLossy(message, w.Now+max(lifetime, 2*time.Second/time.Duration(n.seats.settings.SnapshotHz)))
		}
	}
	if e.To != 0 {
		send(w.Player(e.To))
		return
	}
	// An effect goes only to those who see the character that plays it.
	if subject != nil {
		n.scene.Watchers(subject, func(player int64) { send(w.Player(player)) })
		return
	}
	for _, p := range w.Players {
		send(p)
	}
}

func (network) Kick(p *authority.Player, detail string) { seatOf(p).dismiss(gait.Kicked, detail) }

func (network) Transfer(p *authority.Player, room string, claims map[string]string) error {
	return transfer(seatOf(p), room, claims)
}

func (n network) StoreSeat(a *checkpoint.Archive, p *authority.Player) {
	s := seatOf(p)
	if a.Bool(s.leaving != nil) {
		s.dismiss(0, "")
		a.Values(codec.Fields{&s.leaving.Reason, &s.leaving.Detail})
		s.carried = a.Table(s.carried)
	}
	token := s.token
	a.Values(&token, &s.lastPlain, &s.lastPredicted)
	s.lanes.store(a)
	if !a.Reading {
		return
	}
	a.Check(n.seats.byToken[token] == nil && (!p.Role().Plays || n.seats.byID[p.Identity.ID] == nil))
	n.seats.index(s, token)
	if p.Present {
		s.detach(expectedFor)
	}
}
