package authority

import (
	"fmt"
	"slices"
	"time"

	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
)

// maxWaiting bounds each kind of call that a player has waiting. More are too fast.
const maxWaiting = 256

// calls is a player's commands that have yet to run.
type calls struct {
	// plain ones wait for the next tick, and predicted ones for their own.
	plain, predicted []*world.Call
	inStep           []*world.Call // those of the running step
	// limits is the rates and cooldowns of the plain commands.
	limits schema.Row
}

func (cs *calls) queue(predicted bool) *[]*world.Call {
	if predicted {
		return &cs.predicted
	}
	return &cs.plain
}

// TakeCall queues a call that has come from the player, as a predicted or a plain one, or refuses it at once.
func (p *Player) TakeCall(c *world.Call, predicted bool) {
	if c.Refusal == "" {
		c.Refusal = vet(p, c, predicted)
	}
	if c.Refusal == "" {
		Enter(p.World, takeCall{p, c})
		return
	}
	if predicted {
		Enter(p.World, refuseCall{p})
		reportRefusal(p, c, world.Actor{})
	}
	finish(p, c)
}

// HasCallBy reports whether a predicted call waits for a step up to a tick.
func (p *Player) HasCallBy(tick int64) bool {
	return len(p.calls.predicted) > 0 && p.calls.predicted[0].Tick <= tick
}

// StepCalls returns the predicted calls of the step that has begun.
func (p *Player) StepCalls() []*world.Call { return p.calls.inStep }

func vet(p *Player, c *world.Call, predicted bool) world.Refusal {
	switch w := p.World; {
	case c.Command.BuiltIn && mechanicFor(w, c) == nil:
		return world.Unknown
	case c.Command.Predicted != predicted || !p.Role().Plays:
		return world.Invalid
	case predicted && c.Tick > w.Tick+w.Config.Horizon:
		return world.Late // from a clock that is about to restart
	case len(*p.calls.queue(predicted)) >= maxWaiting:
		return world.TooFast
	}
	return ""
}

// mechanicFor returns what runs a call of a built-in command, or nil if the room does not allow it.
func mechanicFor(w *World, c *world.Call) func(*Player, *world.Call) {
	if m := w.mechanics.find(func(m *Mechanic) bool { return m.Commands[c.Index] != nil }); m != nil {
		return m.Commands[c.Index]
	}
	return nil
}

type takeCall struct {
	player *Player
	call   *world.Call
}

// Code uses the call's message, which is as small as it gets.
func (t *takeCall) Code(c *Coder) {
	if !c.Player(&t.player) {
		return
	}
	if c.Reading {
		read := wire.ReadCall
		if c.Version1 {
			read = readVersion1Call
		}
		t.call = read(c.Bytes(nil), c.Rules, c.Tick)
		c.Check(t.call != nil && t.call.Refusal == "" && vet(t.player, t.call, t.call.Command.Predicted) == "")
	} else {
		wire.WriteCall(&c.Message, t.call, c.Tick)
		c.Bytes(c.Message.AppendTo(c.packet[:0]))
	}
	if c.Err() == nil && !t.call.Command.Predicted {
		c.Time(&t.call.Received)
	}
}

func (t takeCall) Apply(*World) error {
	queue := t.player.calls.queue(t.call.Command.Predicted)
	*queue = append(*queue, t.call)
	return nil
}

// refuseCall is all that a predicted call does to the simulation if it is refused on arrival.
type refuseCall struct{ player *Player }

func (r *refuseCall) Code(c *Coder) { c.Player(&r.player) }

func (r refuseCall) Apply(*World) error {
	mayMispredict(r.player.Character, wire.Refused)
	return nil
}

// lacksTarget reports whether a call needs a target that its sender cannot have seen.
func lacksTarget(p *Player, c *world.Call) bool {
	return c.Command.Targeted && (p.World.Entities.Find(c.Target) == nil || !p.World.Network.Sees(p, c.Target, true))
}

