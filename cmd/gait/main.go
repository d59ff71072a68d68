// Command gait plays, tests and inspects movement netcode. Run "gait help" for its commands.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/gaitnet/gait/cli"
	arena "github.com/gaitnet/gait/examples/arena/app"
	"github.com/gaitnet/gait/examples/courtyard"
	plaza "github.com/gaitnet/gait/examples/plaza/app"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	config := courtyard.Room()
	app := cli.App{Game: config.Game, Room: config, Client: courtyard.Client, Level: courtyard.Level, Scenery: courtyard.Scenery}
	os.Exit(cli.RunGames(ctx, []cli.App{app, arena.App(), plaza.App()}, os.Args[1:], os.Stdout, os.Stderr))
}
