package world_test

import (
	"math"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/room"
)

// BenchmarkParams walks 100 NPCs over a flat floor. It goes by the quickest tick, which other load does not change.
func BenchmarkParams(b *testing.B) {
	const count = 100
	for _, whose := range []string{"room's", "own"} {
		b.Run(whose, func(b *testing.B) {
			r, err := room.New(room.Config{Game: gait.NewGame("test", ""), Level: level.Flat()})
			if err != nil {
				b.Fatal(err)
			}
			for i := range count {
				e, err := r.World().SpawnNPC(geom.Vec3{}, 0)
				if err == nil && whose == "own" {
					err = r.World().SetParams(e, func(p *move.Params) { p.Resize(0.3, 1+float64(i)/count) })
				}
				if err != nil {
					b.Fatal(err)
				}
				r.World().Steer(e, gait.Input{Move: geom.Heading(float64(i))})
			}
			least := time.Duration(math.MaxInt64)
			for tick := time.Duration(0); b.Loop(); tick++ {
				start := time.Now()
				r.Tick(tick * time.Second / 60)
				least = min(least, time.Since(start))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(least)/count, "ns/character")
		})
	}
}
