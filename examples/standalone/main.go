// Command standalone is a game in a module of its own. It has all of Gait's
// commands for its own rules: try "go run . play".
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/gaitnet/gait/cli"

	"example.com/standalone/bell"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	app := cli.App{Game: bell.New().Game, Level: bell.Level, Client: "example.com/standalone/wasm"}
	os.Exit(cli.Run(ctx, app, os.Args[1:], os.Stdout, os.Stderr))
}
