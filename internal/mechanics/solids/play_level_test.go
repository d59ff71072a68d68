package solids_test

import (
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

func TestWhatIsBuiltForOneLevelDoesNotStandInTheNext(t *testing.T) {
	t.Parallel()
	for name, player := range map[string]lab.Player{"predicting": {}, "thin": {Thin: true}, "owner": {Authority: "owner"}} {
		for seed := range sweep.Size[int64](2, 40) {
			s, scenario, next := newSite(gait.SolidRules{}), Solo(BadLink), DoorLevel(t)
			scenario.Seed, scenario.Players[0] = seed, player
			options := s.on(level.Flat())
			options.Levels = map[string]room.Venue{"next": {Level: next}}
			r := Start(t, scenario, options)
			r.RunUntil(2)
			// A wall's Z says which level its builder had.
			x := 100.0
			build := func() {
				x += 2
				if r.Client(0).Level().Hash() == next.Hash() {
					s.build.Send(r.View(0), plan{X: x, Z: 100})
				} else {
					s.build.Send(r.View(0), plan{X: x, Z: -100})
				}
			}
			r.EveryFrame(0.5, build)
			Must(t, r.World().ChangeLevel("next"))
			r.EveryFrame(1.5, build)
			r.Wait(2)
			all := slices.Collect(s.All(r.World()))
			if stale := slices.ContainsFunc(all, func(s gait.Solid) bool { return s.Pos.Z < 0 }); stale || len(all) < 20 {
				t.Errorf("%s, seed %d: %d walls stand, and some are the old level's: %v", name, seed, len(all), stale)
			}
			s.wantSame(t, r, 0, nil)
		}
	}
}

func TestATeleportRefusesNoBuilding(t *testing.T) {
	t.Parallel()
	s := newSite(gait.SolidRules{})
	r := Start(t, Solo(BadLink), s.on(level.Flat()))
	r.RunUntil(2)
	s.build.Send(r.View(0), plan{X: 20})
	r.World().Teleport(r.Entity(0), XYZ(5, 0, 0), 0)
	r.Wait(2)
	if all := slices.Collect(s.All(r.World())); len(all) != 1 {
		t.Errorf("%d walls stand", len(all))
	}
}
