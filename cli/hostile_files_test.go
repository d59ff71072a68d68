//go:build unix

package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/level"
)

func TestAHugeOrEndlessFileIsRefusedUnread(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("huge", nil, 0o600), os.Truncate("huge", 2<<30)); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"lab FILE":                    "over the limit of 4 MiB",
		"serve --check --config FILE": "over the limit of 4 MiB",
		"serve --check --guests --cert FILE --key FILE": "over the limit of 4 MiB",
		"token --player ada --auth-keys FILE":           "over the limit of 4 MiB",
		"replay verify FILE":                            "not a Gait recording",
		"level check FILE":                              "FILE: th",
	} {
		for _, file := range []string{"huge", "/dev/zero"} {
			r := runCommandLine(t, strings.Fields(strings.ReplaceAll(line, "FILE", file))...)
			if r.status != exitUsage || !strings.Contains(r.stderr, strings.ReplaceAll(want, "FILE", file)) {
				t.Errorf("%s with %s: %+v", line, file, r)
			}
		}
	}
}

var errSignal = errors.New("a signal came")

// interrupted runs a command that never ends by itself, and interrupts it once stuck has returned.
func interrupted(t *testing.T, app App, stuck func(), args ...string) {
	t.Helper()
	ctx, interrupt := context.WithCancelCause(t.Context())
	go func() {
		stuck()
		interrupt(errSignal)
	}()
	var stderr strings.Builder
	if status := Run(ctx, slices.Concat([]string{"gait"}, args), io.Discard, &stderr, app); status == exitOK || !strings.Contains(stderr.String(), errSignal.Error()) {
		t.Errorf("%q: status %d: %s", args, status, &stderr)
	}
}

func TestAnInterruptEndsACommandThatWaitsForAPipe(t *testing.T) {
	for _, line := range []string{"lab", "replay verify", "token --player ada --config"} {
		pipe := t.TempDir() + "/pipe"
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		interrupted(t, App{Game: gait.NewGame("test", "")}, func() {
			// This returns once the command has the other end.
			if writer, err := os.OpenFile(pipe, os.O_WRONLY, 0); err == nil {
				t.Cleanup(func() { _ = writer.Close() })
			}
		}, append(strings.Fields(line), pipe)...)
	}
}

func TestAnInterruptEndsACommandThatIsMakingALevel(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("s.toml", []byte("seconds = 1"), 0o600); err != nil {
		t.Fatal(err)
	}
	started := make(chan struct{})
	endless := Level{Source: func() level.Source {
		close(started)
		<-t.Context().Done()
		return level.Source{}
	}}
	interrupted(t, App{Game: gait.NewGame("test", ""), Levels: map[string]Level{"large": endless}}, func() { <-started }, "lab", "s.toml")
}

func TestTheLevelCommandsHearAnInterrupt(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("floor.obj", []byte("v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancelCause(t.Context())
	interrupt(errSignal)
	for _, line := range []string{"level check floor.obj", "level path floor.obj --from=0,0,0 --to=1,0,1 --navmesh floor.obj", "level motion floor.obj"} {
		var stderr strings.Builder
		status := Run(ctx, strings.Fields("gait "+line), io.Discard, &stderr, App{Game: gait.NewGame("test", "")})
		if status != exitFailed || !strings.Contains(stderr.String(), errSignal.Error()) {
			t.Errorf("%s: status %d: %s", line, status, &stderr)
		}
	}
}
