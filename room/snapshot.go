package room

import (
	"time"

	"github.com/gaitnet/gait/internal/wire"
	"github.com/gaitnet/gait/internal/world"
)

// maxPackets bounds one client's snapshot. Entities that do not fit go first in the next.
const maxPackets = 8

func (r *Room) sendSnapshot(now time.Duration, number int64) {
	for _, s := range r.seated {
		world.ShowBody(s.row)
		s.source.Capture(number, r.tick-s.tick, world.Character, s.row)
	}
	for _, s := range r.seated {
		s.view.Begin(number, r.sources)
		for n, more := 0, true; more && n < maxPackets; n++ {
			more = s.sendPacket(now, n == 0)
		}
	}
}

func (s *Session) sendPacket(now time.Duration, first bool) (more bool) {
	r, w := s.room, &s.room.writer
	header := s.conn.Begin(now, w)
	w.Bits(uint64(r.tick), header.CounterBits())
	if w.Bool(first) {
		depth, measured := s.depth.take()
		wire.Status{
			Depth: depth, HasDepth: measured && !r.settings.rules.HideDepth,
			Filled: r.tick < s.filledUntil,
		}.Write(w)
	}
	more = s.view.Write(w, header.Seq, first)
	s.transmit(w.AppendTo(r.packet[:0]))
	return more
}
