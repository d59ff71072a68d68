// Package testmodels gives tests skinned characters: one that is built here, and real ones that other people
// made. Those are not part of the repository. They are in a folder "models" beside GAIT_TEST_LEVELS, or their tests skip.
package testmodels

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/level/load"
	"github.com/gaitnet/gait/rig"
)

// Real is the real characters.
var Real = []string{"platformer/player.glb", "soldier/character-soldier.glb"}

// Path returns where one of those is.
func Path(t testing.TB, rel string) string {
	t.Helper()
	path := testlevels.Path(t, "../models/"+rel)
	if _, err := os.Stat(path); err != nil {
		t.Skip(err)
	}
	return path
}

// Bake bakes the Dummy.
func Bake(t testing.TB) rig.Baked {
	t.Helper()
	result, err := load.Rig(fstest.MapFS{"dummy.gltf": {Data: Dummy()}}, "dummy.gltf", load.RigOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return result.Baked
}
