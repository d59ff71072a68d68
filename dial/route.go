package dial

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/gaitnet/gait/internal/net/invite"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/transport"
)

const (
	// openWait is how long an attempt to resume may take to ask for its seat, and again to open its connection.
	openWait = 5 * time.Second
	// askWait is how long a server gets to answer while there is another to ask.
	askWait = 2 * time.Second
)

// route is the way to a seat: the servers to ask for it, and the transports that lead to its room.
type route struct {
	room       string
	seat       invite.Seat
	transports []transport.Kind
	chooser    chooser
	cache      string // as in Options
	// first is the address that Join was given. It is empty if there is no server to ask.
	first string
	// nodes is the rest of the fleet. It is atomic because Update sets it, and must not wait for mu.
	nodes atomic.Pointer[[]string]

	mu sync.Mutex
	// moved is where the room said that it was going, and last is the latest invitation.
	moved string
	last  invitation
}

func newRoute(server string, o Options) (*route, error) {
	r := &route{first: server, room: cmp.Or(o.Room, invite.DefaultRoom), seat: o.Seat, transports: o.Transports, cache: o.Cache}
	if len(r.transports) == 0 {
		r.transports = bestFirst
	}
	for _, kind := range r.transports {
		if !slices.Contains(bestFirst, kind) {
			return nil, fmt.Errorf("there is no transport %q, only %q", kind, bestFirst)
		}
	}
	if strings.ContainsFunc(strings.TrimSpace(o.Token), unicode.IsControl) {
		return nil, errors.New("the token has a control character")
	}
	_, err := parseServer(server, "")
	return r, cmp.Or(err, invite.CheckRoomName(r.room))
}

// requestSeat asks for a new seat, or for the one that the route names.
func (r *route) requestSeat(ctx context.Context, token string, spectator bool) error {
	request, limit := invite.Request{Room: r.room, Spectator: spectator, Attempt: rand.Text()}, joinPatience
	if r.seat != (invite.Seat{}) {
		request.Seat, token, limit = &r.seat, "", seatPatience
	}
	first := true
	return retry(ctx, limit, func() (err error) {
		r.last, err = fetchInvitation(ctx, r.first, request, token)
		if first && request.Seat == nil && isUnreachable(err, r.first) {
			return errors.Unwrap(err) // The address is most likely wrong, so this is not tried again.
		}
		first = false
		return err
	})
}

// begin asks for the seat, and returns the room's level, which may be one that the client has.
func (r *route) begin(ctx context.Context, token string, spectator bool, have []*level.Level) (l *level.Level, err error) {
	if err := r.requestSeat(ctx, strings.TrimSpace(token), spectator); err != nil {
		return nil, err
	}
	r.seat, r.room = r.last.Seat, cmp.Or(r.last.Room, r.room)
	r.nodes.Store(new(r.last.Nodes))
	if err := r.chooser.offer(r.last, r.transports); err != nil {
		return nil, err
	}
	for _, l := range have {
		if l != nil && l.Hash().String() == r.last.LevelHash {
			return l, nil
		}
	}
	err = retry(ctx, joinPatience, func() (err error) {
		l, err = fetchLevel(ctx, r.last.LevelURL, r.last.LevelHash)
		return err
	})
	return l, err
}

// shouldRetry reports whether a first join should open another connection after one has
// failed. If there is a server to ask, its answer will say whether the seat is still there.
func (r *route) shouldRetry(err error) bool {
	why := refusalIn(err)
	return isTemporary(err) || r.first != "" && (why == nil || !isFinal(why.Reason))
}

// follow returns an opener for a room that has moved, to the server named if there is one.
func (r *route) follow(to string) Opener {
	return func(ctx context.Context) (transport.Conn, error) {
		r.mu.Lock()
		r.moved = to
		r.mu.Unlock()
		r.chooser.clearProbation()
		return r.reopen(ctx)
	}
}

// reopen asks for the seat back, and opens a connection to where it is.
func (r *route) reopen(ctx context.Context) (transport.Conn, error) {
	if r.first != "" {
		if err := r.ask(ctx); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, openWait)
	defer cancel()
	return r.chooser.open(ctx)
}

// ask tries each server that may know where the room is.
func (r *route) ask(ctx context.Context) (failures error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	servers := r.servers()
	for n, server := range servers {
		wait := askWait
		if n == len(servers)-1 {
			wait = openWait
		}
		attempt, cancel := context.WithTimeout(ctx, wait)
		i, err := fetchInvitation(attempt, server, invite.Request{Room: r.room, Seat: &r.seat}, "")
		cancel()
		if err == nil {
			if i.server != r.last.server {
				r.chooser.clearProbation()
			}
			r.moved, r.last = "", i
			r.nodes.Store(&i.Nodes)
			return r.chooser.offer(i, r.transports)
		}
		if why := refusalIn(err); why != nil && isFinal(why.Reason) || ctx.Err() != nil {
			return err
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

// servers lists the servers to ask, likeliest first.
func (r *route) servers() (servers []string) {
	nodes := *r.nodes.Load()
	for _, server := range append([]string{r.moved, r.last.server, r.first}, nodes[:min(len(nodes), wire.MaxNodes)]...) {
		server = strings.TrimSuffix(server, "/")
		if _, err := parseServer(server, r.last.server); err == nil && !slices.Contains(servers, server) {
			servers = append(servers, server)
		}
	}
	return servers
}
