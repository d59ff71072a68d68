// Package server runs rooms in real time and connects clients to them.
//
// A [Server] is an [http.Handler] with these routes:
//
//	POST /join           a seat in a room, its level and the ways to connect
//	POST /join/udp       a ticket for one UDP connection, if Config.UDP is set
//	POST /join/wt        a ticket for WebTransport, if Config.WebTransport is set
//	POST /join/follow    the room and the token for a player who has been transferred
//	GET  /rooms          the open rooms that Config.Listed allows
//	GET  /levels/{hash}  a baked level, or the manifest of a large one, whose chunks are at /levels/chunks/{hash}
//	GET  /ws             the WebSocket
//	GET  /healthz        200 until the server closes
//	GET  /readyz         200 while it takes new players
//
// Its links are relative, so it works under [http.StripPrefix] too. A player in
// the server's own process joins through [Server.Connect] instead.
package server

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/gaitnet/gait/internal/net/fleet"
	"github.com/gaitnet/gait/internal/net/wait"
	"github.com/gaitnet/gait/server/internal/access"
	"github.com/gaitnet/gait/server/internal/levels"
	"github.com/gaitnet/gait/server/internal/limit"
	"github.com/gaitnet/gait/server/internal/metrics"
	"github.com/gaitnet/gait/server/internal/save"
	"github.com/gaitnet/gait/server/internal/spent"
	"github.com/gaitnet/gait/server/internal/transfer"
	"github.com/gaitnet/gait/transport"
)

const (
	// sweepEvery is how often what has expired is forgotten.
	sweepEvery = 2 * time.Second
	// stepsPerJoin is the requests that follow a join: its level, and one for each transport.
	stepsPerJoin = 4
	// chunksPerJoin is about how many chunks a joiner asks for at once.
	chunksPerJoin = 32
)

// Server is the running rooms and their connections.
type Server struct {
	config    Config
	life      *lifetime
	metrics   *metrics.Set
	saver     *save.Saver
	transfers *transfer.Table
	offers    *offers
	rooms     *registry
	lobby     *lobby
	listeners *listeners
	router    *router
	// unlockStore lets another server have the store.
	unlockStore func()
}

// New starts a server, and opens its permanent rooms. Call [Server.Close] to stop it.
func New(config Config) (*Server, error) {
	if err := config.applyDefaults(); err != nil {
		return nil, fmt.Errorf("server: %w", err)
	}
	s := assemble(config)
	if err := s.start(); err != nil {
		s.Close()
		return nil, fmt.Errorf("server: %w", err)
	}
	return s, nil
}

// assemble makes a server's parts and connects them. It starts nothing.
func assemble(config Config) *Server {
	s := &Server{config: config, metrics: metrics.New(), listeners: &listeners{epoch: time.Now()}, unlockStore: func() {}}
	c, limits, peers := &s.config, config.Limits, fleet.Open((*fleet.Handle)(config.Fleet))
	// Spent tokens go in the most lasting place that the server has.
	ledger, key, origins := spent.InCache(c.backend(), c.Logger), []byte(rand.Text()), access.Origins{Patterns: c.Origins}
	if peers != nil {
		ledger, key, origins.InFleet = spent.InFleet(peers), peers.Secret(), peers.Knows
	} else if c.Store != nil {
		ledger = spent.InStore(c.Store, c.backend(), c.Logger)
	}
	s.life = newLifetime(peers != nil)
	s.saver = save.NewSaver(c.Store, c.backend(), c.Logger, s.metrics.SaveFailures.Inc)
	s.transfers = transfer.NewTable(limits.Connections, key)
	s.offers = newOffers(limits, spent.NewSet(ledger, c.Logger, &s.life.running))
	opener := &opener{config: c, levels: levels.NewCache(limits.LevelSize), saver: s.saver, onTransfer: s.transfers.Add}
	s.rooms = newRegistry(&hostEnv{
		config: c, life: s.life, fleet: peers, metrics: s.metrics, saver: s.saver, opener: opener,
		poll: s.listeners.poll, onStop: s.offers.withdrawFrom,
	})
	refuser, addresses := refuser{c.Logger, s.metrics.Refusals}, &access.Addresses{Proxies: c.TrustedProxies, Exempt: limits.Exempt, Log: c.Logger}
	s.lobby = &lobby{
		config: c, life: s.life, offers: s.offers, refuser: refuser, addresses: addresses,
		connections: limit.NewCounter("connections", limits.Connections, limits.ConnectionsPerAddress),
	}
	s.router = newRouter(limits, s.life, refuser, addresses, origins)
	joiner := &joiner{
		config: c, life: s.life, fleet: peers, rooms: s.rooms, offers: s.offers, transfers: s.transfers,
		auth: authorizer{c, s.transfers}, connections: s.lobby.connections,
	}
	s.router.handleJSON("POST /join", s.router.joins, joiner.serveJoin)
	s.router.handleJSON("POST /join/follow", s.router.steps, joiner.serveFollow)
	s.router.handleJSON("GET /rooms", s.router.steps, joiner.serveRooms)
	s.router.handle("GET /ws", s.router.steps, s.lobby.serveWebSocket)
	s.router.handle("GET /levels/{hash}", s.router.steps, func(w http.ResponseWriter, r *http.Request, _ address) { opener.levels.ServeHTTP(w, r) })
	s.router.handle("GET /levels/chunks/{hash}", s.router.chunks, func(w http.ResponseWriter, r *http.Request, _ address) { opener.levels.ServeChunk(w, r) })
	s.addProbes(s.router.mux)
	s.addGauges()
	return s
}

