//go:build e2e && cgo

package capi

import (
	"bytes"
	"context"
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/cli"
	"github.com/gaitnet/gait/examples/dojo"
	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/server"
	"github.com/gaitnet/gait/server/token"
)

var strictC = []string{"-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"}

// TestE2E needs gcc, g++ and a dotnet of version 8 or 9, which still carry the references for .NET Standard 2.1.
func TestE2E(t *testing.T) {
	dir := t.TempDir()
	var output bytes.Buffer
	args := []string{"dojo", "library", filepath.Join(dir, "native"), "--package", "../examples/dojo/library"}
	if cli.Run(t.Context(), args, &output, &output, cli.App{Game: dojo.New().Game}) != 0 {
		t.Fatal(output.String())
	}
	for to, from := range map[string]string{"c": "../examples/dojo/c", "csharp": "../examples/dojo/csharp", "checks": "testdata/checks"} {
		copyFiles(t, filepath.Join(dir, to), from)
	}
	writeAwkwardTypes(t, dir)

	parallel(t, "the header keeps its ABI", func(t *testing.T) { checkABI(t, dir) })
	parallel(t, "C and C++ lay out the game's types as Go does", func(t *testing.T) {
		for _, compiler := range [][]string{{"gcc", "-std=c99"}, {"g++", "-std=c++11", "-xc++"}} {
			run(t, dir, slices.Concat(compiler, strictC, []string{"-Inative", "checks/awkward.c", "-Lnative", "-lgaitclient", "-Wl,-rpath,$ORIGIN/native", "-o", "awkward"})...)
			wantSample(t, run(t, dir, "./awkward"))
		}
	})
	parallel(t, "a C program plays", func(t *testing.T) {
		run(t, dir, slices.Concat([]string{"gcc", "-std=c99"}, strictC, []string{"-Inative", "c/main.c", "-Lnative", "-lgaitclient", "-lm", "-Wl,-rpath,$ORIGIN/native", "-o", "dojo"})...)
		playDojo(t, dir, "./dojo")
	})

	parallel(t, "only a game with physics links the solver", func(t *testing.T) {
		plain := t.TempDir()
		run(t, ".", "go", "build", "-buildmode=c-shared", "-o", filepath.Join(plain, "libgaitclient.so"), "./testdata/plain")
		for folder, physics := range map[string]bool{plain: false, filepath.Join(dir, "native"): true} {
			library, err := os.ReadFile(filepath.Join(folder, "libgaitclient.so"))
			// Even a stripped binary has the names of its functions.
			for _, solver := range []string{"internal/sim/rigid.", "internal/mechanics/bodies."} {
				if linked := bytes.Contains(library, []byte(solver)); err != nil || linked != physics {
					t.Errorf("with physics %v, that it links %s is %v (%v)", physics, solver, linked, err)
				}
			}
		}
	})

	parallel(t, "C#", func(t *testing.T) { checkCSharp(t, dir) })
}

// parallel runs a subtest beside the others. Most of them wait on a room's clock.
func parallel(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		test(t)
	})
}

func checkCSharp(t *testing.T, dir string) {
	// The checks refer to the example, so that one build makes both, and the binding.
	run(t, dir, "dotnet", "build", "checks", "--configuration", "Release", "--output", "built", "--disable-build-servers", "-maxCpuCount:1", "--verbosity", "quiet")
	parallel(t, "a C# program plays", func(t *testing.T) { playDojo(t, dir, "dotnet", "built/Dojo.dll") })
	check := func(t *testing.T, args ...string) string {
		t.Helper()
		return run(t, dir, append([]string{"dotnet", "built/Checks.dll"}, args...)...)
	}
	parallel(t, "the binding keeps its API", func(t *testing.T) { checkBaseline(t, "testdata/binding.txt", lines(check(t, "api")), nil) })
	parallel(t, "the binding's structs are the header's", func(t *testing.T) { checkLayouts(t, dir, lines(check(t, "layouts"))) })
	parallel(t, "C# lays out the game's types as Go does", func(t *testing.T) { wantSample(t, check(t, "awkward")) })
	parallel(t, "Unity's axes convert", func(t *testing.T) { check(t, "axes") })
	parallel(t, "C# is told of chunks", func(t *testing.T) {
		check(t, "chunks", serve(t, server.Config{Room: room.Config{Game: dojo.New().Game, Level: testlevels.County()}}), t.TempDir())
	})
	for _, name := range []string{"garbage", "misuse", "collections"} {
		parallel(t, "C# against a server: "+name, func(t *testing.T) { t.Log(check(t, name, serve(t, dojoServer(t, dojo.New())))) })
	}
}

