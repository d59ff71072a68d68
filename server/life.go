package server

import (
	"context"
	"time"

	"github.com/gaitnet/gait"
)

// live is a room's whole life: it opens, runs, closes and is saved. A room that
// fails to open or crashes takes no more checkpoints, so its last one stands.
func (h *host) live() {
	defer h.workers.stop()
	defer h.endJobs()
	if h.failed = h.openRoom(); h.failed != nil {
		h.holds.Store(retired)
		close(h.ready)
		return
	}
	h.epoch = time.Now()
	h.players.Store(int64(h.room.Players()))
	h.level.Store(h.room.World().Level())
	h.open.Store(true)
	close(h.ready)

	stopRecording := func(bool) {}
	err := guard(func() error {
		stopRecording = h.record()
		h.run()
		if !h.handOver() {
			h.closeRoom()
		}
		return nil
	})
	stopRecording(err != nil)
	if err != nil {
		h.crash(err)
	}
	h.autosave.open.Store(false)
	switch {
	case h.tenancy == nil:
	case h.tenancy.left != nil:
		h.endSaving()
		return
	default:
		// The save needs the lease. If it fails the fleet reopens the room, which closes again once it is saved.
		h.tenancy.left = h.server.saver.flush(context.Background(), h.name, lastTries)
	}
	h.log.Info("room closed")
}

// chores is what the room does once a second. It reports whether the room should close.
func (h *host) chores(now time.Duration) (done bool) {
	h.report()
	// A drain is often cut short by a kill, so not even movement waits then.
	if h.server.draining.Load() || now-h.autosave.at >= h.config.SaveEvery {
		h.save(anyChange)
	} else {
		h.save(gameChange)
	}
	// Spectators keep a room open, as for a match that has yet to start, but do not hold up a drain.
	var watching int64
	if h.server.draining.Load() {
		watching = h.seated.Load()
	}
	holds := h.holds.Load()
	if h.room.Players() > 0 || holds > watching {
		h.usedAt = now
		return false
	}
	patience := h.config.CloseAfter
	switch {
	case h.permanent() && (!h.server.draining.Load() || h.mayMove()):
		return false
	case h.server.draining.Load():
		patience = 0
	case h.server.saver.failing(h.name):
		return false
	}
	// A job that ignores its time-out, or an endless chain of them, must not keep the room for ever.
	if h.room.Jobs() > 0 {
		patience += h.config.BackendTimeout
	}
	return now-h.usedAt >= patience && h.holds.CompareAndSwap(holds, retired)
}

// stop turns away all who come from now on, with the reason.
func (h *host) stop(why *gait.Disconnect) {
	if h.inbox.close(why) {
		h.holds.Store(retired)
		h.open.Store(false)
		close(h.stopped)
		h.server.offers.withdraw(func(f *offer) bool { return f.host == h })
	}
}

func (h *host) closeRoom() {
	why := ErrNoRoom
	if h.server.alive.Err() != nil {
		why = h.server.closing()
	}
	h.stop(why)
	h.deliver()
	h.save(anyChange) // in case a hook panics or hangs
	h.room.Close()
	// Jobs that are still open are in the checkpoint, so the save need not wait for them.
	if h.permanent() {
		h.save(clockChange)
	} else {
		h.save(anyChange)
	}
	h.autosave.open.Store(false)
	h.dismissAll(why)
	h.awaitJobs()
	h.save(anyChange)
	h.report()
}

// dismissAll ends every session that has not ended. One that is still asking
// for its seat back needs a goodbye too, to know whether to keep trying.
func (h *host) dismissAll(why *gait.Disconnect) {
	for _, p := range h.peers {
		p.session.End(why.Reason, why.Detail)
		p.dismiss(why)
	}
	h.peers = nil
	h.flush(0)
}

// crash ends the room, and not the process, after a panic in game code.
func (h *host) crash(cause error) {
	h.server.metrics.crashes.Inc()
	h.log.Error("room crashed", "error", cause)
	h.abandon(errCrashed)
}

// abandon tells the peers why, and does not touch the room, which may be half way through a tick.
func (h *host) abandon(why *gait.Disconnect) {
	h.stop(why)
	arrivals, _ := h.inbox.take(newBatch())
	for _, p := range append(h.peers, arrivals...) {
		if p != nil && p.reason == "" {
			p.send(goodbye(why))
			p.dismiss(why)
		}
	}
	h.flush(0)
}