func (s *Server) start() error {
	s.life.running.Go(s.sweep)
	// The template's levels are never released, so that each is compressed only once.
	if _, err := s.rooms.env.opener.levels.Acquire(&s.config.Room); err != nil {
		return err
	}
	if err := s.openStore(); err != nil {
		return err
	}
	if err := s.listeners.listen(&s.config, s.lobby, s.router); err != nil {
		return err
	}
	peers := s.rooms.env.fleet
	if peers != nil {
		if err := peers.Start(member{s.rooms, buildOf(&s.config.Room)}); err != nil {
			return err
		}
	}
	for _, name := range s.config.Permanent {
		switch err := s.Open(s.life.alive, name); {
		case err == nil:
		case peers != nil && mayOpenLater(err):
			s.config.Logger.Warn("permanent room not opened, so its next join tries again", "room", name, "error", err)
		default:
			return fmt.Errorf("room %q: %w", name, err)
		}
	}
	return nil
}

func (s *Server) openStore() error {
	if s.config.Store == nil {
		return nil
	}
	if store, ok := s.config.Store.(lockedStore); ok {
		unlock, err := store.lock(s.rooms.env.fleet != nil)
		if err != nil {
			return err
		}
		s.unlockStore = sync.OnceFunc(unlock)
	}
	// The rooms can be played meanwhile, and are kept until they are saved.
	if err := s.saver.Check(s.life.alive); err != nil {
		s.config.Logger.Error("the store cannot be written", "error", err)
		s.life.running.Go(func() { s.saver.Recheck(s.life.alive) })
	}
	return nil
}

func (s *Server) sweep() {
	for wait.For(s.life.alive, sweepEvery) == nil {
		now := time.Now()
		s.offers.sweep(now, s.life.draining.Load())
		s.offers.tokens.Sweep(now)
		s.transfers.Sweep(now)
		s.router.joins.Sweep(now)
		s.router.steps.Sweep(now)
		s.router.chunks.Sweep(now)
	}
}

// ServeHTTP serves the routes in the package's comment.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.router.ServeHTTP(w, r) }

// HTTPServer returns a server for a handler, which is s or a mux that holds it. It has
// time-outs, and keeps its connections within the limits, which a handler alone cannot do.
func (s *Server) HTTPServer(handler http.Handler) *http.Server { return s.router.httpServer(handler) }

// Addr returns where the server listens for UDP or WebTransport, or nil if it does not.
func (s *Server) Addr(kind transport.Kind) net.Addr { return s.listeners.addr(kind) }

// ClientIP returns the address that a request came from, looking past trusted proxies.
func (s *Server) ClientIP(r *http.Request) netip.Addr { return s.router.addresses.ClientIP(r) }

// Connections returns the number of players' connections, seated or not.
func (s *Server) Connections() int { return s.lobby.connections.Total() }

// Close ends every player's stay and tells the clients so. It returns when the rooms' jobs
// are done, the rooms saved and all connections ended. [http.Server.Shutdown] does none of that.
// A save that fails is tried three more times: see [Server.Unsaved].
//
// In a fleet, a room that has players or is permanent is left for another node, and they resume there.
func (s *Server) Close() {
	s.life.close()
	s.saver.Close()
	s.unlockStore()
	s.listeners.close()
}
