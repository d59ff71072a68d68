// Package app describes the arena to the command line. It is separate from the game, to keep it out of the browser's download.
package app

import (
	"github.com/gaitnet/gait/cli"
	"github.com/gaitnet/gait/examples/arena"
	"github.com/gaitnet/gait/examples/arena/levels"
)

// App returns the arena for cli.Main.
func App() cli.App {
	game, venues := arena.New(), map[string]cli.Level{}
	for name, plan := range levels.All {
		venues[name] = cli.Level{Source: plan.Source, Scenery: plan.Scenery}
	}
	return cli.App{
		Game: game.Game, Earlier: arena.Earlier(), Room: game.Room(), Level: venues[levels.First], Levels: venues,
		Client: "github.com/gaitnet/gait/examples/arena/wasm", Page: "web/games/arena",
		Constants: map[string]any{
			"Phase": map[string]arena.Phase{"lobby": arena.Lobby, "countdown": arena.Countdown, "round": arena.Round, "scores": arena.Scores},
			"Cause": map[string]arena.Cause{"bullet": arena.Bullet, "headshot": arena.Headshot, "blast": arena.Blast, "fall": arena.Fall},
		},
		Bots: 15, Bot: func(n int) cli.Bot { return game.NewBot(n).Play },
	}
}
