package authority

import (
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Client says what kind of client a player has.
type Client struct{ Thin, Spectator bool }

func (c Client) driverFor(p *Player) Driver {
	var d Driver = predicted{stepper{p.Character}}
	if c.Thin {
		d = thin{predicted{stepper{p.Character}}}
	}
	if c.Spectator {
		d = spectator{d}
	}
	return d
}

// predicted drives a character by its client's inputs, each at its own tick.
type predicted struct{ stepper }

func (predicted) Role() Role { return Role{Plays: true, Predicts: true} }
func (d predicted) Respawn() { d.c.World.spawner.spawn(d.c.Player) }

// Advance moves the character towards the room's tick, one input a step. It never
// passes that, so no client can get more steps than ticks have passed.
func (d predicted) Advance() {
	c, w := d.c, d.c.World
	for n := 0; n < w.Config.StepsPerTick && c.Tick < w.Tick && d.TakeInput(true) != Waiting; n++ {
		step(c)
	}
}

func (d predicted) TakeInput(mayWait bool) Intake {
	p, w := d.c.Player, d.c.World
	input, wait := w.Network.NextInput(p, mayWait)
	switch {
	case wait:
		return Waiting
	case input != nil:
		copy(p.Input, input)
		return Taken
	}
	mayMispredict(p.Character, wire.Filled)
	p.Report(Event{Kind: InputFilled})
	w.Rules.Neutral(p.Driver.Start(), p.Input)
	w.On.MadeInput.run(p.Character)
	return Filled
}

// thin drives a character by the input that its client last said it holds. With no prediction to keep to, it never waits.
type thin struct{ predicted }

func (thin) Role() Role { return Role{Plays: true} }

func (d thin) Advance() {
	if d.TakeInput(true) != Waiting {
		step(d.c)
	}
}

func (d thin) TakeInput(mayWait bool) Intake {
	intake := d.predicted.TakeInput(mayWait)
	if intake == Taken {
		d.c.World.On.MadeInput.run(d.c)
	}
	return intake
}

// spectator flies a camera by either kind of client's inputs.
type spectator struct{ Driver }

func (d spectator) Role() Role       { return Role{Predicts: d.Driver.Role().Predicts} }
func (spectator) Mover() world.Mover { return world.Spectating }
