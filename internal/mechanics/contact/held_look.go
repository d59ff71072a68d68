package contact

import (
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// holdLook turns a predicted character to the look of its newest snapshot, if the room
// is showing a shot's aim there. Its inputs need not have that turn in them.
func (pt *painter) holdLook(p *predicted, shown *world.Figure) {
	const noticed = 0.1 // radians
	if !shown.Predicted || p.exact <= p.last-pastTicks {
		return
	}
	sent, ok := pt.seat.Picture.Sampled(p.ID, timeline.Moment{Tick: p.exact})
	exact := p.state.Figure(p.exact)
	if held := (world.Look{Yaw: sent.Yaw, Pitch: sent.Pitch}); ok && held.Apart(world.Look{Yaw: exact.Yaw, Pitch: exact.Pitch}) > noticed {
		shown.Yaw, shown.Pitch = held.Yaw, held.Pitch
	}
}
