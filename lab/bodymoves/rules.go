// Package bodymoves has the stock moves of a [lab.Matrix] for a ball, crates and a seat.
// They are apart from package lab so that a game with no physics links no solver.
package bodymoves

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/physics"
)

// keys are controls, and not commands, so that an NPC can make the moves too. Each acts for as long as it is held.
type keys struct{ Kick, Hold, Ride bool }

// kinds is what the moves add to a game. Their names start with lab_, to avoid clashes.
type kinds struct{ ball, crate, sled *physics.Kind }

func declare(g *gait.Game) kinds {
	k := kinds{
		ball:  physics.NewKind(g, "lab_ball", physics.Sphere(0.4), physics.Bounce(0.4), physics.Damping(3, 3)),
		crate: physics.NewKind(g, "lab_crate", physics.Box(0.8, 0.8, 0.8), physics.Mass(10)),
		sled:  physics.NewKind(g, "lab_sled", physics.Box(1.4, 0.4, 2), physics.Mass(200), physics.Friction(0.1), physics.Damping(2, 2)),
	}
	k.sled.Seats(geom.Vec3{Y: 0.2})
	k.sled.Forces(func(f physics.Forces) {
		if pedals, driven := f.Driver(); driven {
			f.Push(f.State().Rot.Rotate(geom.Vec3{Z: float64(2500 * pedals.Throttle)}))
		}
	})
	controls := gait.NewControls[keys](g, "lab_body_keys")
	g.EachStep(gait.BeforeMove, "lab_body_keys", func(s *gait.Step) { k.obey(s, controls.Get(s)) })
	return k
}

func (k kinds) obey(s *gait.Step, held keys) {
	if held.Kick {
		if ball, near := k.ball.Nearest(s, 1); near {
			ball.SetVelocity(s.Facing().Scale(12).AtHeight(3), geom.Vec3{})
		}
	}
	if b, holds := physics.Held(s); holds && b.Is(k.crate) && !held.Hold {
		b.Release()
		b.SetVelocity(s.Facing().Scale(4).AtHeight(2), geom.Vec3{})
	} else if held.Hold && !holds {
		b, _ = k.crate.Nearest(s, 1.5)
		b.Grab(s.Entity())
	}
	if b, rides := physics.Ridden(s); rides && b.Is(k.sled) && !held.Ride {
		b.Alight(s.Entity())
	} else if held.Ride && !rides {
		b, _ = k.sled.Nearest(s, 2)
		b.Board(s.Entity(), 0)
	}
}
