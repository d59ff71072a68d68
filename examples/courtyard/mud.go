package courtyard

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/level"
)

// addMud slows whoever is in a marker named "mud", to the share of their speed in its extras.
func addMud(g *gait.Game) {
	g.Trigger("mud", gait.Trigger{Markers: "mud", Stay: func(s *gait.Step, mud level.Marker) {
		if share, ok := mud.Number("speed"); ok {
			s.ScaleSpeed(share)
		}
	}})
}
