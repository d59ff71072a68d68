package navmesh_test

import (
	"testing"

	"github.com/gaitnet/gait"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
)

// Otherwise, searches whose tiles do not all fit in the cache would never end.
func TestOneSearchOfALongQueueIsFinishedBeforeTheRest(t *testing.T) {
	t.Parallel()
	s := newSite(t, level.Flat(), must(nav.OnDemand(level.Flat(), move.DefaultParams(), nil)), 1)
	var npcs []gait.Entity
	for i := range 30 {
		z := float64(60 * i)
		npcs = append(npcs, s.send(XYZ(0, 0, z), gait.Goal{To: XYZ(90, 0, z)}))
	}
	s.until(len(npcs), "the first has its path", func() bool { return len(s.World().Path(npcs[0])) > 0 })
	for _, npc := range npcs {
		s.until(5*hz, "each has its path", func() bool { return len(s.World().Path(npc)) > 0 })
	}
}

func TestAShortSearchDoesNotWaitBehindLongOnes(t *testing.T) {
	t.Parallel()
	s := newSite(t, level.Flat(), must(nav.OnDemand(level.Flat(), move.DefaultParams(), nil)), 1)
	for i := range 30 {
		z := float64(60 * i)
		s.send(XYZ(0, 0, z), gait.Goal{To: XYZ(90, 0, z)})
	}
	ticks := 0
	s.until(200, "the long ones are well under way", func() bool { ticks++; return ticks > 110 })
	npc := s.send(XYZ(2, 0, -60), gait.Goal{To: XYZ(8, 0, -60)})
	s.until(8, "the short one has its path", func() bool { return len(s.World().Path(npc)) > 0 })
}
