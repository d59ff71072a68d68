package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/server"
	"github.com/gaitnet/gait/transport"
	"github.com/gaitnet/gait/transport/udp"
	"github.com/gaitnet/gait/transport/wt"
)

var transportNames = []string{string(transport.WebSocket), string(transport.UDP), string(transport.WebTransport)}

// listenFlags are the flags of every command that runs a server.
type listenFlags struct {
	addr                string
	transports          []string
	udpPort, wtPort     uint16
	udpPublic, wtPublic string
}

func (f *listenFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.addr, "addr", "127.0.0.1:8080", "the `host:port` to listen on; port 0 picks a free one")
	flags.StringSliceVar(&f.transports, "transports", transportNames, "the `transports` to offer; ws is always one")
	flags.Uint16Var(&f.udpPort, "udp-port", 0, "the `port` for UDP, on the host of --addr (default a free one)")
	flags.Uint16Var(&f.wtPort, "wt-port", 0, "the UDP `port` for WebTransport, on the host of --addr (default a free one)")
	flags.StringVar(&f.udpPublic, "udp-public", "", "the `[host]:port` at which clients reach --udp-port, if that differs")
	flags.StringVar(&f.wtPublic, "wt-public", "", "the `[host]:port` at which clients reach --wt-port, if that differs")
}

func (f *listenFlags) check() error {
	for _, name := range f.transports {
		if !slices.Contains(transportNames, name) {
			return fmt.Errorf("--transports takes ws, udp and wt, not %q", name)
		}
	}
	if f.udpPort != 0 && f.udpPort == f.wtPort {
		return errors.New("--udp-port and --wt-port must differ")
	}
	for flag, addr := range map[string]string{"--addr": f.addr, "--udp-public": f.udpPublic, "--wt-public": f.wtPublic} {
		_, port, _ := net.SplitHostPort(addr)
		if _, err := strconv.ParseUint(port, 10, 16); err != nil && (addr != "" || flag == "--addr") {
			return fmt.Errorf("%s must look like 127.0.0.1:8080, not %q", flag, addr)
		}
	}
	return nil
}

func (f *listenFlags) listen(ctx context.Context) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", f.addr)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --addr", err)
	}
	return listener, nil
}

// serverConfig puts the UDP sockets on the same host as the listener. Secure may be nil.
func (f *listenFlags) serverConfig(listener net.Listener, secure *tls.Config) (config server.Config) {
	host, _, _ := net.SplitHostPort(listener.Addr().String())
	at := func(port uint16) string { return net.JoinHostPort(host, strconv.Itoa(int(port))) }
	if slices.Contains(f.transports, string(transport.UDP)) {
		config.UDP = &udp.Options{Addr: at(f.udpPort), PublicAddr: f.udpPublic}
	}
	if slices.Contains(f.transports, string(transport.WebTransport)) {
		config.WebTransport = &wt.Options{Addr: at(f.wtPort), PublicAddr: f.wtPublic, TLS: secure}
	}
	return config
}

func newSite(handler http.Handler) *http.Server {
	return &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}
}

func (app App) roomConfig(cmd *cobra.Command, l *level.Level) room.Config {
	config := app.Room
	config.Game, config.Level = app.Game, l
	if config.Warn == nil {
		config.Warn = func(message string) { cmd.PrintErrln("warning:", message) }
	}
	return config
}

// chooseLevel opens the level at path, or with no path the game's own.
func (app App) chooseLevel(flags *levelFlags, path string) (*level.Level, error) {
	switch {
	case path != "":
		return flags.open(path)
	case app.Level == nil:
		return level.Flat(), nil
	}
	return level.Bake(app.Level())
}
