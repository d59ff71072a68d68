package room

import (
	"github.com/gaitnet/gait/internal/schema"
	"github.com/gaitnet/gait/internal/wire"
	"github.com/gaitnet/gait/internal/world"
)

// spendSteps moves the character towards the room's tick, one input a step.
// The distance between the two ticks is the bank, so no client can ever get
// more steps than ticks have passed.
func (s *Session) spendSteps() {
	r, set := s.room, &s.room.settings
	s.depth.measure(r.tick, wire.Patience(set.TickHz, set.rules.PacketHz))

	for range set.rules.StepsPerTick {
		switch {
		case s.tick == r.tick:
			return
		case s.queue.len > 0 && s.queue.oldest().tick == s.tick+1:
			s.step(s.queue.pop())
		case s.queue.len > 0 || r.tick-s.tick > set.bank:
			// The input will never come, as a later one has, or the bank is full.
			s.stats.Filled++
			s.filledUntil = r.tick + int64(set.TickHz)
			world.Neutral(s.row, r.neutral)
			s.step(r.neutral)
		default:
			s.stats.Late++
			return
		}
	}
}

func (s *Session) step(input schema.Row) {
	s.tick++
	body := world.Step(s.room.controller, s.row, input)
	s.moved()
	if s.room.controller.Fallen(body.State) {
		s.spawn()
	}
}
