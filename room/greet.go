package room

import (
	"fmt"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
)

// greet seats a session's client, or tells it why not. Data is the packet behind the hello.
func greet(s *Session, hello wire.Hello, data []byte) {
	h := &hello
	r, set, rules := s.room, s.room.settings, s.room.sim.Rules
	held := r.seats.byToken[h.Token]
	if held == nil && !h.Resume && !h.Spectator {
		held = r.seats.byID[s.who.ID]
	}
	switch {
	case h.Protocol != wire.Version:
		s.end(gait.ProtocolDiffers, fmt.Sprintf("the client speaks version %d, the room version %d", h.Protocol, wire.Version))
	case h.Game != rules.Name || h.GameVersion != rules.Version:
		s.end(gait.GameDiffers, fmt.Sprintf("the client runs %q version %q, the room %q version %q", h.Game, h.GameVersion, rules.Name, rules.Version))
	case h.Layout != rules.Hash:
		s.goodbye.Declared = rules.Declarations
		s.end(gait.GameDiffers, wire.DeclarationsDiffer)
	case !r.sim.Levels.Has(h.Level): // with any of them, it can be told which to have instead
		s.end(gait.LevelDiffers, fmt.Sprintf("the client has level %.12s, the room %.12s", h.Level, r.WatchedLevel().Hash()))
	case h.Epoch > set.Epoch:
		s.end(gait.Moved, "") // it has met a later owner of this room
	case r.closed:
		s.end(gait.Closed, "the room has closed")
	case held != nil && s.who.ID != "" && s.who.ID != held.Identity.ID:
		s.end(gait.Unauthorized, "the seat is another player's")
	case held != nil && held.Client.Spectator != h.Spectator:
		s.end(gait.SeatLost, "a spectator and a player cannot change places: leave, and join again")
	case held != nil && held.twin != nil:
		s.room = r.seats.relay.Room
		resume(s, held.twin, h, data)
		if !s.Joined() {
			s.room = r // it will say hello again
		}
	case held != nil:
		resume(s, held, h, data)
	case h.Resume || s.returning:
		s.end(gait.SeatLost, "the room no longer holds the player's seat")
	case h.Spectator && r.Spectators() >= set.Spectators:
		s.end(gait.RoomFull, fmt.Sprintf("the room takes %d spectators", set.Spectators))
	case !h.Spectator && r.Players() >= set.Seats:
		s.end(gait.RoomFull, fmt.Sprintf("all %d seats are taken", set.Seats))
	case r.seats.relay.delays(authority.Client{Spectator: h.Spectator}, world.Identity(s.who)):
		s.room = r.seats.relay.Room
		r.seats.relay.join(s, h)
	default:
		join(s, h)
	}
}

func join(session *Session, h *wire.Hello) {
	r := session.room
	var s *seat
	authority.Enter(r.sim, authority.Join{
		Who: world.Identity(session.who), Client: authority.Client{Thin: h.Thin, Spectator: h.Spectator},
		Welcome: func(p *authority.Player) {
			s = seatOf(p)
			r.seats.index(s, h.Token)
			s.attach(session)
			s.welcome(h, false)
		},
	})
	r.sim.Used = r.sim.Used || s.Role().Plays && s.leaving == nil
}

// resume gives a seat to a session, on the lanes that it has or on new ones. Only
// the client's latest word moves it: not a replay, nor a slow earlier attempt.
func resume(session *Session, s *seat, h *wire.Hello, data []byte) {
	r, l := session.room, &s.lanes
	afresh := !h.Used && h.Lanes == l.number+1
	switch {
	case afresh:
	case h.Used && l.live && h.Lanes == l.number && h.Token == s.token:
		reader := bits.NewReader(data)
		if header, err := l.conn.Read(&reader); err != nil || !header.Newest {
			return
		}
	default:
		if !l.live && h.Used && h.Lanes > l.number {
			l.number, l.outdated = h.Lanes, true // it has played on those in a room that has since crashed
		}
		session.transmit(wire.Afresh{Lanes: l.number + 1, Epoch: r.settings.Epoch}.Append(nil))
		return
	}
	if old := s.session; old != nil {
		// The client has noticed before the room. Hooks still come in pairs.
		old.end(gait.Replaced, "the player has resumed on another connection")
		s.disconnect()
	}
	r.seats.index(s, h.Token)
	s.attach(session)
	if h.Thin != s.Client.Thin {
		s.takeInputsAs(h.Thin)
	}
	if afresh {
		s.reopen(h, r.sender.scene)
	}
	authority.Enter(r.sim, authority.Resume{Player: s.Player, Thin: h.Thin})
}
