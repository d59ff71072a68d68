//go:build !js

// Command plain is a game with no physics.
package main

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/cli"
)

func main() { cli.Main(cli.App{Game: gait.NewGame("plain", "")}) }
