package room

import (
	"fmt"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/bits"
	"github.com/gaitnet/gait/internal/wire"
)

// Session is one connection to a room. Its hello takes a seat, or resumes one.
type Session struct {
	room    *Room
	send    func(packet []byte)
	bucket  bucket
	stats   *Stats
	entity  gait.Entity
	seat    *seat // nil unless joined
	goodbye wire.Goodbye
	ended   *gait.Disconnect
}

// Connect returns the session for a new connection. The room calls send with
// each packet for the client. The packet is valid only during that call, which
// must not block or call back into the room.
//
// A silent client keeps its seat, as a hidden browser tab must. It is for the
// caller to notice a dead connection, and to Close the session.
func (r *Room) Connect(send func(packet []byte)) *Session {
	rules := r.settings.rules
	return &Session{room: r, send: send, stats: new(Stats), bucket: newBucket(rules.Headroom * float64(rules.PacketHz))}
}

// Joined reports whether the session holds a seat.
func (s *Session) Joined() bool { return s.seat != nil }

// Entity returns the session's player, or 0 if it never joined.
func (s *Session) Entity() gait.Entity { return s.entity }

// Err returns a *gait.Disconnect once the session has been refused or has ended.
func (s *Session) Err() error {
	if s.ended == nil {
		return nil
	}
	return s.ended
}

// Close says that the connection is gone. The seat is kept for the grace, so
// that the player can resume it. Closing an ended session does nothing.
func (s *Session) Close() {
	if s.ended != nil {
		return
	}
	s.ended = &gait.Disconnect{Reason: gait.Closed, Detail: "the connection was lost"}
	if seat := s.seat; seat != nil {
		s.seat = nil
		seat.disconnect()
	}
}

// Kick ends the session and frees its seat at once, telling the client why.
// With no reason, the player has simply left.
func (s *Session) Kick(why string) {
	reason := gait.Kicked
	if why == "" {
		reason = gait.Closed
	}
	if s.seat == nil {
		s.end(reason, why)
		return
	}
	s.seat.dismiss(reason, why)
	s.room.freeSeats()
}

// end lets go of the seat, if any, and says goodbye.
func (s *Session) end(reason gait.Reason, detail string) {
	if s.ended != nil {
		return
	}
	s.ended, s.seat = &gait.Disconnect{Reason: reason, Detail: detail}, nil
	s.goodbye.Reason, s.goodbye.Detail = uint8(reason), detail
	s.sayGoodbye()
}

func (s *Session) sayGoodbye() {
	if s.goodbye.Reason != 0 {
		s.transmit(s.goodbye.Append(s.room.packet[:0]))
	}
}

func (s *Session) transmit(packet []byte) {
	s.stats.BytesDown += int64(len(packet))
	s.send(packet)
}

// greet seats the client, or tells it why not. Data is the packet behind the hello.
func (s *Session) greet(h wire.Hello, data []byte) {
	r := s.room
	switch own, held := r.hello, r.byToken[h.Token]; {
	case h.Protocol != own.Protocol:
		s.end(gait.ProtocolDiffers, fmt.Sprintf("the client speaks version %d, the room version %d", h.Protocol, own.Protocol))
	case h.Game != own.Game || h.GameVersion != own.GameVersion:
		s.end(gait.GameDiffers, fmt.Sprintf("the client runs %q version %q, the room %q version %q", h.Game, h.GameVersion, own.Game, own.GameVersion))
	case h.Layout != own.Layout:
		s.goodbye.Declared = r.rules.Declarations
		s.end(gait.GameDiffers, wire.DeclarationsDiffer)
	case h.Level != own.Level:
		s.end(gait.LevelDiffers, fmt.Sprintf("the client has level %.12s, the room %.12s", h.Level, own.Level))
	case r.closed:
		s.end(gait.Closed, "the room has closed")
	case held != nil:
		// Only the client's latest word moves the seat: not a replay, nor a slow earlier attempt.
		reader := bits.NewReader(data)
		if header, err := held.conn.Read(&reader); err == nil && header.Newest {
			held.resume(s)
		}
	case h.Resume:
		s.end(gait.SeatLost, "the room no longer holds the player's seat")
	case len(r.seats) >= r.settings.Seats:
		s.end(gait.RoomFull, fmt.Sprintf("all %d seats are taken", r.settings.Seats))
	default:
		r.seatPlayer(s, &h)
	}
}
