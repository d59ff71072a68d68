// Package app describes the pitch to the command line. It is separate from the game, to keep it out of the browser's download.
package app

import (
	"context"
	"fmt"
	"strconv"

	"github.com/gaitnet/gait/cli"
	"github.com/gaitnet/gait/examples/pitch"
	"github.com/gaitnet/gait/room"
)

// App returns the pitch for cli.Main.
func App() cli.App {
	game, kart := pitch.New(), pitch.KartTuning()
	return cli.App{
		Game: game.Game, Room: game.Room(), Level: cli.Level{Source: pitch.Level},
		Client: "github.com/gaitnet/gait/examples/pitch/wasm", Page: "web/games/pitch",
		Constants: map[string]any{
			"Phase": map[string]pitch.Phase{
				"warmUp": pitch.WarmUp, "countdown": pitch.Countdown, "playing": pitch.Playing, "cheering": pitch.Cheering, "result": pitch.Result,
			},
			"ground": map[string]any{
				"halfWidth": pitch.HalfWidth, "halfLength": pitch.HalfLength, "outline": pitch.Outline(),
				"goalHalfWidth": pitch.GoalHalfWidth, "goalHeight": pitch.GoalHeight, "goalDepth": pitch.GoalDepth,
			},
			"reach":  map[string]float64{"onFoot": pitch.OnFoot.Reach, "inKarts": pitch.InKarts.Reach},
			"wheels": kart.Wheels, "kart": map[string]float64{"travel": kart.Travel, "topSpeed": kart.TopSpeed},
		},
		Bot: func(int) cli.Bot { return game.NewBot().Play },
		Configure: func(_ context.Context, _ string, c *room.Config) error {
			word, given := c.Options["karts"]
			if _, err := strconv.ParseBool(word); given && err != nil {
				return fmt.Errorf("the option karts is %q: it must be true or false", word)
			}
			return nil
		},
	}
}
