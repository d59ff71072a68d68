package courtyard

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/level"
)

// addPads throws whoever steps on a marker named "pad", with the velocity in its
// extras. A trigger's hooks are predicted, so that causes no correction.
func addPads(g *gait.Game) {
	g.Trigger("pad", gait.Trigger{Markers: "pad", Enter: func(s *gait.Step, pad level.Marker) {
		if velocity, ok := pad.Vec3("velocity"); ok {
			s.Launch(velocity)
		}
	}})
}
