package plaza

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/level"
)

// addPortals sends a player who steps into one to the room that its marker names.
func (p *Plaza) addPortals(g *gait.Game) {
	g.Trigger("portal", gait.Trigger{
		Markers: "portal",
		Outcome: func(r *gait.Room, e gait.Entity, portal level.Marker) {
			to, _ := portal.Text("to")
			profile, _ := p.Profiles.Get(r, e)
			_ = r.Transfer(e, to, profile.claims()) // An NPC is refused, and stays.
		},
	})
}
