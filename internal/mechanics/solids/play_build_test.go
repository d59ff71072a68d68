package solids_test

import (
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

func TestOfTwoWhoBuildInOnePlaceOneHasItsWallTakenBack(t *testing.T) {
	t.Parallel()
	for seed := range sweep.Seeds(30) {
		s, scenario := newSite(gait.SolidRules{}), Pair(BadLink)
		scenario.Seed = seed
		PlayRecorded(t, scenario, s.on(level.Flat()), func(r *Run) {
			r.RunUntil(2)
			var results Results
			screens := []screen{s.watch(r.View(0)), s.watch(r.View(1))}
			for player := range screens {
				Collect(&results, s.build.Send(r.View(player), plan{X: 5, Z: float64(player)}))
			}
			r.Wait(0.05)
			if len(screens[0]) != 1 || len(screens[1]) != 1 {
				t.Fatalf("they draw %v", screens)
			}
			r.Wait(1.5)
			slices.Sort(results)
			results.Want(t, "occupied", "{}")
			for player, drawn := range screens {
				s.wantSame(t, r, player, drawn)
			}
			if len(screens[0]) != 1 {
				t.Errorf("there are %d walls", len(screens[0]))
			}
		})
	}
}

func TestWhatARefusedCommandHasBuiltNeverShows(t *testing.T) {
	t.Parallel()
	s := newSite(gait.SolidRules{})
	r := Start(t, Solo(BadLink), s.on(level.Flat()))
	r.RunUntil(2)
	s.Watch(r.View(0), func(solid gait.Solid, _ bool) {
		if solid.Pos.Z != 1 {
			t.Errorf("%+v was drawn", solid)
		}
	})
	var results Results
	Collect(&results, s.build.Send(r.View(0), plan{X: 5, Vetoed: true}))
	Collect(&results, s.build.Send(r.View(0), plan{X: 5, Z: 1})) // in the same step, and the same place
	r.Wait(1)
	results.Want(t, "invalid", "{}")
	s.wantSame(t, r, 0, nil)
}

func TestAPlayerDemolishesOnlyItsOwnAndBuildsOnlySoMany(t *testing.T) {
	t.Parallel()
	s := newSite(gait.SolidRules{Most: 4, PerPlayer: 2})
	r := Start(t, Pair(BadLink), s.on(level.Flat()))
	r.RunUntil(2)
	var results Results
	try := func(p *gait.Pending[gait.None]) {
		Collect(&results, p)
		r.Wait(0.8)
	}
	rooms := s.add(t, r, wallAt(20, 0))
	for x := range 3 {
		try(s.build.Send(r.View(0), plan{X: float64(5 + x)}))
	}
	first := slices.Collect(s.All(r.World()))[1]
	try(s.demolish.Send(r.View(1), target{first.ID}))
	try(s.demolish.Send(r.View(0), target{rooms}))
	try(s.build.Send(r.View(1), plan{X: 10}))
	try(s.build.Send(r.View(1), plan{X: 11}))
	try(s.demolish.Send(r.View(0), target{first.ID}))
	try(s.build.Send(r.View(0), plan{X: 5}))
	results.Want(t, "{}", "{}", "too many solids", "no such solid", "no such solid", "{}", "too many solids", "{}", "{}")
	if first.Builder != r.Entity(0) {
		t.Errorf("the first wall's builder is %d", first.Builder)
	}
}

// Each wall is demolished before the room can have confirmed it, while shoves make the client replay all of that.
func TestBuildingAndDemolishingSurviveReplays(t *testing.T) {
	t.Parallel()
	for seed := range sweep.Seeds(30) {
		s, scenario := newSite(gait.SolidRules{}), Solo(BadLink)
		scenario.Seed = seed
		PlayRecorded(t, scenario, s.on(level.Flat()), func(r *Run) {
			r.RunUntil(2)
			drawn := s.watch(r.View(0))
			var results Results
			const rounds = 10
			for round := range rounds {
				r.MustDo(lab.Action{Do: "impulse", Dir: East, Distance: 0.2, Speed: 4})
				Collect(&results, s.build.Send(r.View(0), plan{X: 10}))
				r.Wait(0.05)
				r.EveryFrame(0.05, func() {
					if len(drawn) != 1 {
						t.Fatalf("seed %d, round %d: %d walls are drawn", seed, round, len(drawn))
					}
				})
				for id := range drawn {
					Collect(&results, s.demolish.Send(r.View(0), target{id}))
				}
				r.Wait(0.05)
				r.EveryFrame(0.05, func() {
					if len(drawn) != 0 {
						t.Fatalf("seed %d, round %d: a wall has come back", seed, round)
					}
				})
			}
			r.Wait(1)
			results.Want(t, slices.Repeat([]string{"{}"}, 2*rounds)...)
			s.wantSame(t, r, 0, drawn)
			if len(r.Corrections(0)) == 0 {
				t.Error("nothing was replayed")
			}
		})
	}
}

func TestAWallThatIsNotHeardOfInTimeIsNamedAsTheReason(t *testing.T) {
	t.Parallel()
	s := newSite(gait.SolidRules{})
	r := Start(t, Solo(CleanLink, RunEast(2)), s.on(level.Flat()))
	r.RunUntil(3)
	s.add(t, r, wallAt(r.Character(0).Pos.X+0.5, 0))
	r.RunUntil(5)
	for _, row := range r.Corrections(0) {
		if reason := row.Correction.Reason; reason.What != "added solid" {
			t.Errorf("the reason is %+v", reason)
		}
	}
	if len(r.Corrections(0)) == 0 {
		t.Error("it was not corrected")
	}
}
