package solids_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

// site is a game in which the room and the players build.
type site struct {
	*gait.Solids
	game     *gait.Game
	build    *gait.PredictedCommand[plan, gait.None]
	demolish *gait.PredictedCommand[target, gait.None]
}

// plan is a wall across the X axis. One that is Vetoed is refused after it has been built.
type plan struct {
	X, Z   float64 `gait:"-1000..1000,step=1/64"`
	Vetoed bool
}

type target struct{ ID gait.SolidID }

func wallAt(x, z float64) gait.Solid {
	return gait.BoxSolid(geom.Box{Min: XYZ(x, 0, z-2), Max: XYZ(x+1, 3, z+2)})
}

func newSite(rules gait.SolidRules) *site {
	g := gait.NewGame("site", "1")
	s := &site{Solids: gait.NewSolids(g, rules), game: g}
	s.build = gait.NewPredictedCommand[plan, gait.None](g, "build", gait.Builds(), gait.Rate(60, 16))
	s.build.Handle(func(step *gait.Step, p plan) error {
		_, err := s.Build(step, wallAt(p.X, p.Z))
		if p.Vetoed {
			return gait.Invalid
		}
		return err
	})
	s.demolish = gait.NewPredictedCommand[target, gait.None](g, "demolish", gait.Builds(), gait.Rate(60, 16))
	s.demolish.Handle(func(step *gait.Step, t target) error { return s.Demolish(step, t.ID) })
	return s
}

func (s *site) on(l *level.Level) lab.Options { return lab.Options{Game: s.game, Level: l} }

func (s *site) add(t *testing.T, r *Run, solid gait.Solid) gait.SolidID {
	t.Helper()
	id, err := s.Add(r.World(), solid)
	Must(t, err)
	return id
}

// screen is what a renderer would have, that knew of solids only through Watch.
type screen map[gait.SolidID]gait.Solid

func (s *site) watch(v *gait.View) screen {
	drawn := screen{}
	s.Watch(v, func(solid gait.Solid, present bool) {
		delete(drawn, solid.ID)
		if present {
			drawn[solid.ID] = solid
		}
	})
	return drawn
}

// wantSame checks that a client, and its screen if that is not nil, has just what the room has.
func (s *site) wantSame(t *testing.T, r *Run, player int, drawn screen) {
	t.Helper()
	want, got := slices.Collect(s.All(r.World())), slices.Collect(s.All(r.View(player)))
	if !slices.Equal(got, want) {
		t.Fatalf("player %d has %d solids, and the room %d: %+v and %+v", player, len(got), len(want), got[:min(len(got), 3)], want[:min(len(want), 3)])
	}
	if drawn != nil && (len(drawn) != len(want) || slices.ContainsFunc(want, func(s gait.Solid) bool { return drawn[s.ID] != s })) {
		t.Fatalf("player %d's watcher has %d solids, and they are not the room's %d", player, len(drawn), len(want))
	}
}

func wantX(t *testing.T, r *Run, player int, x float64) {
	t.Helper()
	if got := r.Character(player).Pos; math.Abs(got.X-x) > 0.01 {
		t.Fatalf("player %d is at %v, want x = %g", player, got, x)
	}
}

func TestAWallBuiltAheadCausesNoCorrection(t *testing.T) {
	t.Parallel()
	for seed := range sweep.Seeds(100) {
		s, scenario := newSite(gait.SolidRules{}), Solo(BadLink, RunEast(2))
		scenario.Seed = seed
		r := Start(t, scenario, s.on(level.Flat()))
		r.RunUntil(3)
		drawn := s.watch(r.View(0))
		var id gait.SolidID
		x := math.Ceil(r.Character(0).Pos.X) + 5
		r.World().Ahead(func() { id = s.add(t, r, wallAt(x, 0)) })
		r.RunUntil(5)
		wantX(t, r, 0, x-0.4)
		s.wantSame(t, r, 0, drawn)

		r.World().Ahead(func() { s.Remove(r.World(), id) })
		r.RunUntil(7)
		s.wantSame(t, r, 0, drawn)
		if r.Character(0).Pos.X < x+4 {
			t.Fatalf("seed %d: the wall has gone, and the runner is at %v", seed, r.Character(0).Pos)
		}
		r.WantNoCorrection(0)
	}
}

func TestAPlayerWhoRunsIntoItsOwnWallIsNotCorrected(t *testing.T) {
	t.Parallel()
	for seed := range sweep.Seeds(100) {
		s, scenario := newSite(gait.SolidRules{}), Solo(BadLink, RunEast(2))
		scenario.Seed = seed
		r := Start(t, scenario, s.on(level.Flat()))
		r.RunUntil(3)
		drawn := s.watch(r.View(0))
		own, _ := r.View(0).Pose(r.Entity(0))
		x, sent := math.Ceil(own.Pos.X+1), r.View(0).Now()
		s.build.Send(r.View(0), plan{X: x})
		r.EveryFrame(1, func() {
			if ticks := r.View(0).Now() - sent; ticks >= 1 && len(drawn) != 1 {
				t.Fatalf("seed %d: %d walls are drawn after %d ticks", seed, len(drawn), ticks)
			}
		})
		wantX(t, r, 0, x-0.4)
		s.wantSame(t, r, 0, drawn)

		for id := range drawn {
			s.demolish.Send(r.View(0), target{id})
		}
		sent = r.View(0).Now()
		r.EveryFrame(1, func() {
			if ticks := r.View(0).Now() - sent; ticks >= 1 && len(drawn) != 0 {
				t.Fatalf("seed %d: it is still drawn after %d ticks", seed, ticks)
			}
		})
		s.wantSame(t, r, 0, drawn)
		r.WantNoCorrection(0)
	}
}
