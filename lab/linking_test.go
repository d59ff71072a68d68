package lab_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
)

// The tools that read levels and describe shapes import package rigid for its geometry. Only package bodies steps it.
func TestAGameWithNoPhysicsLinksNoSolver(t *testing.T) {
	t.Parallel()
	for _, target := range [][]string{nil, {"GOOS=js", "GOARCH=wasm"}} {
		run := func(args ...string) []byte {
			cmd := exec.CommandContext(t.Context(), "go", append(args, "-buildvcs=false", "./testdata/plain")...)
			cmd.Env = append(os.Environ(), target...)
			out, err := cmd.CombinedOutput()
			if err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			return out
		}
		check := func(what string, text []byte, solver ...string) {
			if !bytes.Contains(text, []byte("gait/internal/sim/motor")) {
				t.Errorf("%s for %q lacks even the character's controller", what, target)
			}
			for _, name := range solver {
				if bytes.Contains(text, []byte(name)) {
					t.Errorf("%s for %q has %s", what, target, name)
				}
			}
		}
		check("the list of imports", run("list", "-deps"), "internal/mechanics/bodies")
		if sweep.Full() {
			binary := filepath.Join(t.TempDir(), "plain")
			run("build", "-o", binary)
			linked, err := os.ReadFile(binary)
			Must(t, err)
			check("the binary", linked, "internal/mechanics/bodies", "rigid.(*Solver)")
		}
	}
}
