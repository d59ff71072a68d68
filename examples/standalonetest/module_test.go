package standalonetest

import (
	"bufio"
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	// The module builds on these, so a change to them must run these tests afresh.
	_ "github.com/gaitnet/gait/cli"
	_ "github.com/gaitnet/gait/wasm"
)

const module = "../standalone"

// patience bounds every wait. It is long because only a failing test waits it out.
const patience = 5 * time.Minute

// command returns a process that ends with the test, and may not download modules.
func command(t *testing.T, name string, args ...string) *exec.Cmd {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = append(os.Environ(), "GOPROXY=off", "GOWORK=off", "GAIT_SOURCE=", "GAIT_MODULE=")
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args, err, out)
	}
	return string(out)
}

func goInModule(t *testing.T, env []string, args ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("this builds another module")
	}
	// The test cache follows only the files that this process looks at.
	if err := filepath.Walk(module, func(_ string, _ fs.FileInfo, err error) error { return err }); err != nil {
		t.Fatal(err)
	}
	cmd := command(t, "go", args...)
	cmd.Dir, cmd.Env = module, append(cmd.Env, env...)
	return output(t, cmd)
}

// game is a run of the module's own binary.
type game struct{ url, ringer string }

func play(t *testing.T) game {
	t.Helper()
	if _, err := exec.LookPath("npm"); err != nil {
		missing(t, "building the page needs npm, which is not on the PATH")
	}
	bin := t.TempDir()
	goInModule(t, nil, "build", "-buildvcs=false", "-o", bin, ".", "./ringer")

	// From a folder outside both modules, so the binary must find their source by itself.
	server := command(t, filepath.Join(bin, "standalone"), "play", "--addr", "127.0.0.1:0", "--bots", "0")
	server.Dir, server.Stderr = bin, t.Output()
	if runtime.GOOS != "windows" {
		server.Cancel = func() error { return server.Process.Signal(os.Interrupt) }
	}
	printed, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _ = server.Wait(); !server.ProcessState.Success() && runtime.GOOS != "windows" {
			t.Errorf("play ended with %v", server.ProcessState)
		}
	})
	line, _ := bufio.NewReader(printed).ReadString('\n')
	url, found := strings.CutPrefix(strings.TrimSpace(line), "Play at ")
	if !found {
		t.Fatalf("play printed %q, not its address", line)
	}
	return game{url, filepath.Join(bin, "ringer")}
}

// missing skips a test for want of a tool, except where it must run.
func missing(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(what)
	}
	t.Skip(what)
}

var ringersStory = regexp.MustCompile(`^player (\d+) boosted, and has 2 left\nplayer \d+ rang the bell\n$`)

// ring plays the native client through, and returns its entity.
func (g game) ring(t *testing.T) string {
	t.Helper()
	said := output(t, command(t, g.ringer, g.url))
	story := ringersStory.FindStringSubmatch(said)
	if story == nil {
		t.Fatalf("the native client said %q", said)
	}
	return story[1]
}

func TestTheModulePassesVetAndItsOwnTestsInTheLab(t *testing.T) {
	goInModule(t, nil, "vet", "./...")
	goInModule(t, []string{"GOOS=js", "GOARCH=wasm"}, "vet", "./wasm")
	if out := goInModule(t, nil, "test", "-v", "./..."); !strings.Contains(out, "--- PASS") {
		t.Errorf("no test ran:\n%s", out)
	}
}

func TestANativeClientPlaysOnTheGamesOwnServer(t *testing.T) { play(t).ring(t) }
