package cli

import (
	"runtime"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/tools/manual"
	"github.com/gaitnet/gait/level"
)

func eachCommand(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			eachCommand(sub, visit)
		}
	}
}

func TestEveryCommandHasHelpWithExamplesThatParse(t *testing.T) {
	t.Parallel()
	eachCommand(manualRoot(), func(cmd *cobra.Command) {
		path := strings.Fields(cmd.CommandPath())
		help := runCommandLine(t, append(path[1:], "--help")...).stdout
		_, examples, _ := strings.Cut(help, "\nExamples:\n")
		examples, _, _ = strings.Cut(examples, "\n\n")
		if cmd.Short == "" || !strings.Contains(examples, cmd.CommandPath()) {
			t.Errorf("%s lacks a summary or an example:\n%s", cmd.CommandPath(), help)
		}
		if err := checkManualPage(manual.Parse(cmd.CommandPath(), "```sh\n"+examples+"\n```")); err != nil {
			t.Error(err)
		}
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			if f.Usage == "" && !f.Hidden {
				t.Errorf("%s --%s has no help", cmd.CommandPath(), f.Name)
			}
		})
	})
}

func twoGames() []App {
	return []App{{Game: gait.NewGame("chess", "2.1")}, {Game: gait.NewGame("golf", "")}}
}

func TestCompletionOffersEachFlagsValues(t *testing.T) {
	// The last word is what the shell is to do: 0 adds files, 4 adds nothing, 8 takes the words for extensions, and 16 offers folders.
	for line, want := range map[string]string{
		"play --game ":                "chess golf :4",
		"replay view --game ":         "chess golf :4",
		"bots --transport ":           "ws udp wt :4",
		"serve --transports udp,":     "udp,ws udp,wt :4",
		"serve --log-format ":         "text json :4",
		"serve --up ":                 "y z :4",
		"serve --level ":              "glb gltf obj png r16 raw toml :8",
		"serve --config ":             "toml :8",
		"serve --record ":             ":16",
		"lab --record ":               ":0",
		"serve --seats ":              ":4",
		"serve ":                      ":4",
		"lab ":                        "toml :8",
		"lab a.toml ":                 ":4",
		"level check ":                "glb gltf obj png r16 raw toml :8",
		"replay verify ":              "gaitplay :8",
		"build ":                      ":16",
		"build --target linux/amd64 ": ":16",
	} {
		var stdout, stderr strings.Builder
		Run(t.Context(), strings.Split("gait __complete "+line, " "), &stdout, &stderr, twoGames()...)
		if got := strings.Join(strings.Fields(stdout.String()), " "); got != want {
			t.Errorf("gait %s: got %q, want %q", line, got, want)
		}
	}
}

func TestEachShellsScriptIsForTheBinarysOwnName(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		var stdout strings.Builder
		if status := Run(t.Context(), []string{"bin/chess", "completion", shell}, &stdout, t.Output(), twoGames()...); status != 0 || !strings.Contains(stdout.String(), "__chess_") {
			t.Errorf("%s: status %d, and %.200q", shell, status, stdout.String())
		}
	}
}

func TestVersionNamesTheFormatsAndEachGame(t *testing.T) {
	apps := twoGames()
	say := func(args ...string) (r ranCommand) {
		var stdout strings.Builder
		r.status = Run(t.Context(), args, &stdout, t.Output(), apps...)
		r.stdout = stdout.String()
		return r
	}
	if text := say("gait", "version"); text != say("gait", "--version") || !strings.Contains(text.stdout, "chess 2.1 (build "+apps[0].Game.Build()) {
		t.Errorf("got %+v", text)
	}
	var got versionReport
	say("gait", "--version", "--json").decode(t, &got)
	baked := level.Flat().Bytes()
	if got.Gait == "" || got.Go != runtime.Version() || got.Formats.Level != int(baked[len("GAITLEVEL")]) || len(got.Games) != 2 || got.Games[1].Name != "golf" {
		t.Errorf("got %+v", got)
	}
}
