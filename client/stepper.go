package client

import (
	"math"
	"time"

	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// longestSkip is how much of a slow frame is played at all. That is time enough to come to rest.
const longestSkip = 15 * time.Second

// stepper gives each step of the player's character its input and commands. It is a [predict.Stepper].
type stepper struct {
	input    *heldInput
	commands *commands
	warmUp   *warmUp
	heard    *uint64 // the count of reliable messages
	flies    bool    // as a spectator's camera
	footing  footing

	seat   *predict.Seat
	clock  *clock.Input
	events *events
	// furthest is the highest tick that has ever had an input.
	furthest int64
	before   world.Body

	// These say how the steps in hand are run: see advance, correct and retract.
	liveFrom              int64
	keepsBody, retracting bool
}

func (s *stepper) sit(seat *predict.Seat, clock *clock.Input, events *events) {
	s.seat, s.clock, s.events, s.furthest = seat, clock, events, 0
	seat.Character.Stepper = s
	s.footing.forget()
}

// advance stamps inputs up to the clock, and steps the character as far as it is shown.
// The last live ticks get the player's input. Any before them were skipped, and get the neutral input that the room gave them.
func (s *stepper) advance(live int64) {
	character := s.seat.Character
	now, _ := s.clock.Now()
	if now-live > character.Stamped {
		s.clock.Delay.Limit(live) // a neutral input depends on the step before it, so it cannot be stamped ahead
	}
	if earliest := now - int64(s.clock.Ticks(longestSkip)); character.Newest() < earliest {
		character.Jump(earliest)
	}
	s.liveFrom = now - live + 1
	for shown, _ := s.clock.Shown(); character.Newest() < shown; {
		character.Advance()
	}
	for character.Stamped < now {
		s.stamp(character.Stamped + 1)
	}
}

// stamp gives the next tick its input and its commands.
func (s *stepper) stamp(tick int64) {
	character, at := s.seat.Character, s.clock.TimeOf(tick)
	character.Stamped, character.Note(tick).Replaced, s.furthest = tick, tick <= s.furthest, max(s.furthest, tick)
	if tick >= s.liveFrom {
		s.input.fill(at, character.Input(tick), &s.seat.Hooks)
		s.commands.schedule(tick, at)
	} else {
		s.fillNeutral(tick)
		s.commands.skipTick(s.warmUp.stalled)
	}
}

// correct replays from the room's state at a tick. With keepsBody, the body stays where it went, and only the traits change.
func (s *stepper) correct(tick int64, state schema.Row, keepsBody bool) {
	s.keepsBody = keepsBody
	s.seat.Character.Correct(tick, state)
	s.seat.Character.Replay(math.MaxInt64)
	s.keepsBody = false
}

// retract takes back the input of the ticks after the last one sent, when a stall begins. The room may have stopped waiting for them.
func (s *stepper) retract(sent int64) {
	character := s.seat.Character
	character.Replay(math.MaxInt64) // one that is under way keeps its inputs
	sent = max(sent, character.Oldest())
	s.commands.retract(sent)
	character.Stamped, s.retracting = max(min(character.Stamped, sent), character.Newest()), true
	character.Redo(sent)
	character.Replay(math.MaxInt64)
	s.keepsBody, s.retracting = false, false
}

func (s *stepper) Step(tick int64, replay bool) {
	neighbours := s.seat.Neighbours
	if neighbours != nil {
		neighbours.BeforeStep(tick, replay)
	}
	if replay {
		s.replay(tick)
	} else {
		s.first(tick)
	}
	if neighbours != nil {
		neighbours.AfterStep(tick)
	}
}

// first runs a tick for the first time.
func (s *stepper) first(tick int64) {
	character, at := s.seat.Character, s.clock.TimeOf(tick)
	live := tick >= s.liveFrom || tick <= character.Stamped
	s.before = world.BodyOf(character.State(tick - 1))
	if tick > character.Stamped {
		s.stamp(tick)
	}
	step := s.run(tick, s.seat.Mover.Controlled(&s.before, live))
	if live {
		s.seat.Mover.Move(&step.Body, at)
	}
	s.finish(step, &step.Body, live)
	for _, f := range s.seat.AfterStep {
		f(step, &s.before)
	}
}

func (s *stepper) replay(tick int64) {
	character := s.seat.Character
	if s.retracting {
		s.before = world.BodyOf(character.State(tick - 1))
		s.keepsBody = !s.seat.Mover.Controlled(&s.before, false)
		s.fillNeutral(tick)
	}
	if s.keepsBody {
		kept := world.BodyOf(character.State(tick))
		s.finish(s.run(tick, false), &kept, false)
	} else {
		step := s.run(tick, true)
		s.finish(step, &step.Body, false)
	}
}

// fillNeutral gives a tick the input that the room uses when it has none.
func (s *stepper) fillNeutral(tick int64) {
	input := s.seat.Character.Input(tick)
	s.seat.Stage.Rules.Neutral(&s.before, input)
	for _, f := range s.seat.OnInput {
		f(input, nil)
	}
}

func (s *stepper) run(tick int64, controlled bool) *world.Step {
	mover := world.Unmoved
	if s.flies {
		mover = world.Spectating
	} else if controlled {
		mover = world.Controlled
	}
	s.seat.Character.Note(tick).Heard = *s.heard
	run := func(mover world.Mover) *world.Step { return s.seat.Character.Run(tick, s.commands.at(tick), mover) }
	if s.footing.stream.partial == nil {
		return run(mover)
	}
	before := world.BodyOf(s.seat.Character.State(tick - 1))
	return s.footing.run(tick, &before, mover, run)
}

func (s *stepper) finish(step *world.Step, body *world.Body, live bool) {
	world.SetBody(step.Row, body)
	now, _ := s.clock.Shown()
	s.events.play(step, now, live, s.commands)
}
