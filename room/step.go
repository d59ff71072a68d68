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
	if s.owner != nil && step.Slid > 0 {
		s.owner.grant(step.Slid, r.tick+r.ticks(grantMemory))
	}

	for _, effect := range step.Effects {
		if !r.rules.Events[effect.Index].Private {
			host{r}.Emit(effect.Index, s.id, effect.Payload, func(player int64) bool { return player != s.id })
		}
	}
	fallen := moves && step.Controller.Fallen(step.Body.State)
	for _, c := range calls {
		s.finish(c)
	}
	if fallen {
		s.spawn()
	}
}
