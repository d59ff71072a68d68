package cookbook

import (
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
)

type rope struct {
	Anchor geom.Vec3 `gait:"step=0.01"`
	Until  gait.Tick
}

// Grapple adds a command that hooks what the player looks at within 30 m, and reels the player in for up to 2 s.
func Grapple(g *gait.Game) {
	trait := gait.NewPredictedTrait(g, "rope", rope{})
	eye := func(s *gait.Step) geom.Vec3 { return s.State().Pos.Add(geom.Vec3{Y: s.Params().Height - 0.2}) }
	gait.NewPredictedCommand[gait.None, gait.None](g, "grapple").Handle(func(s *gait.Step, _ gait.None) error {
		reach := geom.Look(s.Input().Yaw, s.Input().Pitch).Scale(30)
		if hit, ok := s.Ray(eye(s), eye(s).Add(reach)); ok {
			*trait.Edit(s) = rope{hit.Point, s.Now() + s.Ticks(2*time.Second)}
		}
		return nil
	})
	g.EachStep(gait.BeforeMove, "grapple", func(s *gait.Step) {
		if r := trait.Edit(s); s.Now() < r.Until && r.Anchor.Sub(eye(s)).Len() > 1 {
			s.SetVelocity(r.Anchor.Sub(eye(s)).Unit().Scale(18))
		} else {
			*r = rope{}
		}
	})
}
