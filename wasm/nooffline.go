//go:build nooffline

package wasm

import (
	"errors"

	"github.com/gaitnet/gait/client"
)

func (*bridge) startOffline(client.Config, []byte) error {
	return errors.New("it was built with the nooffline tag, which leaves the room out")
}
