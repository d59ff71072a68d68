// Package app describes the plaza to the command line. It is separate from the game, to keep it out of the browser's download.
package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/cli"
	"github.com/gaitnet/gait/examples/plaza"
	"github.com/gaitnet/gait/examples/plaza/levels"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/server"
)

const (
	garden    = "garden"
	instances = 8
)

// App returns the plaza for cli.Main.
func App() cli.App {
	game := plaza.New()
	return cli.App{
		Game: game.Game, Earlier: plaza.Earlier(), Room: game.Room(), Configure: configure, Server: serve,
		Level:  cli.Level{Source: levels.Square.Source, Scenery: levels.Square.Scenery},
		Levels: map[string]cli.Level{garden: {Source: levels.Garden.Source, Scenery: levels.Garden.Scenery}},
		Client: "github.com/gaitnet/gait/examples/plaza/wasm", Page: "web/games/plaza",
		Constants: map[string]any{
			"Gesture": map[string]plaza.Gesture{"wave": plaza.Wave, "cheer": plaza.Cheer, "dance": plaza.Dance, "love": plaza.Love},
		},
		Bots: 40, Bot: func(n int) cli.Bot { return game.NewBot(n).Play },
	}
}

// configure gives each room its level. It refuses other names, since every room that is entered is saved.
func configure(_ context.Context, name string, c *room.Config) error {
	if venue, ok := c.Levels[name]; ok {
		c.Level, c.Paths.Mesh = venue.Level, venue.Mesh
	} else if name != server.DefaultRoom {
		return &gait.Disconnect{Reason: gait.NoRoom, Detail: "the plaza has no room of that name"}
	}
	return nil
}

// serve lists the rooms, lets them overflow, and unless the settings say where, saves them in the user's own folder.
func serve(c *server.Config) error {
	c.Listed = func(string) bool { return true }
	c.Permanent = slices.Compact(slices.Sorted(slices.Values(append(c.Permanent, server.DefaultRoom, garden))))
	c.Instances = cmp.Or(c.Instances, instances)
	if c.Store != nil || c.Fleet != nil {
		return nil
	}
	home, err := os.UserConfigDir()
	if err == nil {
		c.Store, err = server.NewDirStore(worldFolder(filepath.Join(home, "gait", "plaza"), &c.Room))
	}
	if err != nil {
		return fmt.Errorf("the plaza has nowhere to keep its rooms, so give it a --save-dir: %w", err)
	}
	return nil
}

// worldFolder returns the folder that was made for these levels. If there is none, the levels have been edited,
// so it returns the last one used. A room cannot change its tick rate, so each rate has its own folders.
func worldFolder(parent string, c *room.Config) string {
	rate := fmt.Sprintf("-%d", c.TickHz)
	own := fmt.Sprintf("%.8s-%.8s%s", c.Level.Hash(), c.Levels[garden].Level.Hash(), rate)
	chosen, usedAt := own, time.Time{}
	folders, _ := os.ReadDir(parent) // There are none at first.
	for _, folder := range folders {
		if folder.Name() == own {
			return filepath.Join(parent, own)
		}
		if info, err := folder.Info(); err == nil && strings.HasSuffix(folder.Name(), rate) && info.ModTime().After(usedAt) {
			chosen, usedAt = folder.Name(), info.ModTime()
		}
	}
	return filepath.Join(parent, chosen)
}
