package cli

import (
	"cmp"
	"context"
	"io/fs"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/server"
)

// App is a game that a binary runs. Only Game is required.
type App struct {
	// Game is the rules. Nil means Room.Game.
	Game *gait.Game
	// Earlier holds former versions of the game. The replay commands play a recording with the one whose version made it.
	Earlier []*gait.Game
	// Level is played unless the command names another. The zero value means Room.Level, or else a flat floor.
	Level Level
	// Page is the folder of the game's page, from the root of its module. Empty means Gait's playground.
	// It has index.html, style.css and main.ts, which may import "@gaitnet/sdk" and "three".
	Page string
	// Constants are written by the types command, so that the page need not copy them. Each is a bool, a number,
	// a string, a duration, which becomes milliseconds, or a slice, a struct or a map by string of those.
	Constants map[string]any
	// Client is the import path of the main package that calls wasm.Main. Empty means the module's folder "wasm".
	Client string

	// Room is what the rooms of play and serve start from. Settings override it.
	Room room.Config
	// Levels are those that rooms may change to, by name. They are added to Room.Levels, and Level may be among them.
	Levels map[string]Level
	// Navmesh asks for one on each level, for a game whose NPCs find paths. Room.Paths.AllowMoveTo does too.
	Navmesh bool

	// Bot makes the nth bot of play, bots and lab. Nil means one that only moves about.
	Bot func(n int) Bot
	// Bots is how many play has unless --bots is given.
	Bots int

	// Jobs do the work of the game's jobs. Given here and not in Room, they stay out of the browser's client.
	Jobs []gait.Work
	// Configure may change or refuse each room, after the settings have been applied.
	Configure func(ctx context.Context, name string, c *room.Config) error
	// Server may change the server of play and serve, after the settings have been applied.
	Server func(c *server.Config) error
	// Auth decides who may join serve, in place of the tokens that the settings' keys check.
	Auth server.Auth
	// Store keeps serve's closed rooms, unless the settings name a folder for them.
	Store server.Store
	// Routes adds to the players' address, where "/" is taken and "GET /{$}" is free.
	// AdminRoutes adds to serve's admin address. Neither gets any authentication.
	Routes, AdminRoutes func(mux *http.ServeMux, rooms *server.Server)
}

func (app App) withDefaults() App {
	app.Game = cmp.Or(app.Game, app.Room.Game)
	if build, ok := debug.ReadBuildInfo(); ok && app.Client == "" && build.Main.Path != "" {
		app.Client = build.Main.Path + "/wasm"
	}
	return app
}

// Level is one of a game's levels: either a File, or a Source written in Go.
type Level struct {
	// File names a glTF or OBJ file in FS, which is usually an embed.FS. If FS is nil, File is a path on disk.
	File string
	FS   fs.FS
	// Source makes the level. It is called only by the commands that need it.
	Source func() level.Source
	// Scenery, if set, is what the playground and the replay viewer draw instead: triangles by the name of their
	// material. Those under a name such as "lift/wood" move with that platform, and are in its frame.
	Scenery func() map[string][]level.Triangle
}

// Bot gives a client its input and sends its commands. It is called before each frame in which
// the client has joined, on a goroutine of its own. An error disconnects it.
type Bot func(now time.Duration, c *client.Client) error
