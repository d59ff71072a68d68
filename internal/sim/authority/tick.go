package authority

import (
	"time"

	"github.com/gaitnet/gait/internal/sim/world"
)

// Tick runs the next tick, at a time on the room's clock.
type Tick struct{ Now time.Duration }

// Code implements Edit.
func (t *Tick) Code(c *Coder) { c.Time(&t.Now) }

// Apply implements Edit.
func (t Tick) Apply(w *World) error {
	w.On.Ticking.run(t.Now)
	if !w.Ticked {
		for _, p := range w.Players {
			p.calls.startClock(t.Now)
		}
	}
	w.Now, w.Ticked, w.Ticking = t.Now, true, true
	w.Tick++
	w.running.dice.begin(inTick)

	w.Jobs.deliver(w)
	runSystems(w, 0)
	for _, p := range w.Players {
		p.writes.apply(p)
		p.calls.runPlain(p)
	}
	w.On.BeforeSteps.run(w)
	if m := w.mechanics.find(func(m *Mechanic) bool { return m.Advance != nil }); m != nil {
		m.Advance()
	} else {
		AdvanceAlone(w, func(*Character) bool { return true })
	}
	runSystems(w, 1)
	w.On.AfterSystems.run(w)
	changeLevel(w)
	freeSeats(w)

	w.Ticking = false
	w.running.dice.begin(afterTick)
	w.On.Ticked.run(w)
	return nil
}

// AdvanceAlone takes this tick's steps of the characters that touch nothing, and so need not keep in step with anything.
func AdvanceAlone(w *World, alone func(*Character) bool) {
	for _, p := range w.Players {
		if alone(p.Character) {
			p.Driver.Advance()
			p.Driver.Advanced()
		}
	}
	w.npcs.advance(alone)
}

func runSystems(w *World, phase int) {
	if w.Config.Relay {
		return
	}
	for _, system := range w.Rules.RoomSystems[phase] {
		was := w.Act(world.Actor{Kind: "system", Name: system.Name})
		system.Run(&w.Game)
		w.Acted(was)
	}
}
