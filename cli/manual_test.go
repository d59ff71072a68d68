package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/cli/internal/settings"
	"github.com/gaitnet/gait/internal/tools/manual"
	"github.com/gaitnet/gait/room"
	"github.com/spf13/cobra"
)

// These are the checks of the manual that need this package's insides. Package docs has the rest.

func TestTheManualsCommandLinesAndSettingsAreValid(t *testing.T) {
	pages, err := manual.Read(os.DirFS(".."))
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range pages {
		if err := checkManualPage(page); err != nil {
			t.Error(err)
		}
	}
}

func TestTheManualsWrongCommandLinesAndSettingsAreFound(t *testing.T) {
	for text, want := range map[string]string{
		"```sh\ngait sreve\n```":                           "unknown command",
		"```sh\ncd x && A=b gait level chek x.glb\n```":    "unknown command",
		"```sh\ngo run ./cmd/gait play --botz 3 # no\n```": "--botz",
		"```sh\n./mygame serve \\\n  --sets 3 &\n```":      "--sets",
		"```console\n$ go run . bots -n many > out\n```":   "many",
		"```sh\ngo run ./cmd/dojo serve --sets 3\n```":     "--sets",
		"```sh\ngait level check\n```":                     "page.md:2",
		"Run `gait serve --recrod DIR`.":                   "--recrod",
		"```toml\n# gait.toml\n[room]\nseats = \"x\"\n```": "seats",
	} {
		if err := checkManualPage(manual.Parse("page.md", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", text, err, want)
		}
	}
}

func checkManualPage(page manual.Page) (all error) {
	for _, command := range page.Commands() {
		if err := checkManualCommand(command); err != nil {
			all = errors.Join(all, fmt.Errorf("%s: %s: %w", command.Place(), command.Text, err))
		}
	}
	for _, block := range page.Blocks {
		if block.IsSettings() {
			_, err := settings.Load(settings.Defaults(room.Config{}), settings.Sources{File: block.Place(), Data: []byte(block.Text)})
			all = errors.Join(all, err)
		}
	}
	return all
}

func checkManualCommand(command manual.Command) error {
	args, ours := manualArguments(command)
	if !ours {
		return nil
	}
	cmd, rest, err := manualRoot().Find(args)
	if err != nil {
		return err
	}
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	if command.InProse {
		// Prose has placeholders for values, or none.
		for _, arg := range rest {
			name, _, _ := strings.Cut(arg, "=")
			if long, ok := strings.CutPrefix(name, "--"); ok && long != "" && cmd.Flag(long) == nil {
				return fmt.Errorf("unknown flag: %s", name)
			}
		}
		if cmd.HasSubCommands() && len(rest) > 0 && rest[0][0] >= 'a' && rest[0][0] <= 'z' {
			return cmd.ValidateArgs(rest)
		}
		return nil
	}
	if err := cmd.ParseFlags(rest); err != nil || cmd.Flag("help").Changed {
		return err
	}
	return errors.Join(cmd.ValidateArgs(cmd.Flags().Args()), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
}

// manualArguments returns what a command gives to gait or to a game's binary.
func manualArguments(command manual.Command) (args []string, ours bool) {
	for _, start := range []string{"gait", "go run ./cmd/gait", "go run ."} {
		if args, ok := command.After(start); ok {
			return args, true
		}
	}
	words, _ := command.After("go run")
	if words == nil {
		words = command.Words
	}
	// Any other program in a folder is a game's if it is given one of the subcommands.
	if len(words) > 1 && strings.Contains(words[0], "/") {
		cmd, _, err := manualRoot().Find(words[1:2])
		return words[1:], err == nil && cmd.HasParent()
	}
	return nil, false
}

// manualRoot is the command tree of cmd/gait, whose games this package cannot import.
func manualRoot() *cobra.Command {
	g := new(games)
	for _, name := range []string{"courtyard", "arena", "plaza", "pitch"} {
		g.all = append(g.all, App{Game: gait.NewGame(name, "1")})
	}
	root := rootCommand(g)
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	new(invocation).watch(root)
	return root
}
