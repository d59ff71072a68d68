package paths_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
	"github.com/gaitnet/gait/room"
)

// throng is a room of NPCs with goals, and what has become of them.
type throng struct {
	testing.TB
	room  *room.Room
	hz    int
	ticks int
	npcs  []gait.Entity
	goals map[gait.Entity]geom.Vec3
	ends  map[gait.Entity]error
	// nearest is the least distance there has been between two centres, and reversals counts sharp turns back.
	nearest   float64
	reversals int
	spent     time.Duration
	last      map[gait.Entity][2]geom.Vec3
}

func bake(t testing.TB, source level.Source) (*level.Level, *nav.Mesh) {
	t.Helper()
	l, err := level.Bake(source)
	if err != nil {
		t.Fatal(err)
	}
	mesh, err := nav.Bake(context.Background(), l, move.DefaultParams(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return l, mesh
}

func newThrong(t testing.TB, hz int, triangles []level.Triangle) *throng {
	t.Helper()
	c := &throng{TB: t, hz: hz, goals: map[gait.Entity]geom.Vec3{}, ends: map[gait.Entity]error{}, last: map[gait.Entity][2]geom.Vec3{}, nearest: math.Inf(1)}
	g := gait.NewGame("throng", "1")
	g.OnWalkEnd(func(_ *gait.Room, e gait.Entity, err error) { c.ends[e] = err })
	l, mesh := bake(t, level.Source{Triangles: triangles})
	var err error
	c.room, err = room.New(room.Config{Game: g, Level: l, TickHz: hz, SnapshotHz: 10, Entities: 4096, Paths: room.PathRules{Mesh: mesh}})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func (c *throng) stand(at geom.Vec3) gait.Entity {
	e, err := c.room.World().SpawnNPC(at, 0)
	if err != nil {
		c.Fatal(err)
	}
	c.npcs = append(c.npcs, e)
	return e
}

func (c *throng) send(from geom.Vec3, goal gait.Goal) gait.Entity {
	e := c.stand(from)
	c.goals[e] = goal.To
	c.room.World().MoveTo(e, goal)
	return e
}

func (c *throng) pos(e gait.Entity) geom.Vec3 {
	pose, _ := c.room.World().Pose(e)
	return pose.Pos
}

func (c *throng) seconds() float64 { return float64(c.ticks) / float64(c.hz) }

func (c *throng) tick() {
	c.ticks++
	start := time.Now()
	c.room.Tick(time.Duration(c.ticks) * time.Second / time.Duration(c.hz))
	c.spent += time.Since(start)
	places := make([]geom.Vec3, len(c.npcs))
	for i, e := range c.npcs {
		places[i] = c.pos(e)
		last, known := c.last[e]
		if !known {
			last[0] = places[i]
		}
		vel := places[i].Sub(last[0]).Scale(float64(c.hz))
		if vel.Len() > 0.3 && last[1].Len() > 0.3 && vel.Unit().Dot(last[1].Unit()) < -0.5 {
			c.reversals++
		}
		c.last[e] = [2]geom.Vec3{places[i], vel}
	}
	slices.SortFunc(places, func(a, b geom.Vec3) int { return int(math.Copysign(1, a.X-b.X)) })
	for i, a := range places {
		for _, b := range places[i+1:] {
			if b.X-a.X >= c.nearest {
				break
			}
			c.nearest = min(c.nearest, b.Sub(a).Len())
		}
	}
}

// finish runs until every walk has ended, and then until all should be at rest. It returns how long the walks took.
func (c *throng) finish(limit float64) float64 {
	c.Helper()
	for len(c.ends) < len(c.goals) && c.seconds() < limit {
		c.tick()
	}
	took := c.seconds()
	if len(c.ends) < len(c.goals) {
		c.Errorf("after %g s, %d of %d still walk", took, len(c.goals)-len(c.ends), len(c.goals))
	}
	for range 4 * c.hz {
		c.tick()
	}
	for _, e := range c.npcs {
		if c.ends[e] != nil || c.last[e][1].Len() != 0 {
			c.Errorf("entity %d has ended with %v at %v, moving at %v", e, c.ends[e], c.pos(e), c.last[e][1])
		}
	}
	return took
}

func (c *throng) wantAtGoals(within float64) {
	c.Helper()
	for e, goal := range c.goals {
		if c.pos(e).Sub(goal).Len() > within {
			c.Errorf("entity %d is at %v, not %v", e, c.pos(e), goal)
		}
	}
}

func (c *throng) wantApart(metres float64) {
	c.Helper()
	if c.nearest < metres {
		c.Errorf("two centres came within %.3f m", c.nearest)
	}
}

// gapYard is a floor with a wall along x = 0, which has a gap every 60 m.
func gapYard(gaps int, width, thickness float64) []level.Triangle {
	all := Box(XYZ(-30, -1, -30), XYZ(30, 0, 60*float64(gaps)-30))
	for i := range gaps {
		z := 60 * float64(i)
		all = slices.Concat(all, Box(XYZ(-thickness/2, 0, z-30), XYZ(thickness/2, 3, z-width/2)), Box(XYZ(-thickness/2, 0, z+width/2), XYZ(thickness/2, 3, z+30)))
	}
	return all
}

// A layout gives so many places on one side of a gap.
type layout func(random *rand.Rand, n int) []geom.Vec3

func ranks(spacing float64) layout {
	return func(random *rand.Rand, n int) (places []geom.Vec3) {
		for i := range n {
			places = append(places, XYZ(5+float64(i/10)*spacing+random.Float64()/20, 0, (float64(i%10)-4.5)*spacing+random.Float64()/20))
		}
		return places
	}
}

func scattered(random *rand.Rand, n int) (places []geom.Vec3) {
	for len(places) < n {
		at := XYZ(2+random.Float64()*22, 0, random.Float64()*40-20)
		if !slices.ContainsFunc(places, func(p geom.Vec3) bool { return p.Sub(at).Len() < 1 }) {
			places = append(places, at)
		}
	}
	return places
}

// cross sends so many each way through the gap at z, each to a place that another has left.
func (c *throng) cross(random *rand.Rand, places layout, each int, z float64, shuffle, run bool) {
	east, west := places(random, each), places(random, each)
	for i := range each {
		east[i].Z, west[i].X, west[i].Z = east[i].Z+z, -west[i].X, west[i].Z+z
	}
	order := random.Perm(each)
	if !shuffle {
		slices.Sort(order)
	}
	for i, j := range order {
		c.send(east[i], gait.Goal{To: west[j], Run: run})
		c.send(west[i], gait.Goal{To: east[j], Run: run})
	}
}

func TestTwoHundredCrossAGapFromBothSides(t *testing.T) {
	t.Parallel()
	scenes := []struct {
		name         string
		places       layout
		thickness    float64
		shuffle, run bool
	}{
		{"ranks", ranks(1.2), 1, false, false},
		{"tight ranks, shuffled", ranks(1), 0.2, true, false},
		{"scattered", scattered, 1, true, false},
		{"running through a tunnel", ranks(1.5), 6, true, true},
	}
	for _, scene := range scenes[:sweep.Size(1, len(scenes))] {
		for _, hz := range sweep.Size([]int{20}, []int{20, 30, 60}) {
			for seed := range sweep.Seeds(3) {
				t.Run(fmt.Sprintf("%s/%dHz/%d", scene.name, hz, seed), func(t *testing.T) {
					c := newThrong(t, hz, gapYard(1, 4, scene.thickness))
					c.cross(rand.New(rand.NewPCG(uint64(seed), 0)), scene.places, 100, 0, scene.shuffle, scene.run)
					took := c.finish(180)
					t.Logf("all arrived in %.1f s; nearest centres %.2f m; %.2f reversals each; %v a tick", took, c.nearest, float64(c.reversals)/200, c.spent/time.Duration(c.ticks))
					c.wantAtGoals(0.1)
					c.wantApart(0.6)
					if c.reversals > 2*200 {
						t.Error("they jitter")
					}
				})
			}
		}
	}
}

// BenchmarkCrowd times the first 15 s of crowds that cross gaps, 200 to each, at 30 Hz.
func BenchmarkCrowd(b *testing.B) {
	for _, gaps := range []int{1, 10} {
		b.Run(fmt.Sprint(200*gaps), func(b *testing.B) {
			var spent time.Duration
			const ticks = 15 * 30
			for range b.N {
				c := newThrong(b, 30, gapYard(gaps, 4, 1))
				for i := range gaps {
					c.cross(rand.New(rand.NewPCG(uint64(i), 0)), ranks(1.2), 100, 60*float64(i), false, false)
				}
				for range ticks {
					c.tick()
				}
				spent += c.spent
			}
			b.ReportMetric(float64(spent.Microseconds())/float64(b.N*ticks), "µs/tick")
		})
	}
}
