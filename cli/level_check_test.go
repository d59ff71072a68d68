package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

const (
	squareOBJ = "o Floor\nv -10 0 -10\nv -10 0 10\nv 10 0 10\nv 10 0 -10\nf 1 2 3 4\n"
	plazaOBJ  = squareOBJ + "f 1 1 2\no Leaves\nv 0 5 0\nf 1 2 5\no spawn_red\nv 1 0 2\n"
)

func writeOBJ(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "plaza.obj")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// checkedLevel spells out the keys that scripts rely on.
type checkedLevel struct {
	OK                           bool
	Error, Hash                  string
	Triangles, Solid, Degenerate int
	Min, Max                     [3]float64
	Skipped                      []struct{ Name, Reason string }
	Spawns                       []struct {
		Name string
		Pos  [3]float64
	}
	SpawnsFrom string `json:"spawns_from"`
	BakedBytes int    `json:"baked_bytes"`
	Warnings   []string
}

func checkOBJ(t *testing.T, text string, status int, flags ...string) (got checkedLevel) {
	t.Helper()
	r := runCommandLine(t, append([]string{"level", "check", writeOBJ(t, text), "--json"}, flags...)...)
	r.decode(t, &got)
	if r.status != status || got.OK != (status == 0) {
		t.Fatalf("%+v, want status %d", r, status)
	}
	return got
}

func TestLevelCheckReportsWhatWasRead(t *testing.T) {
	got := checkOBJ(t, plazaOBJ, 0, "--not-solid", "leaves,water", "--scale", "2", "--left-handed")
	if got.Triangles != 4 || got.Solid != 2 || got.Degenerate != 1 || len(got.Skipped) != 1 || got.Skipped[0].Name != "Leaves" {
		t.Errorf("wrong counts: %+v", got)
	}
	if got.Min != [3]float64{-20, 0, -20} || got.Max != [3]float64{20, 10, 20} {
		t.Errorf("wrong bounds: %+v", got)
	}
	if got.SpawnsFrom != "nodes" || len(got.Spawns) != 1 || got.Spawns[0].Name != "spawn_red" || got.Spawns[0].Pos != [3]float64{-2, 0, 4} {
		t.Errorf("wrong spawns: %+v", got)
	}
	if len(got.Hash) != 64 || got.BakedBytes == 0 || len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], "water") {
		t.Errorf("wrong hash, size or warnings: %+v", got)
	}
}

func TestLevelCheckPrintsForPeople(t *testing.T) {
	r := runCommandLine(t, "level", "check", writeOBJ(t, plazaOBJ+"shine\n"), "--solid", "floor")
	for _, want := range []string{
		"4: 2 solid, 1 with no area, 1 not solid", `"Leaves": 1 (not included)`, "(-10.00, 0.00, -10.00) to (10.00, 5.00, 10.00)",
		`"spawn_red" at (1.00, 0.00, 2.00), yaw 0°`, "warning    line 13",
	} {
		if r.status != 0 || !strings.Contains(r.stdout, want) {
			t.Errorf("%+v lacks %q", r, want)
		}
	}
}

func TestLevelCheckFindsSpawnsWhenNoneAreNamed(t *testing.T) {
	got := checkOBJ(t, squareOBJ, 0)
	if got.SpawnsFrom != "floor" || len(got.Spawns) == 0 || got.Skipped == nil || got.Warnings == nil {
		t.Errorf("%+v", got)
	}
}

func TestLevelCheckFailsWithNowhereToStand(t *testing.T) {
	if got := checkOBJ(t, squareOBJ, 1, "--up", "Z"); got.Triangles != 2 || !strings.Contains(got.Error, "nowhere to stand") {
		t.Errorf("%+v", got)
	}
	const overTheEdge = "o spawn_far\nv 30 1 0\n"
	if got := checkOBJ(t, squareOBJ+overTheEdge, 1); !strings.Contains(got.Error, "no spawn has a floor") {
		t.Errorf("%+v", got)
	}
	got := checkOBJ(t, squareOBJ+overTheEdge+"o spawn_high\nv 0 40 0\n", 0)
	if len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], `"spawn_far"`) {
		t.Errorf("%+v", got)
	}
}

func TestLevelCheckOfABrokenFileExitsWith2(t *testing.T) {
	if got := checkOBJ(t, squareOBJ+"f 1 2 9\n", 2); !strings.Contains(got.Error, "plaza.obj: line 7: ") {
		t.Errorf("%+v", got)
	}
}

func TestOpeningALevelWarnsOnStderr(t *testing.T) {
	var flags levelFlags
	var stderr strings.Builder
	cmd := &cobra.Command{}
	cmd.SetErr(&stderr)
	cmd.SetContext(t.Context())
	flags.register(cmd)
	l, err := flags.open(writeOBJ(t, squareOBJ+"f 1 2\n"))
	if err != nil || len(l.Triangles()) != 2 || !strings.Contains(stderr.String(), "plaza.obj: line 7: a face with fewer") {
		t.Errorf("error %v, and stderr %q", err, stderr.String())
	}
}
