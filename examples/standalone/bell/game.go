// Package bell is a small game: boost over to the bell, and ring it for more boosts.
package bell

import "github.com/gaitnet/gait"

// Game is the rules, which the server, the lab and the browser all run.
type Game struct {
	*gait.Game

	Boosts *gait.PredictedTrait[Boosts]
	Boost  *gait.PredictedCommand[gait.None, gait.None]

	Ring *gait.Command[gait.None, gait.None]
	Rung *gait.Event[Peal]
}

// New returns the game.
func New() *Game {
	b := new(Game)
	b.Game = gait.NewGame("bell", "1", b.addBoost, b.addBell)
	return b
}
