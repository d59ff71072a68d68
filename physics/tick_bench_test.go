package physics_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
	"github.com/gaitnet/gait/room"
)

// BenchmarkTick gives a room's tick for each thing in it, at two sizes with the same density.
func BenchmarkTick(b *testing.B) {
	for _, scene := range []string{"NPCs", "blocking NPCs", "sleeping crates", "bouncing balls"} {
		for _, count := range []int{400, 4000} {
			b.Run(fmt.Sprintf("%d %s", count, scene), func(b *testing.B) {
				y := newYard()
				config := room.Config{Game: y.Game, Level: level.Flat(), Blocking: scene == "blocking NPCs"}
				if scene == "NPCs" || config.Blocking {
					config.Game = gait.NewGame("plain", "")
				}
				r, err := room.New(config)
				if err != nil {
					b.Fatal(err)
				}
				var npcs []gait.Entity
				for i := range count {
					switch at := geom.Heading(2.4 * float64(i)).Scale(math.Sqrt(float64(i))).AtHeight(0); scene {
					case "sleeping crates":
						_, err = y.crate.Spawn(r.World(), physics.State{Pos: at.Add(XYZ(0, 0.5, 0))})
					case "bouncing balls":
						_, err = y.ball.Spawn(r.World(), physics.State{Pos: at.Add(XYZ(0, 1+float64(i%9), 0))}, physics.Bounce(1), physics.Damping(0, 0))
					default:
						npcs = append(npcs, 0)
						npcs[i], err = r.World().SpawnNPC(at, 0)
					}
					if err != nil {
						b.Fatal(err)
					}
				}
				tick := func() {
					for i, e := range npcs {
						r.World().Steer(e, gait.Input{Move: geom.Heading(float64(i) + float64(r.Now())/30)})
					}
					r.Tick(time.Duration(r.Now()) * time.Second / 60)
				}
				for range 60 {
					tick()
				}
				b.ReportAllocs()
				for b.Loop() {
					tick()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/thing")
			})
		}
	}
}
