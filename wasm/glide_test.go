package wasm

import (
	"math"
	"testing"
	"time"

	"github.com/gaitnet/gait"
)

func TestAPredictedTraitGlidesForItsOwner(t *testing.T) {
	type clock struct {
		Ticks float64 `gait:"step=1"`
	}
	b := startedOffline(t, gait.NewGame("test", "1", func(g *gait.Game) {
		trait := gait.NewPredictedTrait(g, "clock", clock{}, gait.Interpolated())
		g.EachStep(gait.AfterMove, "clock", func(s *gait.Step) { trait.Edit(s).Ticks = float64(s.Now()) })
	}))
	const frame = 5 * time.Millisecond
	var last float64
	for i := range time.Duration(300) {
		glides := step(t, b, i*frame).News.Glides
		if i < 200 {
			continue
		} else if len(glides) != 1 {
			t.Fatalf("frame %d has the glides %v", i, glides)
		}
		ticks := glides[0].Value.(map[string]any)["ticks"].(float64)
		if i > 200 && math.Abs(ticks-last-0.3) > 0.1 {
			t.Fatalf("frame %d took it from %g to %g", i, last, ticks)
		}
		last = ticks
	}
}
