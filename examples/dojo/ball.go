package dojo

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/physics"
)

// Scuffs counts what a ball has touched.
type Scuffs struct{ Count uint8 }

// NoBall refuses a kick at nothing.
const NoBall gait.Refusal = "no ball"

// kicking has a ball behind the spawn, and a sled with a seat and a pointed nose.
func kicking(g *gait.Game) {
	ball := physics.NewKind(g, "ball", physics.Sphere(0.3), physics.Bounce(0.5), physics.Damping(1, 1))
	ball.Impacts()
	scuffs := gait.NewTrait(g, "scuffs", Scuffs{})
	ball.OnContact(func(r *gait.Room, c physics.Contact) {
		had, _ := scuffs.Get(r, c.Body.Entity())
		_ = scuffs.Set(r, c.Body.Entity(), Scuffs{had.Count + 1}) // It fits.
	})
	gait.NewPredictedCommand[gait.None, gait.None](g, "kick", gait.Refusals(NoBall)).Handle(func(s *gait.Step, _ gait.None) error {
		b, ok := ball.Nearest(s, 1)
		if !ok {
			return NoBall
		}
		b.Impulse(geom.Vec3{Y: 3, Z: -4})
		return nil
	})

	nose := physics.Hull(geom.Vec3{X: -0.5}, geom.Vec3{X: 0.5}, geom.Vec3{Y: 0.2}, geom.Vec3{Z: 0.5})
	sled := physics.NewKind(g, "sled", physics.Compound(physics.Part{Shape: physics.Box(1, 0.2, 2)}, physics.Part{Shape: nose, Pos: geom.Vec3{Z: 1}}))
	sled.Seats(geom.Vec3{Y: 0.1})
	g.OnStart(func(r *gait.Room) {
		// A new room has space for them.
		_, _ = ball.Spawn(r, physics.State{Pos: geom.Vec3{Y: 0.3, Z: -1}})
		_, _ = sled.Spawn(r, physics.State{Pos: geom.Vec3{X: -4, Y: 0.1, Z: -3}})
	})
}
