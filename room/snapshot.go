package room

import (
	"github.com/gaitnet/gait/internal/snapshot"
	"github.com/gaitnet/gait/internal/wire"
	"github.com/gaitnet/gait/internal/world"
)

// maxPackets bounds one client's snapshot. What does not fit goes first in the next.
const maxPackets = 8

func (r *Room) sendSnapshot(number int64) {
	for _, e := range r.entities {
		sample, stepped := snapshot.Sample{Snapshot: number, Tick: r.tick, Traits: e.traits, Row: e.row}, r.tick
		if c := e.character; c != nil {
			if sample.Tick, stepped = c.show(), c.tick; e.hidden() {
				sample.Traits = 0
			}
		}
		sample.Lag = r.tick - sample.Tick
		e.source.Capture(sample, r.tick-stepped)
	}
	for _, s := range r.seats {
		if s.session == nil {
			continue
		}
		s.view.Begin(number, r.sources)
		for n, more := 0, true; more && n < maxPackets; n++ {
			more = s.sendPacket(n == 0)
		}
	}
}

func (s *seat) sendPacket(first bool) (more bool) {
	r, w := s.room, &s.room.writer
	header := s.conn.Begin(r.now, w)
	w.Bits(uint64(r.tick), header.CounterBits())
	if w.Bool(first) {
		s.status().Write(w)
	}
	more = s.view.Write(w, header.Seq, first)
	s.session.transmit(w.AppendTo(r.packet[:0]))
	return more || s.conn.More()
}

func (s *seat) status() (status wire.Status) {
	status.Depth, status.HasDepth = s.depth.take()
	status.HasDepth = status.HasDepth && !s.room.settings.rules.HideDepth
	if status.Surprises = s.surprises(); s.room.tick < s.room.drivenUntil {
		status.Surprises |= wire.Granted
	}
	return status
}

// allowed asks the game's rules which of an entity's traits this player may see.
func (s *seat) allowed(subject int64, ruled world.Traits) (allowed world.Traits) {
	for i := range ruled.All() {
		if s.room.layout.Traits[i].Visible(&s.room.world, s.id, subject) {
			allowed |= 1 << i
		}
	}
	return allowed
}

// sendLastMessages gives a leaving player's results and events one chance to get there.
func (s *seat) sendLastMessages() {
	r, w := s.room, &s.room.writer
	for n := 0; n < maxPackets && s.conn.Unsent(); n++ {
		w.Bits(uint64(r.tick), s.conn.Begin(r.now, w).CounterBits())
		w.Bits(0, 2) // not a snapshot's first packet, and no entities
		s.session.transmit(w.AppendTo(r.packet[:0]))
	}
}
