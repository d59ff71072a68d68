package wasm

import (
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/binding"
	"github.com/gaitnet/gait/internal/tools/testmodels"
	"github.com/gaitnet/gait/level"
)

func TestAFrameHasTheClipOfEachCharacterThatPlaysOne(t *testing.T) {
	g := gait.NewGame("dummies", "1")
	dummy := gait.NewRig(g, "dummy", testmodels.Bake(t))
	sway, swing := dummy.Clip("sway"), dummy.Clip("swing")
	g.OnSpawn(func(r *gait.Room, player gait.Entity) {
		_, _ = r.SpawnNPC(geom.Vec3{X: -3}, 0)
		npc, _ := r.SpawnNPC(geom.Vec3{X: 3}, 0)
		sway.PlayOn(r, player, 4)
		swing.PlayOn(r, npc, 4)
	})
	b := bridgeFor(g)
	if _, failure := ask[none](b, offlineRequest(false, level.Flat(), nil)); failure != "" {
		t.Fatal(failure)
	}
	_, last := play(t, b, 90)
	rig, clip := refer(b.game.Named(binding.Rig, "dummy")), func(name string) declared { return refer(b.game.Named(binding.Clip, name)) }
	if got := last.Playbacks; len(got) != 2 || rig == 0 || got[0] != (playback{0, rig, clip("sway"), 1}) || got[1] != (playback{2, rig, clip("swing"), 0.5}) {
		t.Errorf("it has %+v", got)
	}
}
