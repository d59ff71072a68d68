package server

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"
)

const (
	// toldOff is how many HTTP connections past a limit are kept for long enough to be told why. The rest are closed unread.
	toldOff = 16
	// downloadTime is how long an answer may take, which for a level is long.
	downloadTime = 5 * time.Minute
)

type refusalKey struct{}

// HTTPServer returns a server for a handler, which is s or a mux that holds it. It has
// time-outs, and keeps its connections within the limits, which a handler alone cannot do.
func (s *Server) HTTPServer(handler http.Handler) *http.Server {
	var counted sync.Map // of net.Conn to address
	return &http.Server{
		ReadTimeout: s.config.Limits.Handshake, WriteTimeout: downloadTime, IdleTimeout: s.config.Limits.Handshake, MaxHeaderBytes: 32 << 10,
		// Failed TLS handshakes are logged here, and anyone can cause those.
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelDebug),
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			defer s.logPanic()
			if over, ok := r.Context().Value(refusalKey{}).(error); ok {
				w.Header().Set("Connection", "close")
				s.allowOrigin(w, r)
				s.answer(w, nil, over)
				return
			}
			handler.ServeHTTP(w, r)
		}),
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			from := s.addressOf(peerIP(conn.RemoteAddr().String()))
			over := s.sockets.check(from)
			if err := s.sockets.overdraw(from, toldOff); err != nil {
				_, _ = s.refused(err), conn.Close()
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
				s.sockets.give(from.(address))
			}
		},
	}
}

// logPanic keeps a handler's panic from being logged as quietly as net/http's other errors.
func (s *Server) logPanic() {
	cause := recover()
	if cause == nil {
		return
	}
	if cause != http.ErrAbortHandler { //nolint:errorlint // That is how net/http compares it.
		s.log.Error("an HTTP handler has panicked", "error", newPanic(cause))
	}
	panic(http.ErrAbortHandler)
}
