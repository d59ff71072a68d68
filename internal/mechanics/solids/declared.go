package solids

import (
	"github.com/gaitnet/gait/internal/sim/world"
)

// Declared is the mechanic that every game has: doors, and the path by which any change reaches a client.
type Declared struct{}

// Building is what a game declares in order to have solids.
type Building struct {
	// Most and PerPlayer limit the solids in a room, and those that one player has built.
	Most, PerPlayer int
	// Global, if set, picks the solids that are sent to every player.
	Global func(world.Solid) bool
}

// Settings are a room's.
type Settings struct {
	// ViewRadius is how far a player sees, or 0 for any distance.
	ViewRadius float64
}

// StartBuilding implements [world.BuildingStarter].
func (b *Building) StartBuilding(stage *world.Stage) world.Building {
	s := &Set{rules: b, world: stage.Solids, commit: func(*world.Step) {}}
	s.world.Parts.Gone, s.world.Parts.Changed = s.partGone, func(index int) bool { return len(s.parts[index]) > 0 }
	s.clear()
	return s
}
