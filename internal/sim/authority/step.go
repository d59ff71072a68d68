package authority

import (
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/world"
)

// turn is one character's step, from its start until the room has acted on it.
type turn struct {
	c     *Character
	step  *world.Opaque[world.Step]
	from  world.Body
	calls []*world.Call
	mover world.Mover
}

// step runs one step with the character's Input, and then what the room alone does about it.
func step(c *Character) {
	t := c.World.turns[0]
	t.begin(c)
	t.run()
	t.observe()
	t.conclude()
}

// Company takes part in a step of characters that can touch.
type Company interface {
	// BeforeStep and AfterStep come on each side of one character's step, which is in World.Step.
	BeforeStep(*Character)
	AfterStep(*Character)
	// Settle comes when all have stepped, and may change their bodies.
	Settle()
}

// StepTogether steps some characters once each, in order. Nothing observes or acts on any of the steps until all have settled.
func StepTogether(w *World, all []*Character, company Company) {
	for len(w.turns) < len(all) {
		w.turns = append(w.turns, &turn{step: w.Step.Fork()})
	}
	turns := w.turns[:len(all)]
	for i, t := range turns {
		t.begin(all[i])
		company.BeforeStep(t.c)
		t.run()
		company.AfterStep(t.c)
	}
	company.Settle()
	for _, t := range turns {
		t.observe()
	}
	for _, t := range turns {
		t.conclude()
	}
}

// resume makes the turn's step the room's.
func (t *turn) resume() (*Character, *World) {
	w := t.c.World
	w.step, w.Step = t.step, world.Open(t.step)
	return t.c, w
}

func (t *turn) begin(c *Character) {
	t.c, t.calls = c, nil
	_, w := t.resume()
	c.Driver.Prepare()
	if p := c.Player; p != nil {
		t.calls = p.calls.due(p, c.Tick+1)
	}
	w.On.StepBegan.run(c)
	c.Tick++
	t.from = *c.Driver.Start()
	beginStep(c)
	w.Step.Orders = c.Orders
	w.On.Stepping.run(c)
}

func (t *turn) run() {
	c, w := t.c, t.c.World
	t.mover = c.Driver.Mover()
	world.RunStep(t.step, c.Input, t.calls, t.mover)
	finishOrders(c)
	w.On.Stepped.run(c)
	c.Driver.Store(&w.Step.Body)
}

func (t *turn) observe() {
	c, w := t.resume()
	w.On.StepStored.run(c)
	c.Driver.Stepped(&t.from)
	w.On.StepEnded.run(c)
	playEffects(c)
}

func (t *turn) conclude() {
	c, w := t.resume()
	t.c = nil
	if c.Removed() {
		return // by the outcome of a step that came before it
	}
	controlled := t.mover != world.Hovering && t.mover != world.Unmoved && !c.Role().Follows
	runOutcomes(c, t.calls, controlled && c.ControllerAt(c.Tick).Fallen(w.Step.Body.State))
	if !c.Removed() {
		w.On.Settled.run(c)
	}
}

// beginStep points the room's Step at a character.
func beginStep(c *Character) {
	s := c.World.Step
	s.Entity, s.Tick, s.Joined, s.Row, s.Body = c.ID, c.Tick, c.Joined, c.Row, *c.Driver.Start()
	s.Orders, s.Pilot, s.Bare = nil, nil, c.Kind == world.Prop || !c.inGame()
}

func playEffects(c *Character) {
	w := c.World
	for _, e := range w.Step.Effects {
		if w.Rules.Events[e.Index].Private {
			continue
		}
		// A client plays its own, but not one from a system that a misprediction may have hidden from it.
		toOwner := !c.Role().Predicts || e.Call == nil && c.Mispredictions(w.Tick) != 0
		emit(w, wire.Event{Index: e.Index, Subject: c.ID, Tick: c.Tick, Payload: e.Payload}, func(player int64) bool { return player != c.ID || toOwner })
	}
}

// runOutcomes runs the game's code for what has happened in a step. Any of it may move the character, or remove it.
func runOutcomes(c *Character, calls []*world.Call, fallen bool) {
	w, s := c.World, c.World.Step
	crush, cut := s.Crush, s.Body.Cut
	for _, call := range calls {
		if call.Refusal == world.Late {
			refuse(c.Player, call)
		} else if call.Refusal != "" {
			reportRefusal(c.Player, call, world.Actor{Kind: "command", Name: call.Command.Name})
		}
		finish(c.Player, call)
	}
	for _, entry := range s.Entered {
		if entry.Outcome != nil && !c.Removed() {
			was := w.Act(world.Actor{Kind: "Outcome of trigger", Name: entry.Name})
			entry.Outcome(&w.Game, c.ID, *entry.Volume)
			w.Acted(was)
		}
	}
	switch {
	case !crush.Trapped && !fallen, c.Removed(), c.Body().Cut != cut, c.State.Attached:
	case crush.Trapped:
		c.lose("a crush")
	default:
		c.Fall()
	}
	for _, hook := range w.Rules.OnCrush {
		if crush.Platform != 0 && !c.Removed() && c.inGame() {
			was := w.Act(world.Actor{Kind: "hook", Name: "OnCrush"})
			hook(&w.Game, c.ID, w.Stage.Solids.Platforms.Name(crush.Platform))
			w.Acted(was)
		}
	}
}
