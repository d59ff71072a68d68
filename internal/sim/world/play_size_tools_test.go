package world_test

import (
	"math"
	"strings"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/debug/describe"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/footage"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/move"
)

func TestFootageHasTheSizeOfEachTick(t *testing.T) {
	t.Parallel()
	r := StartWatching(t, CleanLink, lab.Options{})
	camera := footage.NewCamera(describe.Open((*world.Room)(r.World())), []string{""})
	sizes := map[int64]move.Size{}
	for _, change := range []func(*move.Params){nil, resized(1, 3), resized(0.4, 1.8)} {
		Must(t, r.World().SetParams(r.Entity(0), change))
		r.Wait(0.1)
		camera.Capture()
		sizes[int64(r.World().Now())] = r.World().ParamsOf(r.Entity(0)).Size()
	}
	_, data := camera.Cut()
	clip, err := camera.Schema.DecodeClip(data)
	Must(t, err)
	for tick, want := range sizes {
		if got := clip.Scene(tick, 60).Characters[0].Size; got != want {
			t.Errorf("at tick %d the footage has %v, not %v", tick, got, want)
		}
	}
}

func TestTheDeterminismCheckNamesAParameterThatIsSetFromAGlobal(t *testing.T) {
	t.Parallel()
	g, pull := gait.NewGame("test", ""), 1.0
	g.EachStep(gait.BeforeMove, "tide", func(s *gait.Step) {
		pull += 0.001
		Must(t, s.SetParams(func(p *move.Params) { p.Gravity = pull }))
	})
	result, err := lab.Run(lab.Scenario{Seconds: 1, Players: []lab.Player{{}}}, lab.Options{Game: g})
	Must(t, err)
	if text := strings.Join(result.Problems, "\n"); !strings.Contains(text, `system "tide"`) || !strings.Contains(text, "Gravity") {
		t.Errorf("the problems are %q", text)
	}
}

func TestAWideCharactersPathAvoidsAGapThatAThinOneTakes(t *testing.T) {
	t.Parallel()
	// A wall along x = 0 has a gap of 1 m at z = 0, and ends at z = 6.
	l := SquareFloor(t, 10, wallAlongZ(-10, -0.5), wallAlongZ(0.5, 6))
	for name, c := range map[string]struct {
		radius, later float64
		detour        bool
	}{"thin": {0.25, 0, false}, "wide": {0.8, 0, true}, "growing on the way": {0.25, 0.8, true}} {
		s := lab.Scenario{Seconds: 20, Link: BadLink, Room: lab.Room{AllowMoveTo: true}}
		s.Players = []lab.Player{{Spawn: new(XYZ(-8, 0, 0)), Radius: c.radius}}
		r, goal := Start(t, s, lab.Options{Level: l}), XYZ(4, 0, 0)
		r.RunUntil(2)
		r.View(0).MoveTo(gait.Goal{To: goal, Run: true})
		for r.Character(0).Pos.X < -7.5 && r.Now() < 6 {
			r.Wait(0.05)
		}
		if c.later != 0 {
			r.World().Ahead(func() { Must(t, r.World().SetParams(r.Entity(0), resized(c.later, 1.8))) })
		}
		r.RunUntil(12)
		r.WantSeenAt(r.Entity(0), goal, 0.05)
		aside, stood := 0.0, 0
		for _, row := range r.Truth(0, 2) {
			aside = max(aside, math.Abs(row.Pos.Z))
			if row.Pos.Sub(XYZ(-0.6, 0, 0)).Len() < 0.2 {
				stood++
			}
		}
		if aside > 6 != c.detour || c.detour && stood > 0 {
			t.Errorf("%s: it went %g m aside, and was at the gap for %d ticks", name, aside, stood)
		}
		r.WantNoCorrection(1)
	}
}

func wallAlongZ(from, to float64) [2]geom.Vec3 { return [2]geom.Vec3{XYZ(0, 0, from), XYZ(0, 3, to)} }
