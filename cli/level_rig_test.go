package cli

import (
	"go/format"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gaitnet/gait/internal/tools/testmodels"
)

func TestLevelRigPrintsFormattedGo(t *testing.T) {
	file := filepath.Join(t.TempDir(), "dummy.gltf")
	if err := os.WriteFile(file, testmodels.Dummy(), 0o600); err != nil {
		t.Fatal(err)
	}
	source := runCommandLine(t, "level", "rig", file, "--var", "hero", "--package", "game", "--height", "0.9", "--radius", "head=0.25", "--clips", "sway").stdout
	if formatted, err := format.Source([]byte(source)); err != nil || string(formatted) != source || strings.Contains(source, "swing") {
		t.Fatalf("%v:\n%s", err, source)
	}
	for _, want := range []string{"package game", "var hero = rig.Baked{", "a scale of 0.5 ", `{Name: "Head", Radius: 0.25, Head: true}`, `{Name: "sway", Seconds: 1, Keys: "`} {
		if !strings.Contains(source, want) {
			t.Errorf("%s lacks %q", source, want)
		}
	}
	var got rigReport
	runCommandLine(t, "level", "rig", file, "--json", "--bones", "Head", "--turn", "180").decode(t, &got)
	if len(got.Parts) != 1 || len(got.Clips) != 2 || len(got.Warnings) != 1 || got.Turn != 180 {
		t.Errorf("%+v", got)
	}
	for flag, want := range map[string]string{"--bones=Leg": `there are "Body"`, "--radius=Head=big": "not a number", "--var=rig": "cannot name"} {
		if r := runCommandLine(t, "level", "rig", file, flag); !strings.Contains(r.stderr, want) || r.stdout != "" {
			t.Errorf("%s: %+v", flag, r)
		}
	}
}
