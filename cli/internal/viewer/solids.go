package viewer

import (
	"maps"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
)

// solid is the SDK's, but for its surface, which is not drawn.
type solid struct {
	ID       int64   `json:"id"`
	Position object  `json:"position"`
	Yaw      float64 `json:"yaw"`
	Size     object  `json:"size"`
	Ramp     bool    `json:"ramp"`
	Prefab   string  `json:"prefab"`
	Kind     string  `json:"kind"`
	Data     uint32  `json:"data"`
	Builder  int64   `json:"builder"`
}

// solidChanges is how the solids of a moment differ from those of the one before. A stretch starts with none.
type solidChanges struct {
	Changed []solid `json:"changedSolids,omitempty"`
	Gone    []int64 `json:"goneSolids,omitempty"`
}

// standing is the solids of the last moment, by ID.
type standing map[int64]world.Solid

func (last *standing) replace(all []world.Solid) (c solidChanges) {
	was := *last
	*last = make(standing, len(all))
	xyz := func(v geom.Vec3) object { return object{"x": v.X, "y": v.Y, "z": v.Z} }
	for _, s := range all {
		if was[s.ID] != s {
			c.Changed = append(c.Changed, solid{s.ID, xyz(s.Pos), s.Yaw, xyz(s.Size), s.Ramp, s.Prefab, s.Kind, s.Data, s.Builder})
		}
		(*last)[s.ID] = s
		delete(was, s.ID)
	}
	c.Gone = slices.Sorted(maps.Keys(was))
	return c
}
