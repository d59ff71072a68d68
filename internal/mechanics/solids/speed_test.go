package solids_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/room"
)

// roamers is few enough for most ticks to be over before the scheduler interrupts them.
const roamers = 32

// blocks returns 10,000 boxes of many sizes, so many metres apart around the origin.
func blocks(apart float64) (all []geom.Box) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 10_000 {
		corner := XYZ(float64(i%100-50)*apart, 0, float64(i/100-50)*apart)
		all = append(all, geom.Box{Min: corner, Max: corner.Add(XYZ(0.5+float64(random.IntN(8))/8, 1+float64(random.IntN(8))/4, 1))})
	}
	return all
}

// roam returns a room in which NPCs run about the middle 100 cells each way, on a floor with some boxes baked in and some added.
func roam(b *testing.B, apart float64, baked, added []geom.Box) *room.Room {
	s, random := newSite(gait.SolidRules{}), rand.New(rand.NewPCG(2, 2))
	triangles := slices.Clone(level.Flat().Triangles())
	for _, box := range baked {
		triangles = append(triangles, level.Cuboid(box)...)
	}
	l, err := level.Bake(level.Source{Triangles: triangles, Spawns: []level.Spawn{{}}})
	if err != nil {
		b.Fatal(err)
	}
	var npcs []gait.Entity
	s.game.OnStart(func(r *gait.Room) {
		for _, box := range added {
			_, _ = s.Add(r, gait.BoxSolid(box))
		}
		for range roamers {
			npc, _ := r.SpawnNPC(XYZ(float64(random.IntN(80)-40)*apart-0.5, 0, float64(random.IntN(80)-40)*apart-0.5), 0)
			npcs = append(npcs, npc)
		}
	})
	s.game.EachTick(gait.BeforeSteps, "roam", func(r *gait.Room) {
		for i := int(r.Now() % 60); i < len(npcs); i += 60 {
			r.Steer(npcs[i], gait.Input{Move: geom.Heading(random.Float64() * 7), Buttons: move.Run})
		}
	})
	r, err := room.New(room.Config{Game: s.game, Level: l})
	if err != nil {
		b.Fatal(err)
	}
	return r
}

// BenchmarkStep ticks three rooms in turn: an empty one, one with 10,000 solids, and one with the same boxes in its level.
func BenchmarkStep(b *testing.B) {
	for _, apart := range []float64{2.5, 4, 10} {
		b.Run(fmt.Sprint(apart, "m-apart"), func(b *testing.B) {
			rooms := []*room.Room{roam(b, apart, nil, nil), roam(b, apart, nil, blocks(apart)), roam(b, apart, blocks(apart), nil)}
			took, now := make([][]time.Duration, len(rooms)), time.Duration(0)
			for b.Loop() {
				now += time.Second / 60
				for i, r := range rooms {
					start := time.Now()
					r.Tick(now)
					took[i] = append(took[i], time.Since(start))
				}
			}
			step := func(i int) float64 {
				slices.Sort(took[i])
				return float64(took[i][len(took[i])/2]) / roamers
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(step(1), "ns/step")
			b.ReportMetric(step(1)/step(0), "times-empty")
			b.ReportMetric(step(1)/step(2), "times-baked")
		})
	}
}
