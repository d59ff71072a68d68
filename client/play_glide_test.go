package client_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
)

// shadow is a predicted copy of a character's place, with the tick at which it was made.
type shadow struct {
	X    float64 `gait:"step=1/4096"`
	Tick gait.Tick
}

func startShadowed(t *testing.T, p lab.Player) (*Run, *gait.PredictedTrait[shadow]) {
	g := gait.NewGame("test", "")
	trait := gait.NewPredictedTrait(g, "shadow", shadow{}, gait.Interpolated())
	g.EachStep(gait.AfterMove, "shadow", func(s *gait.Step) {
		if s.State().Pos.X > 10 {
			s.Teleport(*Origin, 0)
		}
		*trait.Edit(s) = shadow{s.State().Pos.X, s.Now()}
	})
	p.Spawn, p.FPS = Origin, 143
	r := StartJoined(t, g, BadLink, p)
	r.MustDo(RunEast(0))
	return r, trait
}

func TestAPredictedTraitGlidesWithItsOwnerAndNotAcrossACut(t *testing.T) {
	t.Parallel()
	r, trait := startShadowed(t, lab.Player{})
	for range 1000 {
		r.Wait(1.0 / 143)
		own, _ := r.Client(0).Own()
		_, newest := r.Client(0).Predicted()
		if got, _ := trait.Get(r.View(0), r.Entity(0)); math.Abs(got.X-own.Pos.X) > 0.001 || got.Tick != newest {
			t.Fatalf("at tick %d it is drawn at %v, and its trait is %+v", newest, own.Pos, got)
		}
	}
	if own, _ := r.Client(0).Own(); own.Cut < 4 {
		t.Errorf("it was cut only %d times", own.Cut)
	}
}

func TestAThinClientsPredictedTraitGlidesBetweenSnapshots(t *testing.T) {
	t.Parallel()
	r, trait := startShadowed(t, lab.Player{Thin: true})
	r.Wait(0.7)
	for range 100 {
		r.Wait(1.0 / 143)
		own, _ := r.Client(0).Own()
		if got, _ := trait.Get(r.View(0), r.Entity(0)); math.Abs(got.X-own.Pos.X) > 0.01 || got.X == 0 {
			t.Fatalf("it is drawn at %v, and its trait is %+v", own.Pos, got)
		}
	}
}
