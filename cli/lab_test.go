package cli

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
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
		"drawn":      "cut extrapolated player pos row t tick viewer yaw",
		"correction": "cause error player row t tick",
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
		var report struct{ OK *bool }
		if r.decode(t, &report); r.status != test.status || report.OK == nil || *report.OK || !strings.Contains(r.stderr, test.want) {
			t.Errorf("%q: %+v", test.text, r)
		}
	}
}
