package authority

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// emitInEarshot sends an event to those of its audience from whom its subject is hidden, if they can hear it.
func emitInEarshot(w *World, e wire.Event, to func(player int64) bool) {
	decl := w.Rules.Events[e.Index]
	if decl.Earshot.Range == 0 || !w.Hiding() {
		return
	}
	c := w.InWorld(e.Subject)
	if c == nil {
		return
	}
	from := decl.Earshot.CellOf(c.Body().Pos)
	var muffled schema.Row
	w.Overhear(world.Overheard{Event: e.Index, Subject: e.Subject, From: from, Payload: func(listener int64, feet geom.Vec3) schema.Row {
		if !decl.Earshot.Reaches(from, feet) || !to(listener) {
			return nil
		}
		if muffled == nil {
			muffled = decl.Muffled(e.Payload)
		}
		return muffled
	}})
}

// Overhear sends an event with a coarse place, in a room that hides. Spectators get none, as they could fly to wherever there is most to hear.
func (w *World) Overhear(o world.Overheard) {
	if !w.Hiding() {
		return
	}
	w.Aside(func() {
		for _, p := range w.Players {
			if !p.InWorld() || o.Subject != 0 && !w.Network.View(p).Hidden(o.Subject) {
				continue
			}
			if payload := o.Payload(p.ID, p.Body().Pos); payload != nil {
				// The subject's own tick would tell what it is touching.
				w.Network.Emit(w, wire.Event{Index: o.Event, Subject: o.Subject, Tick: w.Tick, Payload: payload, From: o.From, To: p.ID}, nil)
			}
		}
	})
}
