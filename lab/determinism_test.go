package lab_test

import (
	"math/rand/v2"
	"reflect"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/examples/courtyard"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

// wantTraced runs in a bubble, where the check's sleeps take no time.
func wantTraced(t *testing.T, s lab.Scenario, bug plantedBug) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := start(t, s, lab.Options{Game: plantedGame(bug)})
		r.RunUntil(s.Seconds)
		r.Linger(time.Second)
		wantFindings(t, r.Result(), bug)
	})
}

func TestTheCheckTellsKindsOfBugApart(t *testing.T) {
	var calls, laps int64
	var flip, once bool
	two := map[int64]bool{1: true, 2: true}
	flag := func(b bool) int64 { return map[bool]int64{true: 1}[b] }
	for _, bug := range []plantedBug{
		planted("seconds", lab.WallClock, func(*gait.Step) int64 { return time.Now().Unix() }),
		planted("parity", lab.WallClock, func(*gait.Step) int64 { return time.Now().Unix() % 2 }),
		planted("tenths", lab.WallClock, func(*gait.Step) int64 { return time.Now().UnixMilli() / 100 }),
		planted("rare", lab.GlobalRandom, func(*gait.Step) int64 { return flag(rand.Float64() < 0.02) }),
		planted("wide", lab.GlobalRandom, func(*gait.Step) int64 { return rand.Int64N(1 << 40) }),
		planted("coin", lab.RandomOrMap, func(*gait.Step) int64 { return rand.Int64N(2) }),
		planted("two-keys", lab.MapOrder, func(*gait.Step) (last int64) {
			for last = range two {
				continue
			}
			return last
		}),
		planted("toggle", lab.OwnVariable, func(*gait.Step) int64 { flip = !flip; return flag(flip) }),
		planted("once", lab.OwnVariable, func(*gait.Step) int64 { defer func() { once = true }(); return flag(once) }),
		planted("slow", lab.OwnVariable, func(*gait.Step) int64 { calls++; return calls / 500 }),
		planted("laps", lab.OwnVariable, func(*gait.Step) int64 { laps++; return laps % 100 }),
	} {
		t.Run(bug.trait, func(t *testing.T) { wantTraced(t, pair(clean), bug) })
	}
}

func TestTheCheckCoversEveryKindOfPredictedCode(t *testing.T) {
	type puff struct {
		Word string `gait:"max=16"`
	}
	order := map[string]bool{"lightning": true, "fire": true}
	first := func() string {
		for key := range order {
			return key
		}
		return ""
	}
	all := []geom.Box{{Min: geom.Vec3{X: 3, Y: -1, Z: -1}, Max: geom.Vec3{X: 4, Y: 1, Z: 1}}}
	for _, bug := range []plantedBug{
		{func(g *gait.Game) { // It runs just once, and a small map mostly repeats its order.
			cast := gait.NewEffect[puff](g, "puff")
			gait.NewPredictedCommand[gait.None, gait.None](g, "cast").Handle(func(s *gait.Step, _ gait.None) error {
				cast.Play(s, puff{first()})
				return nil
			})
		}, `command "cast"`, "puff", "Word", lab.MapOrder},
		{func(g *gait.Game) {
			gait.NewPredictedCommand[gait.None, gait.None](g, "cast", gait.Refusals("fizzle")).Handle(func(*gait.Step, gait.None) error {
				return map[bool]error{true: gait.Refusal("fizzle")}[rand.IntN(3) == 0]
			})
		}, `command "cast"`, "result", "Refusal", lab.GlobalRandom},
		{func(g *gait.Game) {
			g.Trigger("pad", gait.Trigger{Boxes: all, Enter: func(s *gait.Step, _ level.Marker) { s.Launch(geom.Vec3{Y: 3 + rand.Float64()}) }})
		}, `Enter of trigger "pad"`, "body", "State.Vel.Y", lab.GlobalRandom},
		{func(g *gait.Game) {
			fly := gait.NewMode(g, "fly", func(*gait.Step) geom.Vec3 { return geom.Vec3{Z: rand.Float64()} })
			g.EachStep(gait.BeforeMove, "take-off", fly.Enter)
		}, `mode "fly"`, "result", "Velocity.Z", lab.GlobalRandom},
		{func(g *gait.Game) {
			g.Speeds(func(*gait.Step) (float64, float64) { return 3, 6 + rand.Float64() })
		}, "the speeds function", "result", "Run", lab.GlobalRandom},
	} {
		s := pair(clean, runEast(1))
		if bug.code == `command "cast"` {
			s.At = []lab.Action{{Time: 2, Do: "command", Name: "cast"}}
		}
		t.Run(bug.code, func(t *testing.T) { wantTraced(t, s, bug) })
	}
}

func TestAVariableIsFoundIfItChangesForOneCharacterForOneTick(t *testing.T) {
	var marked gait.Entity
	bug := planted("mark", lab.OtherVariable, func(s *gait.Step) int64 { return map[bool]int64{true: 1}[s.Entity() == marked] })
	read := bug.plant
	bug.plant = func(g *gait.Game) {
		read(g)
		g.EachTick(gait.BeforeSteps, "choose", func(r *gait.Room) {
			marked = 0
			for e := range r.Players() {
				if r.Now() == 333 {
					marked = e // the last of them
				}
			}
		})
	}
	wantTraced(t, pair(clean), bug)
}

func TestTheCheckLeavesACorrectGameAlone(t *testing.T) {
	baked, err := level.Bake(courtyard.Level())
	if err != nil {
		t.Fatal(err)
	}
	s := lab.Scenario{Seconds: 30, Link: bad, Players: []lab.Player{{Count: 4, Bot: "romp"}}}
	for at := 2.0; at < 30; at += 3 {
		s.At = append(s.At, lab.Action{Time: at, Do: "command", Name: "dash"})
	}
	for _, game := range []*gait.Game{courtyard.Room().Game, plantedGame()} {
		checked, err := lab.Run(s, lab.Options{Game: game, Level: baked})
		unchecked, _ := lab.Run(s, lab.Options{Game: game, Level: baked, Unchecked: true})
		if err != nil || !checked.OK || !reflect.DeepEqual(checked, unchecked) {
			t.Errorf("%v\nchecked:\n%v\nunchecked:\n%v", err, checked, unchecked)
		}
		s.At = nil
	}
}
