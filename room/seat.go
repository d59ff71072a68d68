package room

import (
	"slices"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/lane"
	"github.com/gaitnet/gait/internal/schema"
	"github.com/gaitnet/gait/internal/snapshot"
	"github.com/gaitnet/gait/internal/wire"
	"github.com/gaitnet/gait/internal/world"
)

// seat is all that the room keeps for a player, for its whole stay. The lanes
// belong to it and not to a session, so a reconnect is only a long gap in the
// packets, and nothing reliable is lost or done twice.
type seat struct {
	*entity
	room  *Room
	token wire.Token
	stats *Stats
	// session is nil while the player is away, which it may be until awayUntil.
	session   *Session
	awayUntil int64
	leaving   *gait.Disconnect

	conn  *lane.Conn
	view  *snapshot.View
	queue queue
	depth depthMeter
	// surprisedUntil is how long snapshots own up to each kind of surprise.
	surprisedUntil [wire.SurpriseKinds]int64

	// joined is the welcome's tick, and tick that of the character's last step.
	joined, tick     int64
	placed, spawning bool
	input            schema.Row // of the last step
	// before is where the character was before each of its last two steps, the older first.
	before [2]world.Target
	// spawnedAt is the cut of its last spawn.
	spawnedAt uint8

	calls  calls
	writes writes
	owner  *owner // nil unless the owner moves the character
}

func (r *Room) seatPlayer(session *Session, token wire.Token) {
	set := &r.settings
	s := &seat{
		entity: r.addEntity(r.lastEntity+1, r.layout.OnCharacters), room: r, token: token, stats: session.stats, session: session,
		conn: lane.NewConn(), queue: newQueue(set.rules.QueueLen, world.Inputs.Len(), r.tick),
		joined: r.tick, tick: r.tick, input: make(schema.Row, world.Inputs.Len()),
		calls:  calls{limits: make(schema.Row, world.LimitWords*len(r.rules.Commands))},
		writes: writes{row: make(schema.Row, r.layout.Words), paid: make([]int64, len(r.layout.Traits))},
	}
	s.seat, s.view = s, snapshot.NewView(s.source, s.allowed)
	s.conn.OnAck = s.view.Acknowledge
	session.seat, session.entity = s, gait.Entity(s.id)
	r.seats, r.byToken[token] = append(r.seats, s), s

	welcome := wire.Welcome{
		Entity: s.id, Tick: r.tick, Move: set.move,
		TickHz: uint8(set.TickHz), SnapshotHz: uint8(set.SnapshotHz), PacketHz: uint8(set.rules.PacketHz),
		Bank: uint16(set.bank), Queue: uint16(set.rules.QueueLen), Grace: uint32(set.Grace.Milliseconds()),
	}
	s.sendReliably(welcome.Append(nil))
	r.runHooks(world.OnJoin, s.id)
	s.spawn()
}

func (s *seat) sendReliably(message []byte) {
	if err := s.conn.Send(message); err != nil {
		s.dismiss(gait.TooSlow, err.Error())
	}
}

func (s *seat) disconnect() {
	s.session, s.awayUntil = nil, s.room.tick+s.room.ticks(s.room.settings.Grace)
	s.room.runHooks(world.OnDisconnect, s.id)
}

func (s *seat) resume(session *Session) {
	if old := s.session; old != nil {
		// The client has noticed before the room. Hooks still come in pairs.
		old.end(gait.Replaced, "the player has resumed on another connection")
		s.disconnect()
	}
	if s.hidden() {
		s.cut(s.body().State, world.Teleported)
	}
	s.stats.BytesUp += session.stats.BytesUp
	s.session, session.seat, session.entity, session.stats = session, s, gait.Entity(s.id), s.stats
	s.room.runHooks(world.OnResume, s.id)
}

// hidden reports whether the character is out of the world.
func (s *seat) hidden() bool { return s.session == nil && s.room.rules.RemoveAway }

// dismiss marks the seat for freeSeats, so that game code may ask at any point of a tick.
func (s *seat) dismiss(reason gait.Reason, detail string) {
	if s.leaving == nil {
		s.leaving = &gait.Disconnect{Reason: reason, Detail: detail}
	}
}

func (r *Room) freeSeats() {
	leaves := func(s *seat) bool { return s.leaving != nil || s.session == nil && r.tick >= s.awayUntil }
	// A leave hook may dismiss others, so each search starts afresh.
	for i := slices.IndexFunc(r.seats, leaves); i >= 0; i = slices.IndexFunc(r.seats, leaves) {
		s := r.seats[i]
		r.runHooks(world.OnLeave, s.id)
		r.seats = slices.Delete(r.seats, i, i+1)
		delete(r.byToken, s.token)
		r.removeEntities(func(e *entity) bool { return e.source.Owner == s.id })
		if s.session != nil {
			s.sendLastMessages()
			s.session.end(s.leaving.Reason, s.leaving.Detail)
		}
	}
}
