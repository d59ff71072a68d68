package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/replay"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/server/internal/guard"
	"github.com/gaitnet/gait/server/internal/record"
	"github.com/gaitnet/gait/server/internal/save"
)

// live is a room's whole life: it opens, runs, closes and is saved. A room that
// fails to open or crashes takes no more checkpoints, so its last one stands.
func (h *host) live() {
	workers := newWorkers()
	defer workers.stop()
	defer h.jobs.stop()
	h.failed = h.start(workers)
	close(h.ready)
	if h.failed != nil {
		return
	}
	defer h.releaseLevels()

	stopRecording := func(bool) {}
	err := guard.Run(func() error {
		stopRecording = h.record()
		h.run()
		if h.goesOnElsewhere() {
			h.handOver()
		} else {
			h.closeRoom()
		}
		return nil
	})
	stopRecording(err != nil)
	if err != nil {
		h.env.metrics.Crashes.Inc()
		h.log.Error("room crashed", "error", err)
		h.stop(errCrashed)
		h.peers.abandon(errCrashed)
	}
	h.unsaved.Store(false)
	switch {
	case h.lease == nil:
	case h.lease.last != nil:
		h.endSaving()
		return
	default:
		// The save needs the lease. If it fails the fleet reopens the room, which closes again once it is saved.
		h.lease.last = h.env.saver.Flush(context.Background(), h.name, save.LastTries)
	}
	h.log.Info("room closed")
}

// start opens the room.
func (h *host) start(workers room.Workers) (err error) {
	h.openRoom, err = h.env.opener.open(h.env.life.alive, h.name, h.source, func(c *room.Config) {
		c.Go = h.jobs.start
		if c.Workers == nil {
			c.Workers = workers
		}
		if h.lease != nil {
			c.Epoch = h.lease.Epoch()
		}
		if c.Warn == nil {
			c.Warn = func(message string) { h.log.Warn("warning from the room", "warning", message) }
		}
	})
	h.source = source{} // A checkpoint may be large.
	if err != nil {
		h.refs.Store(retired)
		if guard.IsPanic(err) {
			h.env.metrics.Crashes.Inc()
			h.log.Error("room crashed as it opened", "error", err)
			return fmt.Errorf("%w: %w", errCrashed, err)
		}
		if errors.Is(err, errNotConfigured) || errors.Is(err, errNotLoaded) || errors.Is(err, errNotRestored) || errors.Is(err, errNoSpace) {
			h.log.Warn("room not opened", "error", err)
		}
		return err
	}
	h.log.Info("room opened", "restored", h.restored)
	h.peers, h.seatCount = newPeerSet(h.room, h.lease, h.env.poll, h.env.metrics, h.packetRate), h.room.Seats()
	h.players.Store(int64(h.room.Players()))
	h.level.Store(h.room.World().Level())
	h.watchedLevel.Store(h.room.WatchedLevel())
	h.unsaved.Store(h.saves != nil)
	h.open.Store(true)
	return nil
}

// record starts to record the room, if the server does that. Call stop once the room has stopped, whatever stopped it.
func (h *host) record() (stop func(panicked bool)) {
	c := h.env.config
	if c.Record == nil {
		return func(bool) {}
	}
	sink := record.NewSink(func() (io.WriteCloser, error) { return c.Record(h.name) }, h.log, h.env.metrics.RecordingFailures.Inc)
	recorder := replay.Record(h.room, sink, replay.Options{Done: sink.Finish})
	return func(panicked bool) {
		if panicked {
			recorder.StopAfterPanic()
		} else {
			recorder.Stop()
		}
		// The server waits for the disk, but the room's name is free meanwhile.
		h.env.life.running.Go(func() { sink.Wait(c.BackendTimeout) })
	}
}

// run ticks the room until it has been empty for long enough, must leave this node, or the server closes.
func (h *host) run() {
	pacer, budget := clock.NewPacer(h.room.TickHz()), time.Second/time.Duration(h.room.TickHz())
	timer := time.NewTimer(0)
	defer timer.Stop()
	// Every room waiting on the server's own channel would have them all share its lock.
	alive, cancel := context.WithCancel(h.env.life.alive)
	defer cancel()
	h.stats[0] = h.room.Stats()
	liveCheckpoint := func() []byte { return h.lease.liveCheckpoint(h.room) }
	for nextSecond := time.Second; !h.lease.leaving(); {
		select {
		case <-timer.C:
			now := h.peers.now()
			for range pacer.Due(now) {
				began := now
				if !h.tick() {
					return
				}
				now = h.peers.now()
				h.env.metrics.Tick(now-began, budget)
			}
			if h.lease != nil {
				h.lease.Keep(liveCheckpoint)
			}
			if now >= nextSecond {
				nextSecond = now + time.Second
				h.report()
				h.autosave(now)
				if h.retireIfIdle(now) {
					return
				}
			}
			timer.Reset(pacer.Next() - h.peers.now())
		case call := <-h.calls:
			if h.lease.owned() {
				call()
			}
		case finish := <-h.jobs.finished:
			if h.lease.owned() {
				finish()
			}
		case <-alive.Done():
			return
		}
	}
}

