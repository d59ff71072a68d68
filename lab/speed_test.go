package lab_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/lab"
)

type boots struct {
	Walk  float64 `gait:"0..50,step=0.25"`
	Run   int     `gait:"0..50"`
	Steps int
}

// shod is a game whose speeds are two fields of a trait, which has a third that steps change.
func shod() (*gait.Game, *gait.PredictedTrait[boots]) {
	g := gait.NewGame("test", "")
	trait := gait.NewPredictedTrait(g, "boots", boots{})
	gait.SpeedsFrom(g, trait, "Walk", "Run")
	g.EachStep(gait.AfterMove, "count", func(s *gait.Step) { trait.Edit(s).Steps++ })
	return g, trait
}

// wantPaces walks and runs player 0.
func (r *run) wantPaces(walk, run float64) {
	r.t.Helper()
	for i, want := range []float64{walk, run} {
		r.do(lab.Action{Do: "move", Dir: east, Run: i == 1})
		r.wait(1.5)
		from := r.character(0)
		r.wait(0.5)
		to := r.character(0)
		if got := (to.Pos.X - from.Pos.X) * 60 / float64(to.Tick-from.Tick); !(math.Abs(got-want) < 0.02) {
			r.t.Errorf("at %g s it goes at %g m/s, not %g", r.Now(), got, want)
		}
	}
}

func TestSpeedsAreDataAndMultiply(t *testing.T) {
	for _, authority := range []string{"predicted", "owner"} {
		g, trait := shod()
		r := begin(t, g, bad, lab.Player{Authority: authority})
		w, e := r.world(), r.entity(0)
		r.wantPaces(3, 6)
		w.Ahead(func() { trait.Grant(w, e, func(b *boots) { b.Run = 14 }) })
		r.wantPaces(3, 14)
		w.Ahead(func() { trait.Grant(w, e, func(b *boots) { b.Walk = 4.5 }); w.SetSpeed(e, 2) })
		r.wantPaces(9, 28)
		w.Ahead(func() { w.SetSpeed(e, 0) })
		r.wantPaces(0, 0)
		w.Ahead(func() { w.SetSpeed(e, 0.5); w.SetSpeed(e, -1); w.SetSpeed(e, math.NaN()) })
		r.wantPaces(2.25, 7)
		r.wantNoCorrection(1)
	}
}

func TestAProviderGivesEachCharacterItsSpeeds(t *testing.T) {
	g := gait.NewGame("test", "")
	g.Speeds(func(s *gait.Step) (walk, run float64) { return math.NaN(), 5 * float64(s.Entity()) })
	r := begin(t, g, bad, lab.Player{})
	r.wantPaces(3, 5*float64(r.entity(0)))
	r.wantNoCorrection(0)
}

func TestScheduledChangesCauseNoCorrectionOnABadLink(t *testing.T) {
	for seed := range seeds(20) {
		g, trait := shod()
		s := lab.Scenario{Seconds: 20, Seed: seed, Link: bad, Players: []lab.Player{{Bot: "weave"}}}
		r := start(t, s, lab.Options{Game: g})
		r.RunUntil(2)
		w, e := r.world(), r.entity(0)
		for i := range 10 {
			// Each grant builds on those that are still waiting.
			w.Ahead(func() { w.SetSpeed(e, 0.5+float64(i%3)); trait.Grant(w, e, func(b *boots) { b.Run++ }) })
			r.wait(0.05)
			w.Ahead(func() { trait.Grant(w, e, func(b *boots) { b.Run++ }) })
			r.wait(0.5)
		}
		r.wait(1)
		if got, _ := trait.Get(w, e); got.Run != 20 || len(r.corrections(0)) > 0 {
			t.Errorf("seed %d: %+v, with %+v", seed, got, r.corrections(0))
		}
	}
}

func TestAChangeMadeAtOnceCostsOneCorrectionAndOutlastsAScheduledOne(t *testing.T) {
	g, trait := shod()
	r := begin(t, g, bad, lab.Player{})
	w, e := r.world(), r.entity(0)
	w.SetSpeed(e, 2)
	if r.wantPaces(6, 12); len(r.corrections(0)) != 1 {
		t.Errorf("%+v", r.corrections(0))
	}
	w.Ahead(func() { w.SetSpeed(e, 3); trait.Grant(w, e, func(b *boots) { b.Run = 20 }) })
	w.SetSpeed(e, 1)
	trait.Grant(w, e, func(b *boots) { b.Run = 8 })
	r.wantPaces(3, 8)
}

func TestAnUpgradeLetsAnEngineOfItsOwnGoThatFastAndNoFaster(t *testing.T) {
	for speed, refused := range map[float64]bool{14: false, 18: true} {
		g, trait := shod()
		r := ownPhysics(t, bad, lab.Options{Game: g}, *origin)
		trait.Grant(r.world(), r.entity(0), func(b *boots) { b.Run = 14 })
		r.wait(0.2)
		if after := r.fly(xyz(speed, 0, 0), 6); !math.IsInf(after, 1) != refused {
			t.Errorf("%g m/s was refused after %g s", speed, after)
		}
	}
}
