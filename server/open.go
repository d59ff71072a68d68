package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/room"
)

var (
	errNotConfigured = refusal(gait.NoRoom, "the room could not be opened")
	errNotLoaded     = refusal(gait.Busy, "the room could not be loaded")
	errNotRestored   = refusal(gait.NoRoom, "the room's saved state could not be used")
	errNoSpace       = refusal(gait.Busy, "the server's store of rooms is full")
	// errNotResumed is from a room that was to open for a seat that it does not hold.
	errNotResumed = errors.New("no saved room holds the seat")
)

// openRoom makes the room, or restores it. Its error has the cause for the
// game's own code, and in front of that a *gait.Disconnect for the player.
func (h *host) openRoom() error {
	restored, err := h.build()
	switch {
	case err == nil:
		h.log.Info("room opened", "restored", restored)
		return nil
	case isPanic(err):
		h.server.metrics.crashes.Inc()
		h.log.Error("room crashed as it opened", "error", err)
		return fmt.Errorf("%w: %w", errCrashed, err)
	case errors.Is(err, errNotConfigured), errors.Is(err, errNotLoaded), errors.Is(err, errNotRestored), errors.Is(err, errNoSpace):
		h.log.Warn("room not opened", "error", err)
	}
	return err
}

// because puts what the player is told in front of a cause. A panic is left bare, for its stack to be logged.
func because(told *gait.Disconnect, cause error) error {
	if isPanic(cause) {
		return cause
	}
	return fmt.Errorf("%w: %w", told, cause)
}

func (h *host) build() (restored bool, err error) {
	// Anyone may ask for a seat back, so none of the game's code runs unless a save has it.
	var checkpoint []byte
	if h.resumed != nil {
		if checkpoint, restored, err = h.load(); !restored || !room.Holds(checkpoint, *h.resumed) {
			return false, cmp.Or(err, errNotResumed)
		}
	}
	config, err := h.configure()
	if err != nil {
		return false, err
	}
	if h.levels, err = h.server.levels.takeAll(&config); err != nil {
		return false, because(errNotConfigured, err)
	}
	arrived := h.tenancy != nil && h.tenancy.arrived != nil
	switch {
	case arrived:
		checkpoint, restored, h.tenancy.arrived = h.newest(config, h.tenancy.arrived), true, nil
	case !restored:
		if checkpoint, restored, err = h.load(); err != nil {
			return false, err
		}
	}
	return restored, guard(func() (err error) {
		failure := errNotConfigured
		if restored {
			failure = errNotRestored
			if h.room, err = room.Restore(config, checkpoint); err != nil {
				err = fmt.Errorf("%s: %w", h.server.describeSave(h.name), err)
			}
		} else {
			h.room, err = room.New(config)
		}
		if err != nil {
			return because(failure, err)
		}
		if h.resumed != nil && !h.room.Holds(*h.resumed) {
			return errNotResumed
		}
		if h.config.Store != nil {
			h.autosave.start(h.room, checkpoint, arrived)
		}
		sendHz := room.DefaultInputRules().PacketHz
		if config.Inputs != nil {
			sendHz = config.Inputs.PacketHz
		}
		h.seatCount = h.room.Seats()
		h.packetRate = max(h.config.Limits.PacketRate, 2*min(sendHz, h.room.TickHz()))
		return nil
	})
}

// configure returns the room's config, with this host's means of running it.
func (h *host) configure() (room.Config, error) {
	c, err := h.server.roomConfig(h.server.alive, h.name)
	if err != nil && forPlayer(err, nil) == nil {
		err = because(errNotConfigured, err)
	}
	if c.Go, c.OnTransfer = h.startJob, h.server.transfers.add; c.Workers == nil {
		c.Workers = h.workers
	}
	if c.Seed == 0 {
		c.Seed = rand.Uint64() // the runtime's generator is a secure one
	}
	if h.tenancy != nil {
		c.Epoch = h.tenancy.lease.Epoch()
	}
	if c.Warn == nil {
		c.Warn = func(message string) { h.log.Warn("warning from the room", "warning", message) }
	}
	return c, err
}

// roomConfig returns a config that shares nothing with the template that Configure is likely to change.
func (s *Server) roomConfig(ctx context.Context, name string) (c room.Config, err error) {
	c = s.config.Room
	c.Move, c.Inputs, c.Replication, c.Jobs = clone(c.Move), clone(c.Inputs), clone(c.Replication), slices.Clone(c.Jobs)
	c.Name, c.Options, c.Levels = name, map[string]string{}, maps.Clone(c.Levels)
	maps.Copy(c.Options, s.config.Room.Options)
	if configure := s.config.Configure; configure != nil {
		plain, _ := s.instanceOf(name)
		err = s.callBackend(ctx, func(ctx context.Context) error { return configure(ctx, plain, &c) })
	}
	if err == nil {
		err = c.Validate()
	}
	c.Name = name
	return c, err
}

func clone[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

// load returns the room's save, if it has one.
func (h *host) load() (checkpoint []byte, found bool, err error) {
	if h.config.Store == nil {
		return nil, false, nil
	}
	exempt := h.resumed != nil || h.server.reserves(h.name)
	if err := h.server.saver.admit(h.name); err != nil && !exempt {
		return nil, false, because(errNoSpace, err)
	}
	checkpoint, err = h.server.saver.load(h.server.alive, h.name)
	switch full := errors.Is(err, errSaveLimit); {
	case err == nil:
		return checkpoint, true, nil
	case errors.Is(err, fs.ErrNotExist), full && exempt:
		return nil, false, nil
	case full:
		return nil, false, because(errNoSpace, err)
	}
	return nil, false, because(errNotLoaded, err)
}

// reserves reports whether a room opens however many others have been saved.
func (s *Server) reserves(name string) bool {
	plain, _ := s.instanceOf(name)
	return plain == DefaultRoom || slices.Contains(s.config.Permanent, plain) || slices.Contains(s.config.Reserved, plain)
}
