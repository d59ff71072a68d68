// Package crowd is the game that the browser's benchmark plays.
package crowd

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/examples/courtyard"
	"github.com/gaitnet/gait/geom"
)

const (
	// Client is the import path of the game's main package for the browser.
	Client = "github.com/gaitnet/gait/web/browsertest/crowd/wasm"
	// Size is the number of NPCs.
	Size = 500
)

// Game returns the courtyard's game, with NPCs that never stop walking or turning, each at a rate of its own.
func Game() *gait.Game {
	g := courtyard.Game()
	g.OnStart(func(r *gait.Room) {
		for i := range Size {
			if _, err := r.SpawnNPC(geom.Vec3{X: float64(i%25 - 12), Z: float64(i/25 - 10)}, 0); err != nil {
				panic(err) // a room holds far more by default
			}
		}
	})
	g.EachTick(gait.BeforeSteps, "wander", func(r *gait.Room) {
		for e := range r.Entities() {
			if pose, ok := r.Pose(e); ok && pose.Kind == gait.NPC {
				yaw := geom.WrapAngle(float64(e) + float64(r.Now())/float64(40+e%60))
				r.Steer(e, gait.Input{Move: geom.Heading(yaw), Yaw: yaw})
			}
		}
	})
	return g
}
