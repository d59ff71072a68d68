package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"
)

const (
	// lastSaveTries is how often a closed room's checkpoint is offered to the store, lastSavePause apart.
	lastSaveTries = 3
	lastSavePause = time.Second
)

// panicError is a panic in the game's code.
type panicError struct{ cause, stack string }

func newPanic(cause any) *panicError {
	if earlier, ok := cause.(*panicError); ok {
		return earlier
	}
	return &panicError{cause: fmt.Sprint(cause), stack: string(debug.Stack())}
}

func (p *panicError) Error() string { return "panic: " + p.cause }

func (p *panicError) LogValue() slog.Value {
	return slog.GroupValue(slog.String("panic", p.cause), slog.String("stack", p.stack))
}

func isPanic(err error) bool {
	_, ok := errors.AsType[*panicError](err)
	return ok
}

// guard runs the game's code, and returns a panic as an error. It uses a
// goroutine of its own, as nothing can recover from runtime.Goexit.
func guard(f func() error) error {
	result := make(chan error, 1)
	go func() {
		returned := false
		defer func() {
			if !returned {
				result <- newPanic(recover())
			}
		}()
		result <- f()
		returned = true
	}()
	return <-result
}

// callBackend runs the game's code that may wait, with a time-out.
func (s *Server) callBackend(ctx context.Context, f func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, s.config.BackendTimeout)
	defer cancel()
	return guard(func() error { return f(ctx) })
}

// startJob is the room's Config.Go. A job outlives the start of a shutdown, as it may be posting a result.
func (h *host) startJob(job func(context.Context) (finish func())) {
	go func() {
		var finish func()
		if err := h.server.callBackend(h.jobs, func(ctx context.Context) error { finish = job(ctx); return nil }); err != nil {
			finish = func() { panic(err) }
		}
		select {
		case h.finished <- finish:
		case <-h.jobs.Done():
		}
	}()
}

// awaitJobs lets a closed room's jobs finish, such as those of its leave hooks.
func (h *host) awaitJobs() {
	// The extra is for a job to report its own time-out.
	late := time.NewTimer(h.config.BackendTimeout + time.Second)
	defer late.Stop()
	for h.room.Jobs() > 0 {
		select {
		case finish := <-h.finished:
			finish()
		case <-late.C:
			h.log.Warn("room closed with jobs unfinished", "jobs", h.room.Jobs())
			return
		}
	}
}

// saveMeanwhile takes a checkpoint and stores it off the tick, unless the last is still being stored or the room is about to move.
func (h *host) saveMeanwhile() (started bool) {
	if len(h.saving) > 0 || h.tenancy != nil && h.tenancy.offering.Load() {
		return false
	}
	checkpoint := h.room.Checkpoint()
	h.saving <- struct{}{}
	go func() {
		h.save(h.jobs, checkpoint)
		<-h.saving
	}()
	return true
}

// saveLast waits for an earlier save, which must not overtake it, and stores the checkpoint if there is one.
func (h *host) saveLast(checkpoint []byte) (ok bool) {
	h.saving <- struct{}{}
	for try := 1; checkpoint != nil && !h.save(context.Background(), checkpoint); try++ {
		if try == lastSaveTries {
			return false
		}
		time.Sleep(lastSavePause)
	}
	return true
}

func (h *host) save(ctx context.Context, checkpoint []byte) (ok bool) {
	if h.tenancy != nil && !h.tenancy.lease.Held() {
		return false // It could overwrite a later owner's.
	}
	err := h.server.callBackend(ctx, func(ctx context.Context) error { return h.config.Store.Save(ctx, h.name, checkpoint) })
	if err != nil {
		h.server.metrics.saveFailures.Inc()
		h.log.Error("room not saved", "error", err)
	}
	return err == nil
}
