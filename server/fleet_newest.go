package server

import (
	"context"
	"errors"
	"io/fs"

	"github.com/gaitnet/gait/room"
)

// newest returns the checkpoint with which a room has come from the fleet, or its save if that is later.
// The two are written apart, so either may be ahead when a node dies.
func (h *host) newest(config room.Config, arrived []byte) []byte {
	if h.config.Store == nil {
		return arrived
	}
	newest := arrived
	err := h.server.callBackend(h.server.alive, func(ctx context.Context) error {
		live, err := room.StampOf(config, arrived)
		if err != nil || live.HandedOver {
			return err
		}
		saved, err := h.config.Store.Load(ctx, h.name)
		if err != nil {
			return err
		}
		stamp, err := room.StampOf(config, saved)
		// A room that closes runs its leave hooks after its last tick, so its save wins a tie.
		if err == nil && stamp.Tick >= live.Tick {
			newest = saved
		}
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		h.log.Warn("room's save not compared with its live checkpoint", "error", err)
	}
	return newest
}
