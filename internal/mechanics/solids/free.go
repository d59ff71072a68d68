package solids

import (
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// freeOwners teleports out of a new solid the characters that their owners move. The controller frees all others in their steps.
func (r *roomSide) freeOwners(change authority.Reshape) {
	w := r.w
	for _, p := range w.Players {
		if change.Door || !p.Role().Follows || !p.InWorld() {
			continue
		}
		body := p.Body()
		if !body.Attached && w.Stage.Solids.At(timeline.Moment{Tick: w.Tick}).Burying(motor.Capsule(p.Params(), &body.State)) != collide.Level {
			p.Cut(p.ControllerAt(w.Tick).Put(body.Pos, body.Yaw), world.Teleported)
		}
	}
}
