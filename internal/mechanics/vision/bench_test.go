package vision_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

// stopwatch is a mechanic that times the room's veil.
type stopwatch struct {
	authority.Veil
	spent time.Duration
}

func (s *stopwatch) StartRoom(w *authority.World) authority.Mechanic {
	s.Veil, w.Veil = w.Veil, s
	return authority.Mechanic{}
}

func (s *stopwatch) Update() {
	start := time.Now()
	s.Veil.Update()
	s.spent += time.Since(start)
}

// BenchmarkSight gives the share of a core that a room spends on who sees whom, with 32 players in each of some dungeons.
// Each operation is a second of play.
func BenchmarkSight(b *testing.B) {
	one := testlevels.Load(b, "recast/dungeon.obj")
	spawns := spawnsOf(b, one, 32)
	for _, c := range []struct {
		dungeons int
		dashes   bool
		link     lab.Link
	}{{1, false, CleanLink}, {10, false, CleanLink}, {1, false, BadLink}, {1, true, BadLink}} {
		b.Run(fmt.Sprintf("players=%d,rtt=%g,dashes=%t", 32*c.dungeons, c.link.RTT, c.dashes), func(b *testing.B) {
			// The view takes in a whole dungeon, and none of the next.
			s := lab.Scenario{Seconds: 86400, Link: c.link, Room: lab.Room{HideBehindWalls: true, ViewRadius: 130}}
			var source level.Source
			for i := range c.dungeons {
				by := geom.Vec3{X: float64(i%5) * 240, Z: float64(i/5) * 240}
				for _, t := range one.Triangles() {
					source.Triangles = append(source.Triangles, level.Triangle{t[0].Add(by), t[1].Add(by), t[2].Add(by)})
				}
				for _, spawn := range spawns {
					source.Spawns = append(source.Spawns, level.Spawn{Pos: spawn.Add(by)})
					s.Players = append(s.Players, lab.Player{Bot: "romp", Spawn: new(spawn.Add(by)), FPS: 30})
				}
			}
			l, err := level.Bake(source)
			if err != nil {
				b.Fatal(err)
			}
			var watch *stopwatch
			timed := func(g *gait.Game) { watch = world.Use[stopwatch](world.Open((*world.Game)(g))) }
			o := lab.Options{Level: l, Unchecked: true}
			if c.dashes {
				game := newAthletes(b, l, timed)
				o.Game, o.Bot = game.Game, game.bot
				for i := range s.Players {
					s.Players[i].Bot = "game"
				}
			} else {
				o.Game = gait.NewGame("bench", "1", timed)
			}
			r, err := lab.New(s, o)
			if err != nil {
				b.Fatal(err)
			}
			r.RunUntil(3)
			watch.spent = 0
			for b.Loop() {
				r.RunUntil(r.Now() + 1)
			}
			b.ReportMetric(100*watch.spent.Seconds()/float64(b.N), "%core")
		})
	}
}
