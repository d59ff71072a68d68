package authority

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Reshape says that what is solid in a box is not as it was: something has come, gone, set off or come to rest.
type Reshape struct {
	Box geom.Box
	// Door is set if that is a driven platform.
	Door bool
	// Solid is its ID if it is a solid, and Part its index in the level's pieces plus 1 if it is a part.
	Solid int64
	Part  int
}

// Reshape runs the Reshaped hooks.
func (w *World) Reshape(r Reshape) { w.On.Reshaped.run(r) }

// Announce runs the Reshaping hooks.
func (w *World) Announce(r Reshape) { w.On.Reshaping.run(r) }

// SolidChange is what has been done to a door, a solid or a part of the level.
type SolidChange int

// The changes.
const (
	Driven SolidChange = iota
	Added
	Moved
	Removed
)

// Rewind is a sight that is being put back to what a player had drawn when it made a call.
type Rewind struct {
	Player *Player
	Call   *world.Call
	Sight  *world.Sight
	// Earliest is the furthest back that the room allows.
	Earliest int64
}

// Rewind runs the Rewinding hooks.
func (w *World) Rewind(r Rewind) { w.On.Rewinding.run(r) }

// Sum adds up the mechanics' sums. It is 0 in a room where none has any state of that kind.
func (w *World) Sum() (sum uint64) {
	for _, m := range w.mechanics.all {
		if m.Sum != nil {
			sum += m.Sum()
		}
	}
	return sum
}
