package wasm

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/tools/binding"
)

// solidNews is how the solids that come and go have changed since the last update.
type solidNews struct {
	Changes []solidChange
	Parts   []binding.PartChange
}

type solidChange struct {
	ID  int64
	Pos geom.Vec3
	Yaw float64
	world.SolidForm
	Data uint32
	Gone bool
}

// newsOfSolids returns nil if nothing has changed.
func newsOfSolids(taken binding.Solids) *solidNews {
	n := solidNews{Parts: taken.Parts}
	for _, c := range taken.Changes {
		n.Changes = append(n.Changes, solidChange{c.ID, c.Pos, c.Yaw, c.SolidForm, c.Data, c.Gone})
	}
	return optional(n, len(n.Changes)+len(n.Parts) > 0)
}
