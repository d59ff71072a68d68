package server

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// retryPause is the time between two tries at a save, and recheckPause between two checks of a store that has failed one.
	retryPause, recheckPause = time.Second, 10 * time.Second
	// lastTries is how many more a save gets once it cannot be kept waiting.
	lastTries = 3
	// checkRecord is where a store with no check of its own is tried out.
	checkRecord = "gait\tcheck"
)

// errLeaseLapsed stops a save that could overwrite a later owner's.
var errLeaseLapsed = errors.New("the room's lease has lapsed")

// saver stands between the rooms and the Store. It holds each room's newest
// checkpoint until that is stored, however often the store fails, and even if the room has closed.
type saver struct {
	server *Server
	// broken says that the last write failed.
	broken atomic.Bool

	mu      sync.Mutex
	pending map[string]*pendingSave
	// lost is the rooms that the server gave up on as it closed.
	lost []string
}

// pendingSave has a goroutine, which closes done as it ends. The saver's mutex guards the rest.
type pendingSave struct {
	cancel context.CancelFunc
	done   chan struct{}

	// checkpoint is nil once it is stored. replaced says that it has come since the last try began.
	checkpoint       []byte
	held             func() bool
	replaced, failed bool
	// tries is how many may still fail, or 0 for any number.
	tries int
}

func newSaver(s *Server) *saver { return &saver{server: s, pending: map[string]*pendingSave{}} }

// put stores a checkpoint in the background, in place of any that still waits, for as long as the room is held.
func (s *saver) put(room string, checkpoint []byte, held func() bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.pending[room]
	if p == nil {
		ctx, cancel := context.WithCancel(context.Background())
		p = &pendingSave{cancel: cancel, done: make(chan struct{})}
		s.pending[room] = p
		go s.write(ctx, room, p)
	}
	p.checkpoint, p.held, p.replaced = checkpoint, held, true
}

func (s *saver) write(ctx context.Context, room string, p *pendingSave) {
	defer close(p.done)
	defer p.cancel()
	for {
		s.mu.Lock()
		checkpoint, held, failing := p.checkpoint, p.held, p.failed
		p.replaced = false
		s.mu.Unlock()

		err := ctx.Err()
		switch {
		case !held():
			err = errLeaseLapsed
		case err == nil:
			err = s.try(ctx, room, checkpoint, failing)
		}
		if s.settle(room, p, err, ctx.Err() != nil) {
			return
		}
		if err != nil {
			pause(ctx, retryPause)
		}
	}
}

// try logs only the first of a run of failures, and its end.
func (s *saver) try(ctx context.Context, room string, checkpoint []byte, failing bool) error {
	err := s.server.callBackend(ctx, func(ctx context.Context) error { return s.server.config.Store.Save(ctx, room, checkpoint) })
	s.broken.Store(err != nil)
	switch {
	case err != nil && !failing:
		s.server.log.Error("room not saved, so it is kept and tried again", "room", room, "error", err)
	case err == nil && failing:
		s.server.log.Info("room saved after all", "room", room)
	}
	if err != nil {
		s.server.metrics.saveFailures.Inc()
	}
	return err
}

// settle notes how a try went, and reports whether it was the last.
func (s *saver) settle(room string, p *pendingSave, err error, cancelled bool) (last bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p.failed = err != nil
	switch {
	case err == nil && p.replaced:
	case err == nil:
		p.checkpoint, last = nil, true
	case cancelled || p.tries == 1:
		last = true
	case p.tries > 1:
		p.tries--
	}
	if last {
		delete(s.pending, room)
	}
	return last
}

// flush waits until nothing of a room's is being stored. It gives up when so many
// more tries have failed or ctx has ended, and then returns the checkpoint.
func (s *saver) flush(ctx context.Context, room string, tries int) (unsaved []byte) {
	s.mu.Lock()
	p := s.pending[room]
	if p != nil {
		p.tries = tries
	}
	s.mu.Unlock()
	if p == nil {
		return nil
	}
	defer context.AfterFunc(ctx, p.cancel)()
	<-p.done
	return p.checkpoint
}

// load returns a room's newest checkpoint, which the store may not have yet.
func (s *saver) load(ctx context.Context, room string) (checkpoint []byte, err error) {
	s.mu.Lock()
	if p := s.pending[room]; p != nil {
		checkpoint = p.checkpoint
	}
	s.mu.Unlock()
	if checkpoint != nil {
		return checkpoint, nil
	}
	err = s.server.callBackend(ctx, func(ctx context.Context) (err error) {
		checkpoint, err = s.server.config.Store.Load(ctx, room)
		return err
	})
	return checkpoint, err
}

// close gives every save its last tries. No room may be running.
func (s *saver) close() {
	var flushes sync.WaitGroup
	for _, room := range s.unsaved() {
		flushes.Go(func() {
			if s.flush(context.Background(), room, lastTries) != nil {
				s.server.log.Error("room's last save failed, so what has changed since its last good one is lost", "room", room)
				s.lose(room)
			}
		})
	}
	flushes.Wait()
}

func (s *saver) lose(room string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lost = append(s.lost, room)
}

func (s *saver) unsaved() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.AppendSeq(slices.Clone(s.lost), maps.Keys(s.pending))
}

// admit keeps another room from opening when too many are waiting for the store. One whose save
// fails stays open, so those may take only half of the server's rooms, and leave the rest for reserved ones.
func (s *saver) admit(room string) error {
	if most := s.server.config.Limits.Rooms; !s.waiting(room) && (s.backlog() >= most || 2*s.failures() >= most) {
		return fmt.Errorf("%d rooms are waiting to be saved", s.backlog())
	}
	return nil
}

// backlog counts the rooms that have a save waiting.
func (s *saver) backlog() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.pending)
}

func (s *saver) waiting(room string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pending[room] != nil
}

func (s *saver) failing(room string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.pending[room]
	return p != nil && p.failed
}

// failures counts the rooms that are failing.
func (s *saver) failures() (rooms int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.pending {
		if p.failed {
			rooms++
		}
	}
	return rooms
}

// writable is 1 or 0, for a gauge.
func (s *saver) writable() int {
	if s.broken.Load() {
		return 0
	}
	return 1
}

// check finds out whether the store can be written, before any room needs that.
func (s *saver) check(ctx context.Context) error {
	err := s.server.callBackend(ctx, func(ctx context.Context) error {
		if store, ok := s.server.config.Store.(checkedStore); ok {
			return store.Check(ctx)
		}
		return s.server.config.Store.Save(ctx, checkRecord, []byte("ok"))
	})
	s.broken.Store(err != nil)
	return err
}

// recheck goes on checking until a write works, as there may be no room to save meanwhile.
func (s *saver) recheck(ctx context.Context) {
	for pause(ctx, recheckPause) && s.broken.Load() {
		if s.check(ctx) == nil {
			s.server.log.Info("the store can be written again")
		}
	}
}

// pause reports false if ctx ended first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