// startClock dates the calls that came from a checkpoint.
func (cs *calls) startClock(now time.Duration) {
	for _, c := range cs.plain {
		if c.Received == checkpoint.UnknownTime {
			c.Received = now
		}
	}
}

func (cs *calls) runPlain(p *Player) {
	w := p.World
	for _, c := range cs.plain {
		command, age := c.Command, w.Tick-p.Joined
		// The client's tick is ahead of the room's, so the room gives up a little sooner than it does.
		// Ticks miss the time that a stalled room has lost, so its clock counts too.
		patience := command.Timeout - min(command.Timeout/2, time.Second)
		if w.Tick > c.Tick+w.Ticks(patience) || w.Now-c.Received > patience || c.Displaced(p.Body()) {
			c.Refusal = world.Late
		} else {
			c.Refusal = command.Admit(cs.limits, age, w.Stage.Hz)
		}
		switch run := mechanicFor(w, c); {
		case c.Refusal != "":
		case lacksTarget(p, c):
			c.Refusal = world.Invalid
		case run != nil:
			run(p, c)
			continue
		case command.BuiltIn:
			c.Refusal = world.Unknown // it comes from a checkpoint of a room that allowed it
		}
		finish(p, c)
		if c.Refusal == "" {
			command.CoolDown(cs.limits, age, w.Stage.Hz)
		}
	}
	cs.plain = slices.Delete(cs.plain, 0, len(cs.plain))
}

// due returns the predicted calls for a step: those of its tick, and those that missed theirs by no more than their window.
func (cs *calls) due(p *Player, tick int64) []*world.Call {
	cs.inStep = slices.Delete(cs.inStep, 0, len(cs.inStep))
	cs.predicted = slices.DeleteFunc(cs.predicted, func(c *world.Call) bool {
		switch {
		case c.Tick > tick:
			return false
		case tick-c.Tick > int64(c.Command.Window):
			c.Refusal = world.Late
		case lacksTarget(p, c):
			c.Refusal = world.Invalid
		default:
			cs.inStep = append(cs.inStep, c)
			if c.Tick < tick {
				// It is missing from one step, and comes into another.
				p.Report(Event{Kind: CallLate, Index: c.Index, At: c.Tick})
				p.Report(Event{Kind: CallLate, Index: c.Index, At: tick})
			}
			return true
		}
		refuse(p, c)
		finish(p, c)
		return true
	})
	return cs.inStep
}

// refuse is for a predicted call that the room turns down for reasons that the client could not know.
func refuse(p *Player, c *world.Call) {
	mayMispredict(p.Character, wire.Refused)
	reportRefusal(p, c, world.Actor{})
}

// Overrule says that the room is about to run a predicted call otherwise than its sender did.
func (p *Player) Overrule(c *world.Call) { refuse(p, c) }

func reportRefusal(p *Player, c *world.Call, by world.Actor) {
	if c.Command != nil {
		p.Report(Event{Kind: CallRefused, By: by, Index: c.Index, Detail: c.Command.Code(c.Refusal), At: c.Tick})
	}
}

// finish runs the room's part of a call, unless it is refused already, and answers it.
func finish(p *Player, c *world.Call) {
	w := p.World
	var reply schema.Row
	if c.Refusal == "" && c.Command.Run != nil {
		reply = make(schema.Row, c.Command.Reply.Len())
		was := w.Act(world.Actor{Kind: "command", Name: c.Command.Name})
		c.Conclude(c.Command.Run(&w.Game, p.ID, c, reply))
		w.Acted(was)
	}
	if c.Cause != nil {
		w.Warn(fmt.Sprintf("command %q was refused as invalid, as it does not declare this error: %v", c.Command.Name, c.Cause))
	}
	p.Answer(c, reply)
}

// Answer sends a call's one result.
func (p *Player) Answer(c *world.Call, reply schema.Row) {
	if c.Refusal == "" {
		p.Counts.Commands++
	} else {
		p.Counts.RefusedCommands++
	}
	wire.WriteResult(&p.World.Message, c, reply)
	p.Send(&p.World.Message, false)
}
