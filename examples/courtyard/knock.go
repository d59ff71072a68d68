package courtyard

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/physics"
)

// knock sends what a swing has hit 3 m back, or into the air if the attacker was
// crouching. A player cannot foresee that, so it gets one correction, which is smoothed.
func knock(r *gait.Room, victim gait.Entity, attacker gait.Pose) {
	away := geom.Heading(attacker.Yaw)
	if b, isBody := physics.Find(r, victim); isBody {
		shove(b, away.AtHeight(0.4), 6)
	} else if attacker.Crouched {
		r.Launch(victim, away.Scale(2.5).AtHeight(6))
	} else {
		r.Impulse(victim, away, 3, 12)
	}
}
