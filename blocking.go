package gait

import (
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Blocks says who blocks whom in a room whose settings have Blocking. Without it, every character blocks every other.
//
//	g.Blocks(func(w gait.World, a, b gait.Entity) bool { return teamOf(w, a) != teamOf(w, b) })
//
// The rule runs on the room, for pairs that are near each other.
// Its answer holds both ways, and clients are sent it. The dead, the attached and the seated block nobody.
func (g *Game) Blocks(rule func(w World, a, b Entity) bool) {
	r := g.rules()
	declare(r, "Blocks", rule == nil, func() {
		world.Use[contact.Declared](r).Rule = func(room *world.Room, a, b int64) bool { return rule((*Room)(room), Entity(a), Entity(b)) }
	})
}
