package courtyard

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// addPortals takes whoever enters a marker named "portal" to the marker that its extras name.
func addPortals(g *gait.Game) {
	g.Trigger("portal", gait.Trigger{Markers: "portal", Enter: func(s *gait.Step, portal level.Marker) {
		name, _ := portal.Text("to")
		if exit, ok := s.Level().Marker(name); ok {
			// Clear of the exit's own volume, which would send the character back.
			s.Teleport(exit.World(geom.Vec3{Z: exit.Box.Max.Z + 1}), exit.Yaw)
		}
	}})
}
