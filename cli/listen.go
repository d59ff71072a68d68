package cli

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strconv"

	"github.com/gaitnet/gait/cli/internal/settings"
	"github.com/gaitnet/gait/internal/tomlfile"
	"github.com/gaitnet/gait/server"
)

func listen(ctx context.Context, addr, flag string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with %s", err, flag)
	}
	return listener, nil
}

func hostOf(addr string) string {
	host, _, _ := net.SplitHostPort(addr)
	return host
}

func isLoopback(addr string) bool {
	return hostOf(addr) == "localhost" || net.ParseIP(hostOf(addr)).IsLoopback()
}

// reachable returns an address at which this machine reaches a listener.
func reachable(addr net.Addr) string {
	if tcp, ok := addr.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return net.JoinHostPort("127.0.0.1", strconv.Itoa(tcp.Port))
	}
	return addr.String()
}

// serverConfig puts the UDP sockets on the same host as the listener.
func serverConfig(s *settings.Loaded, v *venues, listener net.Listener) (server.Config, error) {
	config := s.Server(hostOf(listener.Addr().String()))
	config.Room, config.Configure = v.template, v.configure
	if s.Save.Dir != "" {
		store, err := server.NewDirStore(s.Save.Dir)
		if err != nil {
			return config, usageError(s.Blame(tomlfile.BadKey("save.dir", "cannot be used: %v", err)))
		}
		store.MaxRooms, config.Store = s.Save.Rooms, store
	}
	return config, nil
}

func (app App) newServer(config server.Config) (*server.Server, error) {
	if app.Server != nil {
		if err := app.Server(&config); err != nil {
			return nil, err
		}
	}
	return server.New(config)
}

// routes puts a game's routes, if it has any, in front of a handler.
func routes(handler http.Handler, add func(*http.ServeMux, *server.Server), rooms *server.Server) *http.ServeMux {
	mux := http.NewServeMux()
	mux.Handle("/", handler)
	if add != nil {
		add(mux, rooms)
	}
	return mux
}