// tick does nothing, and reports false, once the room's lease has lapsed.
func (h *host) tick() bool {
	h.peers.deliver()
	now := h.peers.now()
	if !h.lease.owned() {
		return false
	}
	h.room.Tick(now)
	h.seated.Store(h.peers.dismissEnded(now))
	if peers := h.env.fleet; peers != nil {
		h.peers.nodes.tell(now, h.peers.all, peers.Nodes)
	}
	h.level.Store(h.room.World().Level())
	h.watchedLevel.Store(h.room.WatchedLevel())
	h.players.Store(int64(h.room.Players()))
	h.spectators.Store(int64(h.room.Spectators()))
	h.peers.flush(*h.env.config.SendSlice)
	return true
}

// report adds what the room has counted since the last call, and samples its players' links.
func (h *host) report() {
	h.stats[1] = h.room.Stats()
	h.env.metrics.Room(&h.stats[0], &h.stats[1])
	h.stats[0] = h.stats[1]
	for _, p := range h.peers.all {
		h.env.metrics.Link(p.session)
	}
}

func (h *host) autosave(now time.Duration) {
	// A drain is often cut short by a kill, so not even movement waits then.
	if h.saves != nil && (h.env.life.draining.Load() || now-h.saves.SavedAt >= h.env.config.SaveEvery) {
		h.save(save.AnyChange)
	} else {
		h.save(save.GameChange)
	}
}

// save has the room stored off the tick, if it has changed enough and is not about to move.
func (h *host) save(least save.Change) {
	if h.saves == nil || h.lease != nil && h.lease.offering.Load() && h.open.Load() {
		return
	}
	if checkpoint := h.saves.Take(least, h.peers.now()); checkpoint != nil {
		h.env.saver.Put(h.name, checkpoint, h.lease.held)
	}
}

func (h *host) permanent() bool { return slices.Contains(h.env.config.Permanent, h.name) }

// retireIfIdle reports whether the room has been empty for long enough to close. If so, nobody can retain it from now on.
func (h *host) retireIfIdle(now time.Duration) bool {
	draining := h.env.life.draining.Load()
	// Spectators keep a room open, as for a match that has yet to start, but do not hold up a drain.
	var ignored int64
	if draining {
		ignored = h.seated.Load()
	}
	refs := h.refs.Load()
	if h.room.Players() > 0 || refs > ignored {
		h.usedAt = now
		return false
	}
	closeAfter := h.env.config.CloseAfter
	switch {
	case h.permanent() && (!draining || h.lease.mayMove()):
		return false
	case draining:
		closeAfter = 0
	case h.env.saver.Failing(h.name):
		return false
	}
	// A job that ignores its time-out, or an endless chain of them, must not keep the room for ever.
	if h.room.Jobs() > 0 {
		closeAfter += h.env.config.BackendTimeout
	}
	return now-h.usedAt >= closeAfter && h.refs.CompareAndSwap(refs, retired)
}

// stop turns away all who come from now on, with the reason.
func (h *host) stop(why *gait.Disconnect) {
	if h.peers.inbox.close(why) {
		h.refs.Store(retired)
		h.open.Store(false)
		close(h.stopped)
		h.env.onStop(h)
	}
}

func (h *host) closeRoom() {
	why := ErrNoRoom
	if h.env.life.isClosed() {
		why = h.env.life.closed
	}
	h.stop(why)
	h.peers.deliver()
	h.save(save.AnyChange) // in case a hook panics or hangs
	h.room.Close()
	// Jobs that are still open are in the checkpoint, so the save need not wait for them.
	if h.permanent() {
		h.save(save.ClockChange)
	} else {
		h.save(save.AnyChange)
	}
	h.unsaved.Store(false)
	h.peers.dismissAll(why)
	h.awaitJobs()
	h.save(save.AnyChange)
	h.report()
}

// awaitJobs lets a closed room's jobs finish, such as those of its leave hooks.
// It saves as they do, so that few would run again if the process were killed.
func (h *host) awaitJobs() {
	// The extra is for a job to report its own time-out.
	late := time.NewTimer(h.env.config.BackendTimeout + time.Second)
	defer late.Stop()
	saves := time.NewTicker(time.Second)
	defer saves.Stop()
	for h.room.Jobs() > 0 {
		select {
		case finish := <-h.jobs.finished:
			finish()
		case <-saves.C:
			h.save(save.AnyChange)
		case <-late.C:
			h.log.Warn("room closed with jobs unfinished", "jobs", h.room.Jobs())
			return
		}
	}
}
