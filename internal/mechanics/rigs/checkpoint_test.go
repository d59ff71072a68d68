package rigs_test

import (
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/testmodels"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/rig"
	"github.com/gaitnet/gait/room"
)

func TestACheckpointKnowsClipsAndPartsByName(t *testing.T) {
	t.Parallel()
	declare := func(baked rig.Baked) (*gait.Game, *gait.Rig, *gait.Trait[gait.Hit]) {
		g := gait.NewGame("test", "")
		return g, gait.NewRig(g, "model", baked), gait.NewTrait(g, "last-hit", gait.Hit{})
	}
	g, model, lastHit := declare(testmodels.Bake(t))
	clip := model.Clip("sway")
	r := Start(t, Pair(CleanLink), lab.Options{Game: g, Level: level.Flat()})
	r.RunUntil(1)
	playing := r.Entity(0)
	clip.LoopOn(r.World(), playing, 1)
	r.Wait(1)
	_ = lastHit.Set(r.World(), playing, gait.Hit{Part: "Head"})
	saved := r.Room().Checkpoint()

	for name, test := range map[string]struct {
		edit       func(*rig.Baked)
		clip, part string
	}{
		"reordered": {func(b *rig.Baked) { slices.Reverse(b.Clips); slices.Reverse(b.Parts) }, "sway", "Head"},
		"dropped": {func(b *rig.Baked) {
			b.Clips = b.Clips[swing:]
			for i := range b.Parts {
				b.Parts[i].Name = "Body"
			}
		}, "", ""},
	} {
		baked := testmodels.Bake(t)
		baked.Clips, baked.Parts = slices.Clone(baked.Clips), slices.Clone(baked.Parts)
		test.edit(&baked)
		g, _, lastHit := declare(baked)
		restored, err := room.Restore(room.Config{Game: g, Level: level.Flat()}, saved)
		Must(t, err)
		got, _ := restored.World().Playback(playing)
		if hit, _ := lastHit.Get(restored.World(), playing); got.Clip != test.clip || hit.Part != test.part {
			t.Errorf("%s: it plays %q, and was hit in %q", name, got.Clip, hit.Part)
		}
	}
}
