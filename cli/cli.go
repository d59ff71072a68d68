// Package cli is the gait command line, for Gait's own binary and each game's.
package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/server"
)

// The exit statuses, which scripts rely on.
const (
	exitOK     = 0
	exitFailed = 1 // a run or a check
	exitUsage  = 2 // or an unreadable file
)

// App is the game that a binary runs.
type App struct {
	Game *gait.Game
	// Room is what the rooms of play and serve start from. They set its Game and Level, and settings override it.
	Room room.Config
	// Navmesh asks play and serve for one, for a game whose NPCs find paths. Room.Paths.AllowMoveTo does too.
	Navmesh bool
	// Client is the import path of the game's main package for the browser.
	Client string
	// Level is played unless the command names another. Nil means a flat floor.
	Level func() level.Source
	// Scenery, if set, is drawn in place of Level: triangles by the name of their material.
	// Those under a name such as "lift/wood" move with that platform, and are in its frame.
	Scenery func() map[string][]level.Triangle

	// Jobs do the work of the game's jobs. Given here and not in Room, they stay out of the browser's client.
	Jobs []gait.Work
	// Configure may change or refuse each room, after the settings have had their say.
	Configure func(ctx context.Context, name string, c *room.Config) error
	// Auth decides who may join serve, in place of the tokens that the settings' keys check.
	Auth server.Auth
	// Store keeps serve's closed rooms, unless the settings name a folder for them.
	Store server.Store
	// Routes adds to the players' address, where "/" is taken and "GET /{$}" is free.
	// AdminRoutes adds to serve's admin address. Neither gets any authentication.
	Routes, AdminRoutes func(mux *http.ServeMux, rooms *server.Server)
}

func rootCommand(app App) *cobra.Command {
	root := &cobra.Command{
		Use:   "gait",
		Short: "Movement netcode for Go",
	}
	root.AddCommand(
		botsCommand(app),
		labCommand(app),
		levelCommand(),
		playCommand(app),
		replayCommand(app),
		serveCommand(app),
		tokenCommand(app),
		typesCommand(app),
		wasmCommand(app),
	)
	return root
}

// Run carries out a command line, given without the program's name. It returns
// the exit status: 0 for success, 1 for a failed run or check, and 2 for bad
// usage or an unreadable file. With --json, stdout gets one JSON object and
// nothing else, also on failure.
func Run(ctx context.Context, app App, args []string, stdout, stderr io.Writer) int {
	root := rootCommand(app)
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()

	var run invocation
	run.watch(root)
	cmd, err := root.ExecuteContextC(context.WithValue(ctx, invocationKey{}, &run))
	if err == nil {
		return exitOK
	}
	fmt.Fprintf(stderr, "%s: %v\n", root.Name(), err)
	if wantsJSON(args) && !run.printedJSON {
		// The failure is on stderr already, should this write fail too.
		_ = writeJSON(stdout, failureReport{Error: err.Error()})
	}
	if !run.started {
		fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return exitUsage
	}
	if errors.As(err, new(badUsage)) {
		return exitUsage
	}
	return exitFailed
}

type failureReport struct {
	OK    bool   `json:"ok"`
	Error string `json:"error"`
}

// invocation is what Run needs to know about a command that failed.
type invocation struct {
	started     bool // until then, any error is in the command line itself
	printedJSON bool
}

type invocationKey struct{}

// watch prepares cmd and all its subcommands to report to the invocation.
func (in *invocation) watch(cmd *cobra.Command) {
	switch work := cmd.RunE; {
	case cmd.Name() == "help":
		cmd.Args = knownTopic
	case work != nil:
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			in.started = true
			return work(cmd, args)
		}
	case cmd.HasSubCommands() && cmd.HasParent():
		// Left alone, cobra answers an unknown subcommand with help and success.
		cmd.Args = knownSubcommand
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	for _, sub := range cmd.Commands() {
		in.watch(sub)
	}
}

func knownSubcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	return fmt.Errorf("unknown command %q for %q, which has: %s", args[0], cmd.CommandPath(), strings.Join(names, ", "))
}

func knownTopic(help *cobra.Command, args []string) error {
	topic, rest, err := help.Root().Find(args)
	if err != nil || !topic.HasSubCommands() {
		return err
	}
	return knownSubcommand(topic, rest)
}

// wantsJSON reads args itself, since they may be what failed to parse.
func wantsJSON(args []string) bool {
	wanted := false
	for _, arg := range args {
		if arg == "--" {
			break
		}
		if name, value, _ := strings.Cut(arg, "="); name == "--json" {
			on, err := strconv.ParseBool(value)
			wanted = on || err != nil
		}
	}
	return wanted
}

type badUsage struct{ error }

func (b badUsage) Unwrap() error { return b.error }

// usageError marks err, unless it is nil, as bad usage or an unreadable file.
func usageError(err error) error {
	if err == nil {
		return nil
	}
	return badUsage{err}
}

// printJSON writes v as the command's one JSON object. The command may still
// return an error afterwards, to set the exit status.
func printJSON(cmd *cobra.Command, v any) error {
	err := writeJSON(cmd.OutOrStdout(), v)
	if run, ok := cmd.Context().Value(invocationKey{}).(*invocation); ok && err == nil {
		run.printedJSON = true
	}
	return err
}

// printReport prints a report as JSON or as text, and then returns the failure that it tells of, if any.
func printReport(cmd *cobra.Command, asJSON bool, report any, text string, failure error) (err error) {
	if asJSON {
		err = printJSON(cmd, report)
	} else {
		_, err = io.WriteString(cmd.OutOrStdout(), text)
	}
	return cmp.Or(err, failure)
}

func writeJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}
