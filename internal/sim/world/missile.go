package world

import "github.com/gaitnet/gait/internal/sim/schema"

// Missile is a kind of prop that could give a hidden character away. It counts only in a room that hides.
type Missile struct {
	// Trait is the place in the layout of the one that marks such a prop.
	Trait int
	// Mask takes out of that trait's value what no client is to be sent.
	Mask func(r *Room, entity int64, value schema.Row)
	// Withheld reports whether a player who has not been sent the prop is to go on without it.
	Withheld func(r *Room, viewer, entity int64) bool
}
