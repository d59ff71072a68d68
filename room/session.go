package room

import (
	"fmt"
	"slices"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/lane"
	"github.com/gaitnet/gait/internal/schema"
	"github.com/gaitnet/gait/internal/snapshot"
	"github.com/gaitnet/gait/internal/wire"
	"github.com/gaitnet/gait/internal/world"
)

// Session is one client's connection to a room. The room knows nothing of it
// until its hello is accepted, and nothing again once it is closed.
type Session struct {
	room   *Room
	send   func(packet []byte)
	bucket bucket
	stats  Stats
	ended  *gait.Disconnect
	entity gait.Entity
	*seat  // nil unless joined
}

// seat is all that the room keeps for a joined client.
type seat struct {
	conn   *lane.Conn
	source *snapshot.Source
	view   *snapshot.View
	queue  queue
	depth  depthMeter

	row  schema.Row
	tick int64 // of the character's last step
	// filledUntil is the tick until which snapshots own up to a neutral step.
	filledUntil int64
}

// Connect returns the session for a new connection. The room calls send with
// each packet for the client. The packet is valid only during that call, which
// must not block or call back into the room.
//
// A silent client keeps its seat, as a hidden browser tab must. It is for the
// caller to notice a dead connection, and to Close the session.
func (r *Room) Connect(send func(packet []byte)) *Session {
	rules := r.settings.rules
	return &Session{room: r, send: send, bucket: newBucket(rules.Headroom * float64(rules.PacketHz))}
}

// Joined reports whether the session holds a seat.
func (s *Session) Joined() bool { return s.seat != nil }

// Entity returns the session's character, or 0 if it never joined.
func (s *Session) Entity() gait.Entity { return s.entity }

// Err returns a *gait.Disconnect once the session has been refused or closed.
func (s *Session) Err() error {
	if s.ended == nil {
		return nil
	}
	return s.ended
}

// Close tells the client that the session is over, and frees its seat.
// Closing it again does nothing.
func (s *Session) Close() { s.end(gait.Closed, "the room ended the session") }

func (s *Session) end(reason gait.Reason, detail string) {
	if s.ended != nil {
		return
	}
	s.ended = &gait.Disconnect{Reason: reason, Detail: detail}
	if r := s.room; s.Joined() {
		s.stats = s.Stats()
		i, _ := r.find(s.entity)
		r.seated, r.sources = slices.Delete(r.seated, i, i+1), slices.Delete(r.sources, i, i+1)
		s.source.Remove()
		s.seat = nil
	}
	s.sayGoodbye()
}

func (s *Session) sayGoodbye() {
	s.transmit(wire.AppendGoodbye(s.room.packet[:0], uint8(s.ended.Reason), s.ended.Detail))
}

func (s *Session) transmit(packet []byte) {
	s.stats.BytesDown += int64(len(packet))
	s.send(packet)
}

// greet seats the client, or tells it what differs.
func (s *Session) greet(h wire.Hello) {
	r := s.room
	switch own := r.hello; {
	case h.Protocol != own.Protocol:
		s.end(gait.ProtocolDiffers, fmt.Sprintf("the client speaks version %d, the room version %d", h.Protocol, own.Protocol))
	case h.Game != own.Game || h.GameVersion != own.GameVersion:
		s.end(gait.GameDiffers, fmt.Sprintf("the client runs %q version %q, the room %q version %q", h.Game, h.GameVersion, own.Game, own.GameVersion))
	case h.Layout != own.Layout:
		s.end(gait.GameDiffers, "the client lays its state out differently: rebuild it")
	case h.Level != own.Level:
		s.end(gait.LevelDiffers, fmt.Sprintf("the client has level %.12s, the room %.12s", h.Level, own.Level))
	case len(r.seated) >= r.settings.Seats:
		s.end(gait.RoomFull, fmt.Sprintf("all %d seats are taken", r.settings.Seats))
	default:
		s.join()
	}
}

func (s *Session) join() {
	r, set := s.room, &s.room.settings
	r.lastEntity++
	s.entity = gait.Entity(r.lastEntity)
	source := snapshot.NewSource(r.lastEntity, r.layout, snapshot.Depth(set.SnapshotHz))
	s.seat = &seat{
		conn: lane.NewConn(), source: source, view: snapshot.NewView(source),
		queue: newQueue(set.rules.QueueLen, world.Inputs.Len(), r.tick),
		row:   make(schema.Row, r.layout.Words), tick: r.tick,
	}
	s.conn.OnAck = s.view.Acknowledge
	s.spawn()
	r.seated, r.sources = append(r.seated, s), append(r.sources, source)

	welcome := wire.Welcome{
		Entity: r.lastEntity, Tick: r.tick, Move: set.move,
		TickHz: uint8(set.TickHz), SnapshotHz: uint8(set.SnapshotHz), PacketHz: uint8(set.rules.PacketHz),
		Bank: uint16(set.bank), Queue: uint16(set.rules.QueueLen),
	}
	_ = s.conn.Send(welcome.Append(nil)) // a new lane has room for it
}
