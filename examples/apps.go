// Package examples lists the example games that the gait command has.
package examples

import (
	"github.com/gaitnet/gait/cli"
	arena "github.com/gaitnet/gait/examples/arena/app"
	"github.com/gaitnet/gait/examples/courtyard"
	pitch "github.com/gaitnet/gait/examples/pitch/app"
	plaza "github.com/gaitnet/gait/examples/plaza/app"
)

// Apps returns the games. The first is the default.
func Apps() []cli.App {
	yard := cli.App{
		Room: courtyard.Room(), Earlier: courtyard.Earlier(), Client: courtyard.Client, Bots: 6,
		Level: cli.Level{Source: courtyard.Level, Scenery: courtyard.Scenery},
	}
	return []cli.App{yard, arena.App(), plaza.App(), pitch.App()}
}
