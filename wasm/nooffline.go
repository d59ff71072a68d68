//go:build nooffline

package wasm

import (
	"errors"

	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/room"
)

func startOffline(room.Config, client.Config) (offlineGame, error) {
	return nil, errors.New("it was built with the nooffline tag, which leaves the room out")
}
