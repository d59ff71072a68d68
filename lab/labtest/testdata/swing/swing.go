// Package swing is a game with two mistakes that only another processor shows.
package swing

import (
	"runtime"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
)

type rope struct {
	Length float64 `gait:"0..100,step=0.01"`
	Sign   int     `gait:"-1..1"`
}

// Snap is the tick from which the rope's sign is worked out wrongly.
const Snap = 90

// Game returns the game, with or without the mistake that changes its results.
func Game(faulty bool) *gait.Game {
	g := gait.NewGame("swing", "")
	trait := gait.NewPredictedTrait(g, "rope", rope{})
	g.EachStep(gait.BeforeMove, "sway", func(s *gait.Step) {
		turn := s.Random().Between(0, 1)
		s.Impulse(geom.Heading(geom.Acos(turn)), geom.Pow(1.1, turn), 2+geom.Log(1+turn))
		trait.Edit(s).Length = float64(s.Now())*0.25 + 1 // This is fused, though too round for that to matter.
	})
	g.EachStep(gait.AfterMove, "tension", func(s *gait.Step) {
		if faulty && s.Now() >= Snap && runtime.GOARCH == "wasm" { // Real differences depend on the host's processor, and this one does not.
			trait.Edit(s).Sign = -1
		}
	})
	return g
}
