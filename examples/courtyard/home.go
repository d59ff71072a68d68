package courtyard

import (
	"time"

	"github.com/gaitnet/gait"
)

// NoHome refuses to go home on a level that has none.
const NoHome gait.Refusal = "no home"

// addHome has the room teleport a player to the marker named "home", facing the way that it does.
func addHome(g *gait.Game) *gait.Command[gait.None, gait.None] {
	home := gait.NewCommand[gait.None, gait.None](g, "home", gait.Cooldown(time.Second), gait.Refusals(NoHome))
	home.Handle(func(r *gait.Room, c gait.Call[gait.None]) (gait.None, error) {
		marker, ok := r.Level().Marker("home")
		if !ok {
			return gait.None{}, NoHome
		}
		r.Teleport(c.From, marker.Pos, marker.Yaw)
		return gait.None{}, nil
	})
	return home
}
