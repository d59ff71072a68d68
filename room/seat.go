package room

import (
	"slices"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/bits"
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
	*character
	token wire.Token
	stats *Stats
	// session is nil while the player is away, which it may be until awayUntil.
	session   *Session
	awayUntil int64
	leaving   *gait.Disconnect

	conn   *lane.Conn
	view   *snapshot.View
	queue  queue
	depth  depthMeter
	intent intent

	calls  calls
	writes writes
}

func (r *Room) seatPlayer(session *Session, hello *wire.Hello) {
	set := &r.settings
	s := &seat{
		character: r.embody(r.addEntity(nil, r.layout.OnCharacters), world.Player),
		token:     hello.Token, stats: session.stats, session: session, intent: intent{thin: hello.Thin},
		conn: lane.NewConn(), queue: newQueue(set.rules.QueueLen, r.rules.Input.Len(), r.tick),
		calls:  calls{limits: make(schema.Row, world.LimitWords*len(r.rules.Commands))},
		writes: writes{row: make(schema.Row, r.layout.Words), paid: make([]int64, len(r.layout.Traits))},
	}
	s.seat, s.view = s, r.scene.NewView(s.source)
	s.conn.OnAck = func(_ int64, receipt uint64) { s.view.Acknowledge(receipt) }
	session.seat, session.entity = s, gait.Entity(s.id)
	r.seats, r.byToken[s.token] = append(r.seats, s), s

	welcome := wire.Welcome{
		Entity: s.id, Tick: r.tick, Move: set.move,
		TickHz: uint8(set.TickHz), SnapshotHz: uint8(set.SnapshotHz), PacketHz: uint8(set.rules.PacketHz),
		Bank: uint16(set.bank), Queue: uint16(set.rules.QueueLen), Grace: uint32(set.Grace.Milliseconds()),
	}
	s.sendReliably(welcome.Append(nil))
	s.sendDrives()
	r.runHooks(world.OnJoin, s.id)
	s.respawn()
}

func (s *seat) sendReliably(message []byte) {
	if err := s.conn.Send(message); err != nil {
		s.dismiss(gait.TooSlow, err.Error())
	}
}

// sendUrgently sends a message that the player's prediction needs in time.
func (s *seat) sendUrgently(message *bits.Writer) {
	s.sendReliably(message.AppendTo(s.room.packet[:0]))
	s.conn.Hurry()
}

func (s *seat) disconnect() {
	s.session, s.awayUntil = nil, s.room.tick+s.room.ticks(s.room.settings.Grace)
	s.view.SetAway(true)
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
	s.view.SetAway(false)
	s.room.runHooks(world.OnResume, s.id)
}

// hidden reports whether the entity is a character that is out of the world.
func (e *entity) hidden() bool {
	return e.seat != nil && e.seat.session == nil && e.seat.room.rules.RemoveAway
}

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
		r.removeEntities(func(e *entity) bool { return e.source.Owner() == s.id })
		if s.session != nil {
			s.sendLastMessages()
			s.session.end(s.leaving.Reason, s.leaving.Detail)
		}
	}
}
