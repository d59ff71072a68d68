package room

import (
	"github.com/gaitnet/gait/internal/wire"
	"github.com/gaitnet/gait/internal/world"
)

// spendSteps moves the character towards the room's tick, one input a step.
// The distance between the two ticks is the bank, so no client can ever get
// more steps than ticks have passed.
func (s *seat) spendSteps() {
	r, set := s.room, &s.room.settings
	s.depth.measure(r.tick, wire.Patience(set.TickHz, set.rules.PacketHz))

	for range set.rules.StepsPerTick {
		switch {
		case s.tick == r.tick:
			return
		case s.queue.len > 0 && s.queue.oldest().tick == s.tick+1:
			copy(s.input, s.queue.pop())
		case s.queue.len > 0 || r.tick-s.tick > set.bank:
			// The input will never come, as a later one has, or the bank is full.
			s.stats.Filled++
			s.surprise(wire.Filled)
			body := s.body()
			world.Neutral(&body, s.input)
		default:
			s.stats.Late++
			return
		}
		s.step()
	}
}

// step runs for an owner-moved character too, for its predicted traits and commands.
func (s *seat) step() {
	r, step := s.room, world.Open(s.room.step)
	s.takePoses()
	s.tick++
	step.Entity, step.Tick, step.Joined, step.Row, step.Body = s.id, s.tick, s.joined, s.row, s.body()
	s.before = [2]world.Target{s.before[1], {Entity: s.id, Feet: step.Body.Pos, Crouched: step.Body.Crouched}}

	calls, moves := s.dueCalls(), !s.posed()
	world.RunStep(r.step, s.input, calls, moves)
	if moves {
		world.SetBody(s.row, &step.Body)
		s.moved()
	}
	s.grantSlide(step.Slid.Metres, step.Slid.Speed)

	// A system's effect may follow from a surprise, which the owner could not predict.
	surprised := s.surprises() != 0
	for _, e := range step.Effects {
		if !r.rules.Events[e.Index].Private {
			r.emit(wire.Event{Index: e.Index, Subject: s.id, Tick: s.tick, Payload: e.Payload},
				func(player int64) bool { return player != s.id || surprised && e.Call == nil })
		}
	}
	fallen := moves && step.Controller.Fallen(step.Body.State)
	for _, c := range calls {
		if c.Refusal == world.Late {
			s.surprise(wire.Refused)
		}
		s.finish(c)
	}
	if fallen {
		s.spawn()
	}
}
