package courtyard

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
)

// Wings is the input for flying.
type Wings struct {
	Spread bool
	// Rise is 1 for up, and -1 for down.
	Rise int `gait:"-1..1"`
}

// Flight is a mode that the player's own input switches.
type Flight struct {
	Wings  *gait.Controls[Wings]
	Flying *gait.Mode
}

func (f *Flight) add(g *gait.Game) {
	f.Wings = gait.NewControls[Wings](g, "wings")
	f.Flying = gait.NewMode(g, "fly", func(s *gait.Step) geom.Vec3 {
		state, rise := s.State(), float64(f.Wings.Get(s).Rise)
		if ceiling, ok := s.Level().Marker("ceiling"); ok {
			rise = min(rise, ceiling.Pos.Y-state.Pos.Y)
		}
		wanted := s.Input().Move.Scale(7).AtHeight(float64(4 * rise))
		return state.Vel.Lerp(wanted, float64(6*s.Seconds()))
	})
	g.EachStep(gait.BeforeMove, "wings", func(s *gait.Step) {
		if f.Wings.Get(s).Spread {
			f.Flying.Enter(s)
		} else {
			f.Flying.Leave(s)
		}
	})
}
