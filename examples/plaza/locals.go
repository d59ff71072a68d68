package plaza

import (
	"cmp"
	"time"

	"github.com/gaitnet/gait"
)

// errand is when an NPC next sets off.
type errand struct{ At gait.Tick }

// addLocals makes NPCs that wander between the level's haunts, and rest at each.
func (p *Plaza) addLocals(g *gait.Game) {
	errands := gait.NewTrait(g, "errand", errand{}, gait.RoomOnly())
	g.OnLevel(func(r *gait.Room) {
		for _, marker := range r.Level().MarkersNamed("local") {
			name, _ := marker.Text("name")
			npc, _ := r.SpawnNPC(marker.Pos, marker.Yaw) // A new room has space for these few.
			_ = p.Profiles.Set(r, npc, Profile{Name: cmp.Or(name, "Local"), Hue: r.Random().IntN(360)})
			_ = errands.Set(r, npc, errand{})
		}
	})

	g.EachTick(gait.BeforeSteps, "wander", func(r *gait.Room) {
		for npc, next := range errands.All(r) {
			if !r.Walking(npc) {
				if r.Now() < next.At {
					continue
				}
				pose, _ := r.Pose(npc)
				r.MoveTo(npc, somewhere(r.Level(), pose.Pos, r.Random().Float64))
			}
			_ = errands.Set(r, npc, errand{At: r.Now() + r.Ticks(4*time.Second)})
		}
	})
}
