package solids

import (
	"github.com/gaitnet/gait/internal/sim/authority"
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
		if body.Attached {
			continue
		}
		freed := body.State
		if crush := p.ControllerAt(w.Tick).Unbury(&freed); crush.Trapped {
			p.Driver.Respawn()
		} else if freed.Warps != body.Warps {
			p.Cut(freed, world.Teleported)
		}
	}
}
