// Package vision works out which characters each player cannot see, so that the room can withhold their poses.
package vision

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Declared is the mechanic. Every game has it.
type Declared struct{}

// Settings are a room's.
type Settings struct{ Hide bool }

// StartRoom implements authority.Starter.
func (*Declared) StartRoom(w *authority.World) authority.Mechanic {
	if authority.SettingsOf[Settings](w).Hide {
		w.Veil = &veil{w: w, hidden: map[[2]int64]bool{}}
	}
	return authority.Mechanic{}
}

type veil struct {
	w      *authority.World
	hidden map[[2]int64]bool
}

func (v *veil) Hides(viewer, subject int64) bool { return v.hidden[[2]int64{viewer, subject}] }

func (v *veil) Update() {
	clear(v.hidden)
	up := geom.Vec3{Y: 1.5}
	for _, p := range v.w.Players {
		for _, e := range v.w.Entities.All {
			if c := e.Character; c != nil && p.InWorld() && c.InWorld() && c.Kind != world.Prop && c != p.Character {
				_, v.hidden[[2]int64{p.ID, c.ID}] = v.w.Stage.Level.Ray(p.Body().Pos.Add(up), c.Body().Pos.Add(up))
			}
		}
	}
}
