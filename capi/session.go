//go:build cgo

package capi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/dial"
	"github.com/gaitnet/gait/internal/net/invite"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/tools/bindgen"
	"github.com/gaitnet/gait/internal/tools/binding"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/transport"
)

// session is what a handle stands for.
type session struct {
	mu      sync.Mutex
	handle  i32
	catalog *bindgen.Catalog
	timeout time.Duration
	display client.Display

	// While a goroutine joins, the client and pending are its alone, and conn is nil.
	joining *attempt
	conn    *dial.Conn
	guest   world.Guest
	ended   *gait.Disconnect

	// pending gathers notices until the update ends, when they become the notices that the caller sees.
	pending, notices []notice
	ticket           i32
	waiting          int

	level   *level.Level
	levels  i32
	picture picture
	built   built
}

// attempt is a join under way. Its result may be read once done is closed.
type attempt struct {
	cancel context.CancelFunc
	done   chan struct{}
	conn   *dial.Conn
	err    error
}

func join(given *cOptions, size i32) (int, error) {
	e := exported.Load()
	if e == nil {
		return 0, fail(errGame, "the library has no game: its main package must call capi.Export from init, since main never runs")
	} else if e.err != nil {
		return 0, failure{errGame, e.err}
	}
	o, err := take(given, size, leastOptions)
	if err != nil {
		return 0, err
	}
	server := goString(o.server)
	timeout, timeoutErr := duration(float64(o.timeout))
	options, err := dialOptions(&o)
	if err = cmp.Or(err, timeoutErr); err != nil {
		return 0, err
	}
	s := &session{catalog: e.catalog, timeout: cmp.Or(timeout, time.Minute), display: client.DefaultDisplay()}
	if err := s.setInputDelay(o.input_delay); err != nil {
		return 0, err
	}
	config := client.Config{
		Game: e.game, Subscribe: s.subscribe, OnCorrection: s.corrected, ViewDistance: float64(o.view_distance),
		OwnPhysics: o.flags&optionOwnPhysics != 0, Thin: o.flags&optionThin != 0, Spectator: o.flags&optionSpectator != 0,
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := sessions.add(s); err != nil {
		return 0, err
	}
	s.start(func(ctx context.Context) (*dial.Conn, error) { return dial.Join(ctx, server, config, options) })
	return int(s.handle), nil
}

func dialOptions(o *cOptions) (dial.Options, error) {
	options := dial.Options{Room: cmp.Or(goString(o.room), invite.DefaultRoom), Token: goString(o.token), Cache: goString(o.cache)}
	if goString(o.server) == "" {
		return options, errors.New("options.server is not set")
	}
	if unknown := o.flags &^ (optionOwnPhysics | optionThin | optionSpectator); unknown != 0 {
		return options, fmt.Errorf("options.flags has unknown bits %#x", unknown)
	}
	if kind := transport.Kind(goString(o.transport)); kind != "" {
		if all := []transport.Kind{transport.UDP, transport.WebTransport, transport.WebSocket}; !slices.Contains(all, kind) {
			return options, fmt.Errorf("there is no transport %q, only %q", kind, all)
		}
		options.Transports = []transport.Kind{kind}
	}
	if seat := goString(o.seat); seat != "" {
		if err := (*invite.Seat)(&options.Seat).UnmarshalText([]byte(seat)); err != nil {
			return options, err
		}
	}
	return options, invite.CheckRoomName(options.Room)
}

func (s *session) start(join func(context.Context) (*dial.Conn, error)) {
	ctx, cancel := context.WithTimeout(context.Background(), s.timeout)
	a := &attempt{cancel: cancel, done: make(chan struct{})}
	s.joining, s.conn, s.guest, s.ended = a, nil, nil, nil
	go func() {
		defer close(a.done)
		defer cancel()
		defer onPanic(func(why *gait.Disconnect) { a.err = why })
		a.conn, a.err = join(ctx)
	}()
}

func (s *session) follow() error {
	if s.ended == nil || s.ended.Reason != gait.Transferred || s.conn == nil {
		return fail(errState, "the stay has not ended as GAIT_REASON_TRANSFERRED")
	}
	// The old client runs no more updates, so nothing else would answer these.
	if s.waiting > 0 {
		_ = s.conn.Update()
	}
	for entity := range s.guest.Entities() {
		s.notify(binding.Notice{Kind: binding.Despawned, Entity: entity})
	}
	s.level = nil // The next room counts as a new level, even on the same one.
	s.start(s.conn.Follow)
	return nil
}

// step runs one frame, or checks whether the join has finished.
func (s *session) step() {
	clear(s.notices)
	s.notices = s.notices[:0]
	if a := s.joining; a != nil {
		select {
		case <-a.done:
		default:
			return
		}
		s.joining, s.conn = nil, a.conn
		if a.err != nil {
			s.ended = disconnect(a.err)
		} else {
			s.guest = binding.Guest(s.conn.Client().View())
			_ = s.conn.Client().SetDisplay(s.display) // it has been checked
			s.built.watch(s)
		}
	}
	if s.conn != nil {
		if err := s.conn.Update(); err != nil {
			s.ended = disconnect(err)
		}
	}
	s.pending, s.notices = s.notices, s.pending
}

// setInputDelay holds for this stay and those that follow it.
func (s *session) setInputDelay(seconds double) error {
	delay, err := duration(float64(seconds))
	if err != nil || delay > client.MaxInputDelay {
		return fmt.Errorf("the input delay is %g s: it must be from 0 to %g", seconds, client.MaxInputDelay.Seconds())
	}
	s.display.InputDelay = delay
	if s.conn == nil {
		return nil
	}
	return s.conn.Client().SetDisplay(s.display)
}

func disconnect(err error) *gait.Disconnect {
	if why, ok := errors.AsType[*gait.Disconnect](err); ok {
		return why
	}
	return &gait.Disconnect{Reason: gait.Lost, Detail: err.Error()}
}

// end gives up the connection, or the attempt at one, without waiting for it.
func (s *session) end(why *gait.Disconnect) {
	joining, conn := s.joining, s.conn
	s.joining, s.conn, s.guest, s.picture, s.ended = nil, nil, nil, picture{}, why
	sessions.inBackground(func() {
		if joining != nil {
			joining.cancel()
			<-joining.done
			conn = joining.conn
		}
		if conn != nil {
			conn.Close()
		}
	})
}

func (s *session) leave() {
	sessions.remove(s)
	s.end(&gait.Disconnect{Reason: gait.Closed})
}

// joined returns an error unless there is a client to act on.
func (s *session) joined() error {
	if s.conn != nil {
		return nil
	} else if s.ended != nil {
		return fail(errState, "the stay has ended: %v", s.ended.Reason)
	}
	return fail(errState, "the client is still joining")
}
