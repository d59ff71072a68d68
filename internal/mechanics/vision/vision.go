// Package vision works out which characters each player cannot see, so that the room can withhold their poses.
//
// A character is hidden only if no line reaches it from anywhere that the viewer's eye can be before more news arrives.
// In doubt, or out of time, it is shown. None of this is part of the simulation.
package vision

import (
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/occlusion"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

// Declared is the mechanic, with what gait.Vision says. Every game has it.
type Declared struct {
	// Given is set once the game has said any of the rest.
	Given       bool
	CameraReach float64
	Dash, Leap  float64
	LateDashes  bool
	SeeThrough  []string
	Shares      func(r *world.Room, viewer, other int64) bool
}

// Settings are a room's.
type Settings struct {
	Hide bool
	// ViewRadius is how far a player sees, or 0 for any distance.
	ViewRadius float64
	// TicksToNews returns how far past a snapshot a player may see from before a later one reaches it.
	TicksToNews func(*authority.Player) int64
}

// Prepare does the slow work that all rooms on a level share, so that it holds up no tick.
func Prepare(l *level.Level) { occlusion.Prepare(l) }

// StartRoom implements authority.Starter.
func (d *Declared) StartRoom(w *authority.World) authority.Mechanic {
	reveals := &reveals{w, authority.NewSlot[[]reveal](w)}
	if settings := authority.SettingsOf[Settings](w); settings.Hide {
		w.Veil = newVeil(w, d, settings, reveals)
	}
	return authority.Mechanic{Name: "vision", State: reveals, Has: reveals.has, StoreCharacter: reveals.store}
}
