// Package misuse must not compile. Each line marked "wrong" is a mistake that the types stop.
package misuse

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
)

type value struct{ N int }

func mistakes(g *gait.Game, step *gait.Step, room *gait.Room, view *gait.View, e gait.Entity) {
	health := gait.NewTrait(g, "health", value{})
	charges := gait.NewPredictedTrait(g, "charges", value{})
	cursor := gait.NewOwnerTrait(g, "cursor", value{})
	buy := gait.NewCommand[value, value](g, "buy")
	dash := gait.NewPredictedCommand[value, gait.None](g, "dash")
	bell := gait.NewEvent[value](g, "bell")
	puff := gait.NewEffect[value](g, "puff")

	// Predicted code causes no outcome, and reads nothing that its client may not know.
	health.Set(step, e, value{})            // wrong
	health.Edit(step, e, func(*value) {})   // wrong
	health.Get(step, e)                     // wrong
	charges.Grant(step, e, func(*value) {}) // wrong
	bell.Send(step, gait.Everyone, value{}) // wrong
	step.Teleport(e, geom.Vec3{}, 0)        // wrong
	step.Spawn()                            // wrong
	_ = (*gait.Room)(step)                  // wrong

	// Only a step or a grant writes a predicted trait.
	charges.Edit(room)                      // wrong
	charges.Edit(view)                      // wrong
	charges.Set(room, e, value{})           // wrong
	charges.Grant(view, e, func(*value) {}) // wrong

	// Each end writes only what is its own.
	health.Set(view, e, value{})            // wrong
	cursor.Set(room, value{})               // wrong
	bell.Send(view, gait.Everyone, value{}) // wrong
	puff.Play(room, value{})                // wrong
	buy.Send(room, value{})                 // wrong

	// Handlers, payloads, phases and options fit their own kind alone.
	buy.Send(view, gait.None{})                                        // wrong
	buy.Handle(func(*gait.Step, value) error { return nil })           // wrong
	dash.Handle(func(*gait.Room, value) error { return nil })          // wrong
	g.EachStep(gait.AfterSteps, "a", func(*gait.Step) {})              // wrong
	g.EachStep(gait.AfterMove, "b", func(*gait.Room) {})               // wrong
	gait.NewTrait(g, "c", value{}, gait.Cooldown(1))                   // wrong
	gait.NewCommand[value, value](g, "d", gait.OwnerOnly())            // wrong
	gait.NewPolicy(g, "e", func(*gait.PoseCheck) bool { return true }) // wrong

	// And these are right.
	charges.Edit(step).N++
	charges.Grant(room, e, func(*value) {})
	_ = health.Set(room, e, value{})
	_ = cursor.Set(view, value{})
	puff.Play(step, value{})
}
