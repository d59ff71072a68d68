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
	g.OnSpawn(func(r *gait.Room, player gait.Entity) { trait.Grant(r, player, func(old *rope) { *old = rope{} }) })
	gait.NewPredictedCommand[gait.None, gait.None](g, "grapple").Handle(func(s *gait.Step, _ gait.None) error {
		reach := geom.Look(s.Input().Yaw, s.Input().Pitch).Scale(30)
		if hit, ok := s.Ray(s.Eye(), s.Eye().Add(reach)); ok {
			*trait.Edit(s) = rope{hit.Point, s.Now() + s.Ticks(2*time.Second)}
		}
		return nil
	})
	g.EachStep(gait.BeforeMove, "grapple", func(s *gait.Step) {
		if r := trait.Edit(s); s.Now() < r.Until && !s.Frozen() && r.Anchor.Sub(s.Eye()).Len() > 1 {
			s.SetVelocity(r.Anchor.Sub(s.Eye()).Unit().Scale(18))
		} else {
			*r = rope{}
		}
	})
}
