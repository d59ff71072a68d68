package paths_test

import (
	"fmt"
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
			for seed := range sweep.Size(1, 3) {
				t.Run(fmt.Sprintf("%s/%dHz/%d", scene.name, hz, seed), func(t *testing.T) {
					c := newThrong(t, hz, gapYard(1, 4, scene.thickness))
					c.cross(rand.New(rand.NewPCG(uint64(seed), 0)), scene.places, 100, 0, scene.shuffle, scene.run)
					took := c.finish(180)
					t.Logf("all arrived in %.1f s; nearest centres %.2f m; %.2f reversals each; %v a tick", took, c.nearest, float64(c.reversals)/200, c.spent/time.Duration(c.ticks))
					c.wantAtGoals(0.1)
					c.wantApart(0.6)
					if c.reversals > 5*200 {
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

func TestACrowdGoesOnFromACheckpointAsItWould(t *testing.T) {
	t.Parallel()
	c := newThrong(t, 20, gapYard(1, 2, 1))
	c.cross(rand.New(rand.NewPCG(0, 0)), ranks(1), 15, 0, true, false)
	for range 4 {
		restored, err := room.Restore(c.config, c.room.Checkpoint())
		Must(t, err)
		for range 100 {
			c.tick()
			restored.Tick(time.Duration(c.ticks) * time.Second / 20)
		}
		if restored.StateHash() != c.room.StateHash() {
			t.Fatalf("the two differ at %g s", c.seconds())
		}
	}
}

func TestACrowdThatBlocksGetsThroughToo(t *testing.T) {
	t.Parallel()
	c := newThrong(t, 20, gapYard(1, 2, 1))
	c.config.Blocking = true
	c.start()
	c.cross(rand.New(rand.NewPCG(0, 0)), ranks(1.2), sweep.Size(10, 40), 0, true, false)
	t.Log(c.finish(90))
	c.wantAtGoals(0.1)
}

func TestAFarGoalIsPlannedForInStages(t *testing.T) {
	t.Parallel()
	c := newThrong(t, 20, field)
	l, err := level.Bake(level.Source{Triangles: Box(XYZ(-10, -1, -5), XYZ(400, 0, 5))})
	Must(t, err)
	c.config.Level = l
	c.config.Paths.Mesh, err = nav.OnDemand(l, move.DefaultParams(), nil)
	Must(t, err)
	c.start()
	e := c.send(*Origin, gait.Goal{To: XYZ(390, 0, 0), Run: true})
	c.tick()
	if ahead := c.room.World().Path(e); len(ahead) == 0 || ahead[len(ahead)-1].X > 300 {
		t.Fatalf("its first path is %v", ahead)
	}
	t.Log(c.finish(1.05 * 390 / 6))
	c.wantAtGoals(0.05)
}
