package cli

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync"

	"github.com/spf13/cobra"

	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/server"
	"github.com/gaitnet/gait/web"
)

// maxPlayBots is about as many as one process runs beside its room.
const maxPlayBots = 200

type playRun struct {
	App
	network    listenFlags
	levelFlags levelFlags
	meshFlags  roomMeshFlags
	levelPath  string
	bots       int
}

func playCommand(app App) *cobra.Command {
	run := playRun{App: app}
	cmd := &cobra.Command{
		Use:   "play",
		Short: "Run a room and the playground page",
		Long: `Play runs a room with some bots in it, and prints the address of a page that joins it.

The first run builds the page, which takes Go and Node. Later runs use a cache.`,
		Example: "  gait play\n  gait play --level dungeon.obj --bots 20 --addr 127.0.0.1:0",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := run.play(cmd); cmd.Context().Err() == nil {
				return err
			}
			return nil // An interrupt is how play ends.
		},
	}
	cmd.Flags().StringVar(&run.levelPath, "level", "", "a glTF or OBJ `file` to play instead of the game's own level")
	cmd.Flags().IntVar(&run.bots, "bots", 6, "the `number` of bots")
	run.network.register(cmd)
	run.levelFlags.register(cmd)
	run.meshFlags.register(cmd, &run.levelFlags)
	return cmd
}

func (p *playRun) play(cmd *cobra.Command) error {
	if err := p.checkFlags(); err != nil {
		return usageError(err)
	}
	l, scenery, err := p.openLevel()
	if err != nil {
		return err
	}
	// Listening comes before building, so that a taken port does not cost the wait.
	listener, err := p.network.listen(cmd.Context())
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	if p.Room.Paths.Mesh, err = p.meshFlags.choose(p.App, l, p.levelPath); err != nil {
		return err
	}
	page, err := web.Build(cmd.Context(), web.Options{Client: p.Client, Progress: buildProgress(cmd.ErrOrStderr())})
	if err != nil {
		return err
	}
	page["scenery.json"] = sceneryJSON(scenery)
	page["level.bin"] = l.Bytes() // for offline play
	page["navmesh.bin"], page["navmesh.json"] = navmeshFiles(p.Room.Paths.Mesh)
	return p.serve(cmd, listener, l, page)
}

func (p *playRun) checkFlags() error {
	if p.bots < 0 || p.bots > maxPlayBots {
		return fmt.Errorf("--bots must be from 0 to %d, not %d", maxPlayBots, p.bots)
	}
	return p.network.check()
}

func (p *playRun) openLevel() (l *level.Level, scenery map[string][]level.Triangle, err error) {
	if p.levelPath == "" && p.Level != nil && p.Scenery != nil {
		scenery = p.Scenery()
	}
	l, err = p.chooseLevel(&p.levelFlags, p.levelPath)
	return l, scenery, err
}

// serve runs the room, the page and the bots until the command is interrupted or one of them fails.
func (p *playRun) serve(cmd *cobra.Command, listener net.Listener, l *level.Level, page web.Page) error {
	config := p.network.serverConfig(listener, nil)
	config.Room = p.roomConfig(cmd, l)
	config.Room.CheckDeterminism = true
	rooms, err := server.New(config)
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("/", rooms)
	page.Mount(mux)
	site := newSite(mux)

	ctx, stop := context.WithCancelCause(cmd.Context())
	defer stop(nil)
	var running sync.WaitGroup
	running.Go(func() { stop(site.Serve(listener)) })
	url := "http://" + reachable(listener.Addr())
	bots := troupe{url: url, game: p.Game, level: l}
	for seed := range p.bots {
		running.Go(func() {
			if err := bots.run(ctx, uint64(seed)); ctx.Err() == nil {
				cmd.PrintErrln("warning: a bot left:", err)
			}
		})
	}
	_, _ = fmt.Fprintf(cmd.OutOrStdout(), "Play at %s\n", url)
	cmd.PrintErrln("Open it in two windows to meet yourself. Ctrl+C stops.")

	<-ctx.Done()
	rooms.Close()
	_ = site.Close()
	running.Wait()
	return context.Cause(ctx)
}

// reachable returns an address at which this machine reaches a listener.
func reachable(addr net.Addr) string {
	if tcp, ok := addr.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return net.JoinHostPort("127.0.0.1", strconv.Itoa(tcp.Port))
	}
	return addr.String()
}
