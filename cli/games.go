package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/replay"
	"github.com/spf13/cobra"
)

const gameFlag = "game"

// games is a binary's games, and the value of the flag that chooses one.
type games struct {
	all    []App
	chosen int
	named  bool
}

func newGames(apps []App) (*games, error) {
	if len(apps) == 0 {
		return nil, errors.New("this binary has no game: give cli.Main an App")
	}
	g := new(games)
	for _, app := range apps {
		app = app.withDefaults()
		if app.Game == nil {
			return nil, errors.New("this binary's cli.App has no Game")
		} else if slices.Contains(g.names(), app.Game.Name()) {
			return nil, fmt.Errorf("this binary has two games named %q", app.Game.Name())
		}
		g.all = append(g.all, app)
	}
	return g, nil
}

func (g *games) app() App { return g.all[g.chosen] }

func (g *games) names() (names []string) {
	for _, app := range g.all {
		names = append(names, app.Game.Name())
	}
	return names
}

func (g *games) String() string { return g.app().Game.Name() }

func (g *games) Type() string { return "string" }

func (g *games) Set(name string) error {
	i := slices.Index(g.names(), name)
	if i < 0 {
		return fmt.Errorf("must be one of %s", strings.Join(g.names(), ", "))
	}
	g.chosen, g.named = i, true
	return nil
}

// offer gives a command the flag, if there is a choice.
func (g *games) offer(cmd *cobra.Command) *cobra.Command {
	if len(g.all) > 1 {
		cmd.PersistentFlags().Var(g, gameFlag, "the game's `name`: "+strings.Join(g.names(), ", "))
	}
	return cmd
}

// forRecording returns the game that made a recording, unless the flag names one, at that version if it has it.
func (g *games) forRecording(rec *replay.Recording) App {
	app := g.app()
	if i := slices.Index(g.names(), rec.Game); i >= 0 && !g.named {
		app = g.all[i]
	}
	made := func(game *gait.Game) bool {
		return game != nil && game.Name() == rec.Game && game.Version() == rec.Version
	}
	if i := slices.IndexFunc(app.Earlier, made); i >= 0 && !made(app.Game) {
		app.Game = app.Earlier[i]
	}
	return app
}
