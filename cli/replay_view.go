package cli

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/gaitnet/gait/cli/internal/viewer"
	"github.com/gaitnet/gait/internal/net/rebind"
	"github.com/gaitnet/gait/internal/tools/build/page"
	"github.com/gaitnet/gait/level"
)

func viewCommand(g *games) *cobra.Command {
	var addr string
	var rerun bool
	cmd := &cobra.Command{
		Use:   "view RECORDING",
		Short: "Watch a recording in a browser",
		Long: `View prints the address of a page that shows a recording, with pause, step, speed, seeking, any
player's camera and each entity's traits. Where this build plays the match as it was recorded, the page has every
tick and every trait. Elsewhere, as with a changed game or none, it has what a spectator would have been sent.

Unless this binary has the page inside, the first run builds it, which takes Node.`,
		Example: "  gait replay view match.gaitplay",
		Args:    oneOperand,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := g.view(cmd, args[0], addr, rerun); cmd.Context().Err() == nil {
				return err
			}
			return nil // An interrupt is how view ends.
		},
	}
	cmd.Flags().StringVar(&addr, "addr", "127.0.0.1:8081", "the `host:port` to listen on; port 0 picks a free one")
	cmd.Flags().BoolVar(&rerun, "rerun", false, "show how this build plays the match, even where that is not as recorded")
	return cmd
}

func (g *games) view(cmd *cobra.Command, path, addr string, rerun bool) error {
	host, _, err := net.SplitHostPort(addr)
	if err != nil {
		return usageError(fmt.Errorf("--addr must look like 127.0.0.1:8081, not %q", addr))
	}
	rec, err := openRecording(cmd, path)
	if err != nil {
		return err
	}
	app := g.forRecording(rec)
	sceneries := app.sceneries()
	sceneryOf := func(l *level.Level) []byte {
		if scenery, ok := sceneries[l.Hash().String()]; ok {
			return scenery
		}
		return sceneryJSON(nil)
	}
	mux := http.NewServeMux()
	if err := viewer.Mount(mux, rec, viewer.Options{Game: app.Game, Scenery: sceneryOf, Rerun: rerun}); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	listener, err := listen(cmd.Context(), addr, "--addr")
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	files, err := page.BuildViewer(cmd.Context(), page.Options{Progress: buildProgress(cmd.ErrOrStderr())})
	if err != nil {
		return err
	}

	site := &http.Server{Handler: private(files.Handler(mux), host), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}
	defer context.AfterFunc(cmd.Context(), func() { _ = site.Close() })()
	if !isLoopback(addr) {
		cmd.PrintErrln("warning: whoever can reach this address can watch the recording, with its players' identities")
	}
	_, _ = fmt.Fprintf(cmd.OutOrStdout(), "Watch at http://%s\n", reachable(listener.Addr()))
	return site.Serve(listener)
}

// private keeps other sites from reading a page, and the page from loading anything of theirs.
func private(next http.Handler, host string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !rebind.Safe(r.Host, host) {
			http.Error(w, "open this page by the address that gait replay view printed", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		next.ServeHTTP(w, r)
	})
}