func copyFiles(t *testing.T, to, from string) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(from, "*.*"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no files in %s: %v", from, err)
	}
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		write(t, filepath.Join(to, filepath.Base(file)), content)
	}
}

func write(t *testing.T, file string, content []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, content, 0o644)); err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, dir string, command ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 5*patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_NOLOGO=1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
		"DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1", "DOTNET_GENERATE_ASPNET_CERTIFICATE=false")
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(command[:min(len(command), 3)], " "), err, output)
	}
	return string(output)
}

func lines(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }

func dojoServer(t *testing.T, game *dojo.Dojo) server.Config {
	t.Helper()
	hall, hallErr := level.Bake(dojo.Hall())
	cellar, cellarErr := level.Bake(dojo.Cellar())
	if err := errors.Join(hallErr, cellarErr); err != nil {
		t.Fatal(err)
	}
	return server.Config{
		Room: room.Config{Game: game.Game, Level: hall, Levels: map[string]room.Venue{"cellar": {Level: cellar}}},
		UDP:  &server.UDPOptions{Addr: "127.0.0.1:0"},
	}
}

// witness is what the room saw of a player.
type witness struct {
	sync.Mutex
	fastest, furthest, leftmost float64
	stamina                     dojo.Stamina
	bag                         dojo.Bag
	badge                       dojo.Badge
	level                       string
}

// playDojo runs one of the example programs, which checks its own end, and then checks the room's.
func playDojo(t *testing.T, dir string, program ...string) {
	var saw witness
	game, left := dojo.New(), make(chan struct{})
	game.OnLeave(func(r *gait.Room, player gait.Entity) {
		saw.Lock()
		defer saw.Unlock()
		saw.stamina, _ = game.Stamina.Get(r, player)
		saw.bag, _ = game.Bag.Get(r, player)
		saw.badge, _ = game.Badge.Get(r, player)
		saw.level = r.LevelName()
		close(left)
	})
	config := dojoServer(t, game)
	config.Room.OnMove = func(c room.Character) {
		saw.Lock()
		defer saw.Unlock()
		if c.Owned {
			saw.leftmost = min(saw.leftmost, c.Pos.X)
		} else {
			saw.fastest, saw.furthest = max(saw.fastest, c.Vel.Z), max(saw.furthest, c.Pos.Z)
		}
	}
	key, keyErr := token.Secret(bytes.Repeat([]byte("test"), 8))
	verifier, verifierErr := token.NewVerifier(token.Rules{Keys: []token.Key{key}})
	pass, passErr := token.Sign(key, token.Grant{Player: "kenji", Room: server.DefaultRoom, Expires: time.Now().Add(10 * time.Minute)})
	if err := errors.Join(keyErr, verifierErr, passErr); err != nil {
		t.Fatal(err)
	}
	config.Auth = server.Tokens(verifier)

	output := run(t, dir, append(program, serve(t, config), pass)...)
	if want := "Welcome kenji, over udp\na second dash: tired\ndone\n"; output != want {
		t.Errorf("it printed %q, want %q", output, want)
	}
	select {
	case <-left:
	case <-time.After(patience):
		t.Fatal("the player never left")
	}
	saw.Lock()
	defer saw.Unlock()
	if saw.furthest < 3.9 || saw.fastest < 1.9*move.DefaultParams().WalkSpeed || saw.stamina.Dashes != 0 {
		t.Errorf("the room did not step the walk, the sprint and the dash: %+v", &saw)
	}
	if math.Abs(saw.leftmost+2) > 0.02 {
		t.Errorf("the owner took its character to x = %g, want -2", saw.leftmost)
	}
	if saw.bag != (dojo.Bag{Hits: 1, Items: [3]dojo.Item{1: {Name: "café", Count: 7}}}) || saw.level != "cellar" {
		t.Errorf("the room did not run the commands: %+v", &saw)
	}
	if saw.badge.Motto != "Fall seven times" || !bytes.Equal(saw.badge.Paint, []byte{255, 0, 128}) {
		t.Errorf("the room has the badge %+v", saw.badge)
	}
}
