//go:build cgo

package capi

import (
	"math"
	"testing"
	"unsafe"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/tools/binding"
)

func TestAPredictedTraitGlidesForItsOwner(t *testing.T) {
	type clock struct {
		Ticks float64 `gait:"step=1"`
	}
	c := play(t, func(g *gait.Game) {
		trait := gait.NewPredictedTrait(g, "clock", clock{}, gait.Interpolated())
		g.EachStep(gait.AfterMove, "clock", func(s *gait.Step) { trait.Edit(s).Ticks = float64(s.Now()) })
	})
	c.until("it is between two ticks", func() bool {
		var got clock
		c.must(gaitgo_get(c.handle, idOf(binding.Trait, "clock"), c.status.self, unsafe.Pointer(&got), sizeOf(&got)))
		return got.Ticks != math.Floor(got.Ticks)
	})
}
