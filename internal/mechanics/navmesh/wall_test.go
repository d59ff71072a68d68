package navmesh_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
	"github.com/gaitnet/gait/room"
)

// timed is a site in real time, whose jobs run on goroutines as a server's do.
type timed struct {
	*site
	finished chan func()
	ticker   *time.Ticker
	// worst is the longest tick.
	worst time.Duration
}

func newTimed(b *testing.B, l *level.Level, mesh *nav.Mesh) *timed {
	s := &timed{site: newSite(b, l, mesh, inline), finished: make(chan func(), 1), ticker: time.NewTicker(time.Second / hz)}
	b.Cleanup(s.ticker.Stop)
	s.config.Go = func(job func(context.Context) func()) { go func() { s.finished <- job(b.Context()) }() }
	s.Room = must(room.New(s.config))
	return s
}

// wait runs the room until something is so, and reports whether that was within five seconds.
func (s *timed) wait(done func() bool) bool {
	for end := s.Now() + 5*hz; !done() && s.Now() < end; {
		select {
		case finish := <-s.finished:
			finish()
		case <-s.ticker.C:
			start := time.Now()
			s.tick()
			s.worst = max(s.worst, time.Since(start))
		}
	}
	return done()
}

// openWay returns the ends of a random straight walk of 8 m, with space to go round a wall across its middle.
func openWay(finder *nav.Finder, random *rand.Rand, within geom.Box) (from, to geom.Vec3, yaw float64) {
	for {
		size := within.Size()
		at := within.Min.Add(XYZ(random.Float64()*size.X, random.Float64()*size.Y, random.Float64()*size.Z))
		middle, status := finder.Nearest(nav.Request{From: at, Reach: 3})
		frame := geom.Placement{Pos: middle, Yaw: random.Float64() * 6}
		var ends []geom.Vec3
		for _, end := range [...]geom.Vec3{{Z: -4}, {Z: 4}, {X: 2.2}} {
			if ray := finder.Ray(nav.Request{From: middle, To: frame.World(end)}); status == nav.Complete && ray.Status == nav.Complete {
				ends = append(ends, ray.End)
			}
		}
		if len(ends) == 3 && finder.Ray(nav.Request{From: ends[0], To: ends[2]}).Status == nav.Complete && finder.Ray(nav.Request{From: ends[2], To: ends[1]}).Status == nav.Complete {
			return ends[0], ends[1], frame.Yaw
		}
	}
}

// BenchmarkWall times a room at 60 Hz from the placing of a wall across an NPC's path to the path that goes round it.
func BenchmarkWall(b *testing.B) {
	for _, name := range []string{"recast/dungeon.obj", "recast/nav_test.obj", "dive/level.glb", "playground/playground.glb", "town/town_model.gltf", "terrain"} {
		b.Run(name, func(b *testing.B) {
			var s *timed
			within := geom.Box{Min: XYZ(-150, -10, -150), Max: XYZ(150, 110, 150)}
			if name == "terrain" {
				l := testlevels.Country(4096, 1, 1000)
				s = newTimed(b, l, must(nav.OnDemand(l, move.DefaultParams(), nil)))
			} else {
				s = newTimed(b, testlevels.Load(b, name), nil)
				within = geom.Box{Min: within.Clamp(s.config.Level.Bounds().Min), Max: within.Clamp(s.config.Level.Bounds().Max)}
			}
			r, finder, random := s.World(), nav.NewFinder(s.config.Paths.Mesh), rand.New(rand.NewPCG(1, 2))
			var took []time.Duration
			for b.Loop() {
				from, to, yaw := openWay(finder, random, within)
				npc := s.send(from, gait.Goal{To: to})
				if !s.wait(func() bool { return len(r.Path(npc)) > 0 }) {
					b.Fatalf("there is no path from %v to %v", from, to)
				}
				wall := gait.Solid{Placement: geom.Placement{Pos: from.Lerp(to, 0.5), Yaw: yaw}, Size: XYZ(2, 4, 0.3)}
				start, before := time.Now(), slices.Clone(r.Path(npc))
				id := must(s.solids.Add(r, wall))
				if !s.wait(func() bool { return len(r.Path(npc)) > 1 && !slices.Equal(r.Path(npc), before) }) {
					b.Fatalf("the path from %v to %v is still %v", from, to, r.Path(npc))
				}
				took = append(took, time.Since(start))
				s.solids.Remove(r, id)
				r.Despawn(npc)
			}
			slices.Sort(took)
			b.ReportMetric(took[len(took)/2].Seconds()*1000, "ms-median")
			b.ReportMetric(took[len(took)-1].Seconds()*1000, "ms-worst")
			b.ReportMetric(s.worst.Seconds()*1000, "ms-worst-tick")
		})
	}
}

// BenchmarkBurst times the tick that takes in 5,000 solids, and the path through them after it.
func BenchmarkBurst(b *testing.B) {
	l := must(level.Bake(level.Source{Triangles: Box(XYZ(-300, -1, -300), XYZ(300, 0, 300))}))
	var worst, took time.Duration
	for b.Loop() {
		s := newTimed(b, l, nil)
		npc := s.send(west, gait.Goal{To: east})
		s.wait(func() bool { return len(s.World().Path(npc)) > 0 })
		for i := range 5000 {
			at := XYZ(float64(i%70-35)*4, 0, float64(i/70-35)*4)
			s.build(at.Sub(XYZ(0.5, 0, 0.5)), at.Add(XYZ(0.5, 2, 0.5)))
		}
		start := time.Now()
		if !s.wait(func() bool { return len(s.World().Path(npc)) > 1 }) {
			b.Fatal("the path is still straight")
		}
		worst, took = max(worst, s.worst), max(took, time.Since(start))
	}
	b.ReportMetric(took.Seconds()*1000, "ms-worst")
	b.ReportMetric(worst.Seconds()*1000, "ms-worst-tick")
}
