package cli

import (
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gaitnet/gait"
)

const outageScenario = "../examples/scenarios/outage.toml"

func TestLabPrintsATableOrOneObject(t *testing.T) {
	table := runCommandLine(t, "lab", "../examples/scenarios/bad-link.toml")
	for _, want := range []string{"corrections       0\n", "error, horizontal", "frozen frames", "display delay", "bytes"} {
		if table.status != 0 || !strings.Contains(table.stdout, want) {
			t.Errorf("no %q in %+v", want, table)
		}
	}
	var first, second map[string]any
	runCommandLine(t, "lab", "../examples/scenarios/bad-link.toml", "--json").decode(t, &first)
	runCommandLine(t, "lab", "../examples/scenarios/bad-link.toml", "--json", "--seed", "2").decode(t, &second)
	hash, _ := first["state_hash"].(string)
	if first["ok"] != true || first["corrections"] != 0.0 || first["refused_poses"] != 0.0 || hash == "" || !strings.Contains(table.stdout, hash) || second["state_hash"] == hash {
		t.Errorf("got %v, and with another seed %v", first, second)
	}
}

func TestLabWritesEveryKindOfRowInTimeOrder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.jsonl")
	if r := runCommandLine(t, "lab", outageScenario, "--trace", path); r.status != 0 {
		t.Fatalf("%+v", r)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	got, last := map[string]string{}, 0.0
	for line := range strings.Lines(string(data)) {
		var row map[string]any
		if err := json.Unmarshal([]byte(line), &row); err != nil || row["t"].(float64) < last {
			t.Fatalf("after %g s: %s: %v", last, line, err)
		}
		got[row["row"].(string)], last = strings.Join(slices.Sorted(maps.Keys(row)), " "), row["t"].(float64)
	}
	want := map[string]string{
		"truth":      "cut grounded player pos row t tick yaw",
		"drawn":      "cut extrapolated player pos predicted row t tick viewer yaw",
		"correction": "cause error exact fields first player reason row t text tick",
		"packet":     "bytes lost player row t way",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestLabTellsAFailedRunFromABadFile(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, test := range []struct {
		text, want string
		status     int
	}{
		{"seconds = 6\n[link]\nloss = 1\n[[player]]", "player 0 never joined", 1},
		{"secs = 6", `s.toml:1: secs is an unknown key`, 2},
		{"seconds = 1\nlevel = 'absent.obj'", "absent.obj", 2},
	} {
		if err := os.WriteFile("s.toml", []byte(test.text), 0o600); err != nil {
			t.Fatal(err)
		}
		r := runCommandLine(t, "lab", "s.toml", "--json")
		var report struct {
			OK    *bool
			Error string
		}
		r.decode(t, &report)
		if r.status != test.status || report.OK == nil || *report.OK || !strings.Contains(r.stderr, test.want) || !strings.Contains(report.Error, test.want) {
			t.Errorf("%q: %+v", test.text, r)
		}
	}
}

func TestLabNamesEachMissAndStillWritesItsReport(t *testing.T) {
	t.Chdir(t.TempDir())
	const text = "seconds = 4\n[[player]]\ncount = 2\nbot = 'wander'\n[expect]\ncorrections = 0\nbytes_down = 1\ndelay = 0.01\n[sweep]\nrtt = [0]\nloss = [0]"
	if err := os.WriteFile("s.toml", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	r := runCommandLine(t, "lab", "s.toml", "--json", "--sweep", "--report", "r.html", "--unchecked")
	var got struct {
		OK           bool
		Expectations []struct{ Met bool }
		Sweep        struct{ Cells [][]struct{ Delay float64 } }
	}
	r.decode(t, &got)
	if r.status != 1 || got.OK || len(got.Expectations) != 3 || !got.Expectations[0].Met || got.Sweep.Cells[0][0].Delay == 0 ||
		!strings.Contains(r.stderr, "expect.bytes_down is 1, and") || !strings.Contains(r.stderr, "expect.delay is 0.01, and") {
		t.Errorf("%+v", r)
	}
	if page, err := os.ReadFile("r.html"); err != nil || !strings.Contains(string(page), "expect.bytes_down") {
		t.Error("no report of the miss:", err)
	}
	for path, want := range map[string]string{"s.toml": "is the scenario itself", ".": "is a directory", "absent/r.html": "absent/r.html"} {
		r := runCommandLine(t, "lab", "s.toml", "--report", path)
		if kept, _ := os.ReadFile("s.toml"); r.status != 2 || !strings.Contains(r.stderr, want) || string(kept) != text {
			t.Errorf("--report %s: %+v", path, r)
		}
	}
}

func TestLabWaitsToFindAClockThatCountsSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := gait.NewGame("test", "")
		g.EachStep(gait.BeforeMove, "pulse", func(s *gait.Step) { s.ScaleSpeed(float64(time.Now().Unix() % 2)) })
		var stderr strings.Builder
		status := Run(t.Context(), []string{"gait", "lab", outageScenario}, io.Discard, &stderr, App{Game: g})
		if said := stderr.String(); status != 1 || !strings.Contains(said, `system "pulse" is not deterministic`) || !strings.Contains(said, "It looks like the clock") {
			t.Errorf("status %d: %s", status, said)
		}
	})
}
