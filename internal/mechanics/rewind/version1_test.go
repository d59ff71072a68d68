package rewind_test

import (
	"os"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/store/replaytest"
	. "github.com/gaitnet/gait/internal/tools/playtest"
)

// Release 1.0.0 made the recording. In it, a player launches a rocket and mounts the NPC that it then hits. As
// the NPC runs, the player shoots from where the room has it, and is refused another rocket.
func TestAnOldRecordingOfARidersShotsVerifies(t *testing.T) {
	t.Parallel()
	type score struct{ N int32 }
	g := gait.NewGame("carried", "1")
	hits := gait.NewTrait(g, "hits", score{}, gait.OnRoom())
	count := func(r *gait.Room, _ gait.Entity, h gait.Hit) {
		hits.Edit(r, gait.TheRoom, func(s *score) { s.N += int32(h.Entity) + int32(100*h.Point.X) })
	}
	gait.NewAttachment(g, "riding")
	gait.NewHitscan(g, "gun", gait.Weapon{OnHit: count})
	gait.NewProjectile(g, "rocket", gait.Ballistics{Speed: 10, OnHit: count})
	file, err := os.ReadFile("testdata/carried-1.0.0.gaitplay")
	Must(t, err)
	replaytest.Exact(t, file, g, "719ebd7476a8185d")
}
