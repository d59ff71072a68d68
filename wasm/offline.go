//go:build !nooffline

package wasm

import (
	"fmt"

	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/local"
	"github.com/gaitnet/gait/room"
)

func startOffline(c client.Config) (offlineGame, error) {
	// Go's own output reaches the browser's console.
	warn := func(message string) { fmt.Println("gait:", message) }
	return local.New(room.Config{Game: c.Game, Level: c.Level, Warn: warn}, c)
}
