package courtyard

import "github.com/gaitnet/gait"

// addCrush hurts whoever a platform leaves no room. The controller has already freed them.
func addCrush(g *gait.Game, combat *Combat) {
	g.OnCrush(func(r *gait.Room, e gait.Entity, _ string) {
		combat.hurt(r, Blow{On: e, Damage: 40})
	})
}
