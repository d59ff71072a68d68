package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"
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
// It saves as they do, so that few would run again if the process were killed.
func (h *host) awaitJobs() {
	// The extra is for a job to report its own time-out.
	late := time.NewTimer(h.config.BackendTimeout + time.Second)
	defer late.Stop()
	saves := time.NewTicker(time.Second)
	defer saves.Stop()
	for h.room.Jobs() > 0 {
		select {
		case finish := <-h.finished:
			finish()
		case <-saves.C:
			h.save(anyChange)
		case <-late.C:
			h.log.Warn("room closed with jobs unfinished", "jobs", h.room.Jobs())
			return
		}
	}
}
