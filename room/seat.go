package room

import (
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/net/inputs"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/authority"
)

const (
	// expectedFor is how long the game is not told of a player who has yet to follow its room to another server.
	expectedFor = 5 * time.Second
	// latestLasts is how long a thin client's input holds without being repeated.
	latestLasts = 500 * time.Millisecond
	// searchRate is how many of a client's questions about corrections a second are worth a search. The rest get their own guess back.
	searchRate = 10
)

// seat is a player's link to its client, for its whole stay. The lanes belong to it and not to a session,
// so a reconnect is only a long gap in the packets, and nothing reliable is lost or done twice.
type seat struct {
	*authority.Player
	settings *settings
	token    wire.Token
	// session is nil while the player is away, or is expected from another server.
	session *Session
	lanes   lanes
	inputs  inputs.Source
	section section
	// These are the newest calls taken. Predicted ones repeat until they are acknowledged, and plain ones on new lanes.
	lastPlain, lastPredicted int64
	// questions bounds the corrections that the client reports, and searches those that get a full answer.
	questions, searches bucket
	counts              *counts

	// twin pairs a delayed spectator's seats in the room and in its relay. The first only stands in: it never has a session.
	twin     *seat
	standsIn bool

	// leaving is set once it has been dismissed, and carried is its claims if it is bound for another room.
	leaving *gait.Disconnect
	carried map[string]string
}

func newSeat(p *authority.Player, set *settings, scene *snapshot.Scene) *seat {
	s := &seat{
		Player: p, settings: set, counts: new(counts), lanes: newLanes(scene, p.Source),
		questions: newBucket(float64(3 * set.SnapshotHz)), searches: newBucket(searchRate),
	}
	p.Seat, p.Counts = s, &s.counts.play
	s.takeInputsAs(p.Client.Thin)
	return s
}

func seatOf(p *authority.Player) *seat { return p.Seat.(*seat) }

func (s *seat) takeInputsAs(thin bool) {
	if thin {
		s.inputs = &inputs.Latest{Lasts: s.World.Ticks(latestLasts), Counts: &s.counts.inputs}
	} else {
		s.inputs = inputs.NewQueue(&s.settings.queue, &s.counts.inputs, s.Tick)
	}
}

func (s *seat) attach(session *Session) {
	s.counts.bytesUp += session.counts.bytesUp
	s.session, session.seat, session.entity, session.counts = session, s, gait.Entity(s.ID), s.counts
	s.lanes.view.SetAway(false)
}

// detach leaves the seat without a session for a time.
func (s *seat) detach(wait time.Duration) {
	s.session, s.AwayUntil = nil, s.World.Tick+s.World.Ticks(wait)
	s.lanes.view.SetAway(true)
}

func (s *seat) disconnect() {
	s.detach(s.settings.Grace)
	authority.Enter(s.World, authority.Disconnect{Player: s.Player})
}

// dismiss only marks the seat, so that game code may ask at any point of a tick.
func (s *seat) dismiss(reason gait.Reason, detail string) {
	if s.leaving == nil {
		s.leaving = &gait.Disconnect{Reason: reason, Detail: detail}
	}
}

func (s *seat) send(message []byte) {
	if s.standsIn {
		return
	}
	if err := s.lanes.send(message); err != nil {
		s.dismiss(gait.TooSlow, err.Error())
	}
}

// welcome is the first thing said on new lanes. Unless all that the client knows is still true, what its steps need follows.
func (s *seat) welcome(hello *wire.Hello, whole bool) {
	set := s.settings
	s.lanes.open(hello, wire.Welcome{
		Entity: s.ID, Tick: s.Joined, Settings: s.World.Config.Client, Grace: uint32(set.Grace.Milliseconds()),
		Age: uint64(s.World.Tick - s.Joined), Epoch: set.Epoch, Whole: whole, Neighbours: s.World.Downlink() != nil,
		Told: hello.Heard, LastCall: uint64(max(s.lastPlain, s.lastPredicted)),
	})
	if !whole {
		s.Brief()
	}
}

// reopen starts new lanes for a hello, with the messages that its client has yet to hear.
func (s *seat) reopen(hello *wire.Hello, scene *snapshot.Scene) {
	messages, outdated := s.lanes.unheardBy(hello.Heard)
	whole := hello.Resume && !outdated
	s.lanes = newLanes(scene, s.Source)
	s.lanes.view.SetAway(false)
	s.inputs.Restart(s.Tick)
	s.welcome(hello, whole)
	for _, message := range messages {
		if whole || message[0] == wire.ResultMessage || message[0] == wire.EventMessage || message[0] == wire.SoundMessage {
			s.send(message)
		}
	}
}
