package cli

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"

	"github.com/spf13/cobra"

	"github.com/gaitnet/gait/server"
	"github.com/gaitnet/gait/transport"
)

type serveRun struct {
	App
	network           listenFlags
	levelFlags        levelFlags
	meshFlags         roomMeshFlags
	levelPath         string
	certFile, keyFile string
	public            bool
}

func serveCommand(app App) *cobra.Command {
	run := serveRun{App: app}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run a room for clients to join",
		Long: `Serve runs one room over WebSocket, UDP and WebTransport, until it is interrupted.

It lets in whoever can reach it, so it listens only on loopback unless given --public.`,
		Example: "  gait serve\n  gait serve --public --addr :443 --udp-port 4000 --wt-port 443 --cert site.crt --key site.key",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return run.serve(cmd) },
	}
	flags := cmd.Flags()
	flags.StringVar(&run.levelPath, "level", "", "a glTF or OBJ `file` to serve instead of the game's own level")
	flags.StringVar(&run.certFile, "cert", "", "a PEM `file` with the certificate for HTTPS and WebTransport")
	flags.StringVar(&run.keyFile, "key", "", "a PEM `file` with the key of --cert")
	flags.BoolVar(&run.public, "public", false, "allow an --addr that other machines can reach")
	flags.Float64Var(&run.Room.ViewRadius, "view-radius", app.Room.ViewRadius, "how many `metres` a player sees; 0 is any distance")
	flags.IntVar(&run.Room.Seats, "seats", app.Room.Seats, "the most `players` at a time; 0 is 1,000")
	cmd.MarkFlagsRequiredTogether("cert", "key")
	run.network.register(cmd)
	run.levelFlags.register(cmd)
	run.meshFlags.register(cmd, &run.levelFlags)
	return cmd
}

func (s *serveRun) serve(cmd *cobra.Command) error {
	if err := s.checkFlags(); err != nil {
		return usageError(err)
	}
	secure, err := s.loadCertificate()
	if err != nil {
		return usageError(err)
	}
	l, err := s.chooseLevel(&s.levelFlags, s.levelPath)
	if err != nil {
		return err
	}
	listener, err := s.network.listen(cmd.Context())
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	if s.Room.Paths.Mesh, err = s.meshFlags.choose(s.App, l, s.levelPath); err != nil {
		return err
	}
	config := s.network.serverConfig(listener, secure)
	config.Room = s.roomConfig(cmd, l)
	rooms, err := server.New(config)
	if err != nil {
		return err
	}

	scheme := "http"
	if secure != nil {
		scheme, listener = "https", tls.NewListener(listener, secure)
	}
	_, _ = fmt.Fprintf(cmd.OutOrStdout(), "Serving at %s://%s\n", scheme, reachable(listener.Addr()))
	for _, kind := range []transport.Kind{transport.UDP, transport.WebTransport} {
		if addr := rooms.Addr(kind); addr != nil {
			cmd.PrintErrf("%s listens on %s (UDP)\n", kind, addr)
		}
	}
	if s.public && secure == nil && config.UDP != nil {
		cmd.PrintErrln("warning: UDP's keys travel in the clear, unless HTTPS is in front of this server")
	}

	site, failed := newSite(rooms), make(chan error, 1)
	go func() { failed <- site.Serve(listener) }()
	select {
	case err = <-failed:
	case <-cmd.Context().Done(): // An interrupt is how serve ends.
	}
	rooms.Close()
	_ = site.Close()
	return err
}

func (s *serveRun) checkFlags() error {
	if radius := s.Room.ViewRadius; !(radius >= 0 && radius <= 1e7) {
		return fmt.Errorf("--view-radius is %g: it must be from 0 to 10,000 km", radius)
	}
	if s.Room.Seats < 0 || s.Room.Seats > 20000 {
		return fmt.Errorf("--seats is %d: it must be from 1 to 20,000", s.Room.Seats)
	}
	if err := s.network.check(); err != nil {
		return err
	}
	host, _, _ := net.SplitHostPort(s.network.addr)
	if !s.public && host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return errors.New("the server has no authentication: give a loopback --addr, or --public to let in whoever can reach it")
	}
	return nil
}

func (s *serveRun) loadCertificate() (*tls.Config, error) {
	if s.certFile == "" && s.keyFile == "" {
		return nil, nil
	}
	pair, err := tls.LoadX509KeyPair(s.certFile, s.keyFile)
	if err != nil {
		return nil, fmt.Errorf("--cert and --key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}}, nil
}
