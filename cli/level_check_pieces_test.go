package cli

import (
	"strings"
	"testing"
)

func TestLevelCheckListsPartsAndPrefabs(t *testing.T) {
	r := runCommandLine(t, "level", "check", "../level/load/testdata/pieces.gltf")
	for _, want := range []string{
		"5: 5 solid", "parts      4", "prefabs    1", `"Shelf" from (30.00, 1.00, 0.00) to (31.00, 1.00, 2.00): 1 triangles, one-way`,
		"slippery 1", "conveyor (0.00, 0.00, 2.50)", `"Tile" from (0.00, 0.00, 0.00)`,
	} {
		if !strings.Contains(r.stdout, want) {
			t.Errorf("%+v lacks %q", r, want)
		}
	}
	if strings.Contains(r.stdout, "warning") {
		t.Errorf("a spawn over a part has a floor, but: %s", r.stdout)
	}
}
