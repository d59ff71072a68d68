package lab_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/lab"
)

// A plantedBug is a plugin with one mistake in it, and where that must be traced to.
type plantedBug struct {
	plant              gait.Plugin
	code, trait, field string
	suspect            lab.Suspect
}

// gauge is a trait whose middle field is the one that goes wrong.
type gauge struct{ Before, Level, After int64 }

// reads returns a plugin with a trait and a system of one name, which stores what read gives.
func reads(name string, read func(*gait.Step) int64) gait.Plugin {
	return func(g *gait.Game) {
		trait := gait.NewPredictedTrait(g, name, gauge{})
		g.EachStep(gait.BeforeMove, name, func(s *gait.Step) {
			value := trait.Edit(s)
			value.Before, value.Level, value.After = int64(s.Now()/60), read(s), 7
		})
	}
}

func planted(name string, suspect lab.Suspect, read func(*gait.Step) int64) plantedBug {
	return plantedBug{reads(name, read), `system "` + name + `"`, name, "Level", suspect}
}

// plantedBugs returns those that the determinism check finds.
func plantedBugs() []plantedBug {
	var combo, wind int64
	buffs := map[string]int64{"haste": 2, "shield": 3, "rage": 5}
	gusts := planted("wind", lab.OtherVariable, func(*gait.Step) int64 { return wind })
	blow := gusts.plant
	gusts.plant = func(g *gait.Game) {
		blow(g)
		g.EachTick(gait.AfterSteps, "weather", func(r *gait.Room) { wind = int64(r.Now() / 100) })
	}
	return []plantedBug{
		planted("regen", lab.WallClock, func(*gait.Step) int64 { return time.Now().UnixMilli() }),
		planted("crit", lab.GlobalRandom, func(*gait.Step) int64 { return rand.Int64N(100) }),
		planted("buffs", lab.MapOrder, func(*gait.Step) (power int64) {
			for _, buff := range buffs {
				power = power*10 + buff
			}
			return power
		}),
		planted("combo", lab.OwnVariable, func(*gait.Step) int64 { combo++; return combo }),
		gusts,
	}
}

// plantedGame has the bugs between two systems that are correct.
func plantedGame(bugs ...plantedBug) *gait.Game {
	plugins := []gait.Plugin{reads("luck", func(s *gait.Step) int64 { return int64(s.Random().IntN(100)) })}
	for _, bug := range bugs {
		plugins = append(plugins, bug.plant)
	}
	return gait.NewGame("planted", "", append(plugins, reads("age", func(s *gait.Step) int64 { return int64(s.Now()) }))...)
}

// wantFindings checks that there is one for each bug, and no other.
func wantFindings(t *testing.T, result lab.Result, bugs ...plantedBug) {
	t.Helper()
	if result.OK || len(result.Findings) != len(bugs) {
		t.Fatalf("%d findings for %d bugs: %q", len(result.Findings), len(bugs), result.Problems)
	}
	found := map[string]lab.Finding{}
	for _, f := range result.Findings {
		found[f.Code] = f
	}
	for _, bug := range bugs {
		if f := found[bug.code]; f.Trait != bug.trait || f.Field != bug.field || f.Suspect != bug.suspect || f.First == f.Again {
			t.Errorf("%s sets %s.%s by %s, and the finding is: %v", bug.code, bug.trait, bug.field, bug.suspect, f)
		}
	}
}

func TestEachPlantedBugIsTracedToItsSystemAndField(t *testing.T) {
	t.Parallel()
	bugs := plantedBugs()
	result, err := lab.Run(pair(bad, runEast(1)), lab.Options{Game: plantedGame(bugs...)})
	if err != nil {
		t.Fatal(err)
	}
	wantFindings(t, result, bugs...)
	for _, f := range result.Findings {
		t.Log(f)
	}
}
