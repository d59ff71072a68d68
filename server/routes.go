package server

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/gaitnet/gait/server/internal/access"
	"github.com/gaitnet/gait/server/internal/guard"
	"github.com/gaitnet/gait/server/internal/limit"
)

const (
	// overLimit is how many HTTP connections past a limit are kept for long enough to be told that. The rest are closed unread.
	overLimit = 16
	// downloadTime is how long an answer may take, which for a level is long.
	downloadTime = 5 * time.Minute
)

// address is what limits are counted by. The zero value has none of its own.
type address = netip.Prefix

// router lets a request through to its route if its origin and its address's limits allow.
type router struct {
	mux       *http.ServeMux
	life      *lifetime
	refuser   refuser
	addresses *access.Addresses
	origins   access.Origins
	handshake time.Duration
	sockets   *limit.Counter
	// joins counts calls of the join route, and steps the other requests that follow from one.
	joins, steps *limit.Rate
	// chunks are counted apart, so that players on the move cannot keep others at their address from joining.
	chunks *limit.Rate
}

func newRouter(l Limits, life *lifetime, refuser refuser, addresses *access.Addresses, origins access.Origins) *router {
	return &router{
		mux: http.NewServeMux(), life: life, refuser: refuser, addresses: addresses, origins: origins, handshake: l.Handshake,
		sockets: limit.NewCounter("HTTP connections", l.Connections, l.ConnectionsPerAddress),
		joins:   limit.NewRate(l.JoinRate, l.JoinBurst),
		steps:   limit.NewRate(stepsPerJoin*l.JoinRate, stepsPerJoin*l.JoinBurst),
		chunks:  limit.NewRate(chunksPerJoin*l.JoinRate, chunksPerJoin*l.JoinBurst),
	}
}

func (rt *router) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	switch trust := rt.origins.Allow(w, r); {
	case trust == access.Forbidden:
		rt.refuser.answer(w, nil, errOrigin)
	case r.Method == http.MethodOptions:
		access.ServePreflight(w, r)
	case trust == access.Anonymous:
		rt.mux.ServeHTTP(w, access.WithoutVisitor(r))
	default:
		rt.mux.ServeHTTP(w, r)
	}
}

// handle adds a route that each address may use at a rate, until the server closes.
func (rt *router) handle(pattern string, rate *limit.Rate, serve func(http.ResponseWriter, *http.Request, address)) {
	rt.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		switch from := rt.addresses.Sender(r); {
		case rt.life.isClosed():
			rt.refuser.answer(w, nil, rt.life.closed)
		case !rate.Allow(from):
			rt.refuser.answer(w, nil, errTooFast)
		default:
			serve(w, r, from)
		}
	})
}

// handleJSON is handle for a route that returns its answer, or a refusal.
func (rt *router) handleJSON(pattern string, rate *limit.Rate, serve func(*http.Request, address) (any, error)) {
	rt.handle(pattern, rate, func(w http.ResponseWriter, r *http.Request, from address) {
		body, err := serve(r, from)
		rt.refuser.answer(w, body, err)
	})
}

type refusalKey struct{}

func (rt *router) httpServer(handler http.Handler) *http.Server {
	var counted sync.Map // of net.Conn to address
	return &http.Server{
		ReadTimeout: rt.handshake, WriteTimeout: downloadTime, IdleTimeout: rt.handshake, MaxHeaderBytes: 32 << 10,
		// Failed TLS handshakes are logged here, and anyone can cause those.
		ErrorLog: slog.NewLogLogger(rt.refuser.log.Handler(), slog.LevelDebug),
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			defer rt.logPanic()
			if over, ok := r.Context().Value(refusalKey{}).(error); ok {
				w.Header().Set("Connection", "close")
				rt.origins.Allow(w, r)
				rt.refuser.answer(w, nil, over)
				return
			}
			handler.ServeHTTP(w, r)
		}),
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			from := rt.addresses.Of(access.PeerIP(conn.RemoteAddr().String()))
			over := rt.sockets.Check(from)
			if err := rt.sockets.TakeBeyond(from, overLimit); err != nil {
				_, _ = rt.refuser.count(err), conn.Close()
				return ctx
			}
			counted.Store(conn, from)
			return context.WithValue(ctx, refusalKey{}, over)
		},
		ConnState: func(conn net.Conn, state http.ConnState) {
			if state != http.StateClosed && state != http.StateHijacked {
				return
			}
			if from, ok := counted.LoadAndDelete(conn); ok {
				rt.sockets.Release(from.(address))
			}
		},
	}
}

// logPanic keeps a handler's panic from being logged as quietly as net/http's other errors.
func (rt *router) logPanic() {
	cause := recover()
	if cause == nil {
		return
	}
	if cause != http.ErrAbortHandler { //nolint:errorlint // That is how net/http compares it.
		rt.refuser.log.Error("an HTTP handler has panicked", "error", guard.NewPanic(cause))
	}
	panic(http.ErrAbortHandler)
}
