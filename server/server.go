// Package server runs a room in real time and connects clients to it.
//
// A [Server] is an [http.Handler] with these routes:
//
//	GET  /join           JSON that names the level and the ways to connect
//	POST /join/udp       a ticket for one UDP connection, if Config.UDP is set
//	POST /join/wt        a ticket for WebTransport, if Config.WebTransport is set
//	GET  /levels/{hash}  the baked level
//	GET  /ws             the WebSocket
//	GET  /healthz        200 while the server is running
//
// Its links are relative, so it works under [http.StripPrefix] too. A player in
// the server's own process joins through [Server.Connect] instead.
package server

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/transport"
	"github.com/gaitnet/gait/transport/udp"
	"github.com/gaitnet/gait/transport/ws"
	"github.com/gaitnet/gait/transport/wt"
)

// defaultSendSlice takes a few milliseconds to send, and splits a snapshot for 10,000 players in ten.
const defaultSendSlice = 1024

var (
	errBusy    = errors.New("too many players are joining at once")
	errClosing = errors.New("the server is shutting down")
	errNoHello = errors.New("the handshake took too long")
)

// Config describes a server. Only Room is required.
type Config struct {
	// Room gets a worker for each core, unless it has Workers of its own.
	Room room.Config
	// MaxJoining bounds the connections that hold no seat; 0 means 256. The rest
	// are bounded by Room.Seats, so a full room never keeps out a player who resumes.
	MaxJoining int
	// HandshakeTimeout is how long a connection may take to join; 0 means 10 s.
	HandshakeTimeout time.Duration
	// SendSlice is how many of a tick's packets are handed to the transports
	// before what has arrived is served again. Nil means 1,024, and 0 means no slices.
	SendSlice *int
	// WebSocket says which other origins may connect, and when a silent peer is dead.
	WebSocket ws.Options
	// UDP and WebTransport each open a UDP socket, unless they are nil.
	UDP          *udp.Options
	WebTransport *wt.Options
}

// Server is one running room and its connections.
type Server struct {
	config    Config
	routes    *http.ServeMux
	level     servedLevel
	host      *host
	invite    invitation
	listeners map[transport.Kind]listener

	mu          sync.Mutex
	connections int
	closing     bool
	handlers    sync.WaitGroup
}

// New starts a room. Call [Server.Close] to stop it.
func New(config Config) (*Server, error) {
	sendSlice := *cmp.Or(config.SendSlice, new(defaultSendSlice))
	if config.MaxJoining < 0 || config.HandshakeTimeout < 0 || sendSlice < 0 || config.WebSocket.Timeout < 0 {
		return nil, errors.New("server: MaxJoining, HandshakeTimeout, SendSlice and WebSocket.Timeout must not be negative")
	}
	if config.Room.Level == nil {
		return nil, errors.New("server: Room.Level is required")
	}
	config.MaxJoining = cmp.Or(config.MaxJoining, 256)
	config.HandshakeTimeout = cmp.Or(config.HandshakeTimeout, 10*time.Second)
	workers := newWorkers()
	if config.Room.Workers == nil {
		config.Room.Workers = workers
	}
	r, err := room.New(config.Room)
	if err != nil {
		return nil, fmt.Errorf("server: %w", err)
	}

	s := &Server{
		config:    config,
		routes:    http.NewServeMux(),
		listeners: map[transport.Kind]listener{},
		level:     newServedLevel(config.Room.Level),
		host:      startHost(r, workers, config.HandshakeTimeout, sendSlice),
	}
	s.invite = invitation{LevelHash: s.level.hash, LevelURL: s.level.path, WebSocket: "ws"}
	if err := s.listen(); err != nil {
		s.Close()
		return nil, fmt.Errorf("server: %w", err)
	}
	s.routes.HandleFunc("GET /join", s.serveJoin)
	s.routes.Handle("GET /"+s.level.path, s.level)
	s.routes.HandleFunc("GET /ws", s.serveWebSocket)
	s.routes.HandleFunc("GET /healthz", s.serveHealth)
	return s, nil
}

// ServeHTTP serves the routes in the package's comment.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.routes.ServeHTTP(w, r) }

// Connections returns the number of open connections.
func (s *Server) Connections() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.connections
}

// Close ends every player's stay, tells the clients so, and returns when all
// connections have ended. [http.Server.Shutdown] does not end them.
func (s *Server) Close() {
	s.mu.Lock()
	s.closing = true
	s.mu.Unlock()
	s.host.stop()
	s.handlers.Wait()
	for _, l := range s.listeners {
		l.Close()
	}
}

// refusal says why a new connection cannot be taken. The caller holds s.mu.
func (s *Server) refusal() error {
	switch {
	case s.closing:
		return errClosing
	case s.connections-int(s.host.seated.Load()) >= s.config.MaxJoining:
		return errBusy
	}
	return nil
}

func (s *Server) admit() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.refusal(); err != nil {
		return err
	}
	s.connections++
	s.handlers.Add(1)
	return nil
}

func (s *Server) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.connections--
	s.handlers.Done()
}
