package rigs_test

import (
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/testmodels"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

func TestAClipIsWithheldWithThePose(t *testing.T) {
	t.Parallel()
	walled := OnWideFloor(t, level.Source{Triangles: Box(XYZ(-80, -1, 18), XYZ(80, 30, 22))})
	bytesDown := func(busy bool) int64 {
		f := newRange(testmodels.Bake(t), 1, gait.Weapon{})
		f.scenario.Room.HideBehindWalls, f.scenario.Link, f.scenario.Players[shooter].Spawn = true, CleanLink, &geom.Vec3{Z: 40}
		f.Run = Start(t, f.scenario, lab.Options{Game: f.game, Level: walled})
		f.RunUntil(3)
		before := f.Client(shooter).Stats().BytesDown
		for i := range 10 {
			if busy || i == 9 {
				f.clips[i%2].LoopOn(f.World(), f.Entity(quarry), 1)
			}
			f.Wait(0.2)
		}
		bytes := f.Client(shooter).Stats().BytesDown - before
		if p, known := f.View(shooter).Playback(f.Entity(quarry)); known {
			t.Errorf("behind a wall, it is playing %+v", p)
		}
		f.World().Teleport(f.Entity(quarry), XYZ(0, 0, 30), 0)
		f.EveryFrame(1, func() {
			if _, drawn := f.View(shooter).Pose(f.Entity(quarry)); drawn != (f.shown(shooter).Clip == "swing") {
				t.Fatalf("that it is drawn is %v, and it is playing %+v", drawn, f.shown(shooter))
			}
		})
		f.part(f.Entity(quarry), isHead)
		return bytes
	}
	if busy, idle := bytesDown(true), bytesDown(false); busy != idle {
		t.Errorf("the viewer was sent %d bytes while it changed clips, and %d while it did not", busy, idle)
	}
}
