//go:build !nooffline

package wasm

import (
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/local"
	"github.com/gaitnet/gait/room"
)

func startOffline(r room.Config, c client.Config) (offlineGame, error) {
	r.Game, r.Level = c.Game, c.Level
	return local.New(r, c)
}
