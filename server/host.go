package server

import (
	"context"
	"log/slog"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/net/fleet"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/server/internal/metrics"
	"github.com/gaitnet/gait/server/internal/save"
)

// retired is the refs of a room that takes no more. It is far enough below 0 that they never count back up.
const retired = math.MinInt64 / 2

// hostEnv is what all of a server's rooms share.
type hostEnv struct {
	config  *Config
	life    *lifetime
	fleet   fleet.Peers // nil for a lone server
	metrics *metrics.Set
	saver   *save.Saver
	opener  *opener
	// poll reads the packets that wait in the transports, and onStop is called when a room takes no more players.
	poll   func()
	onStop func(*host)
}

// host is the goroutine that owns a room. This file has what other goroutines may ask of it.
type host struct {
	env    *hostEnv
	name   string
	log    *slog.Logger
	source source
	// lease is nil outside a fleet.
	lease *roomLease

	// ready is closed once the room has opened or failed to, stopped once it
	// takes no more calls or peers, and gone once it is saved and its name is free.
	ready, stopped, gone chan struct{}
	// These are set before ready. Only the goroutine may use the room.
	failed error
	openRoom
	peers     *peerSet
	seatCount int

	// refs counts the offers, connections and calls that keep the room from closing as empty.
	refs atomic.Int64
	// open is set from ready until stopped, and unsaved until the room has taken its last checkpoint for the store.
	open, unsaved atomic.Bool
	// These are as of the last tick. Seated counts the connections that have a seat, spectators' too.
	level, watchedLevel         atomic.Pointer[level.Level]
	players, spectators, seated atomic.Int64

	calls chan func()
	jobs  *jobRunner

	// usedAt is when the room last had a player or a ref.
	usedAt time.Duration
	// stats is the reading that the metrics last had, and space for the next.
	stats [2]room.Stats
}

func newHost(env *hostEnv, name string, from source, lease *roomLease) *host {
	return &host{
		env: env, name: name, log: env.config.Logger.With("room", name), source: from, lease: lease,
		ready: make(chan struct{}), stopped: make(chan struct{}), gone: make(chan struct{}),
		calls: make(chan func()), jobs: newJobRunner(env.config.backend()),
	}
}

func (h *host) info() RoomInfo {
	return RoomInfo{Name: h.name, Opened: h.peers.epoch, Players: int(h.players.Load()), Connected: int(h.seated.Load())}
}

// retain keeps the room from closing as empty, until release. It reports false if that is too late.
func (h *host) retain() bool { return h.refs.Add(1) > 0 }

func (h *host) release() { h.refs.Add(-1) }

// call runs f on the room's goroutine, and waits for it.
func (h *host) call(ctx context.Context, f func()) error {
	done := make(chan struct{})
	select {
	case h.calls <- func() { f(); close(done) }:
	case <-h.stopped:
		return h.peers.inbox.ended
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case <-done:
	case <-h.stopped:
	}
	select {
	case <-done:
		return nil
	default:
		return h.peers.inbox.ended
	}
}

// overbooked reports whether the caller, who has retained the room, is one too many. Each player who
// is connected or on the way in has retained it too, so a rush of joins cannot all count on one seat.
func (h *host) overbooked() bool {
	away := max(h.players.Load()+h.spectators.Load()-h.seated.Load(), 0)
	return h.refs.Load()+away-h.spectators.Load() > int64(h.seatCount)
}

// hasSeatFor reports whether the room holds a seat for an id, which its player may then take over.
func (h *host) hasSeatFor(ctx context.Context, id string) (held bool) {
	return id != "" && h.call(ctx, func() { held = len(h.playersWith(id)) > 0 }) == nil && held
}

// fullFor reports whether every seat is held, and none for an id. It does not count those on the way in.
func (h *host) fullFor(ctx context.Context, id string) (full bool) {
	err := h.call(ctx, func() {
		h.peers.deliver()
		full = h.room.Players() >= h.seatCount
	})
	return err == nil && full && !h.hasSeatFor(ctx, id)
}

// playersWith needs the room's goroutine.
func (h *host) playersWith(id string) []gait.Entity {
	r := h.room.World()
	return slices.DeleteFunc(slices.Collect(r.Players()), func(player gait.Entity) bool { return r.Identity(player).ID != id })
}

// drain saves the room, and in a fleet has it move to another node.
func (h *host) drain(ctx context.Context, quietBy time.Time) {
	err := h.call(ctx, func() { h.save(save.ClockChange) })
	if err == nil && h.lease != nil {
		h.moveOut(ctx, quietBy)
	}
}
