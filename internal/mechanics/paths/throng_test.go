package paths_test

import (
	"context"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
	"github.com/gaitnet/gait/room"
)

// throng is a room of NPCs with goals, and what has become of them.
type throng struct {
	testing.TB
	config room.Config
	room   *room.Room
	hz     int
	ticks  int
	npcs   []gait.Entity
	goals  map[gait.Entity]geom.Vec3
	ends   map[gait.Entity]error
	// nearest is the least distance there has been between two centres, and reversals counts sharp turns back.
	nearest   float64
	reversals int
	lowest    float64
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
	return newThrongIn(t, hz, level.Source{Triangles: triangles})
}

func newThrongIn(t testing.TB, hz int, source level.Source) *throng {
	t.Helper()
	c := &throng{TB: t, hz: hz, goals: map[gait.Entity]geom.Vec3{}, ends: map[gait.Entity]error{}, last: map[gait.Entity][2]geom.Vec3{}, nearest: math.Inf(1)}
	g := gait.NewGame("throng", "1")
	g.OnWalkEnd(func(_ *gait.Room, e gait.Entity, err error) { c.ends[e] = err })
	l, mesh := bake(t, source)
	c.config = room.Config{Game: g, Level: l, TickHz: hz, SnapshotHz: 10, Entities: 4096, Paths: room.PathRules{Mesh: mesh}}
	c.start()
	return c
}

// start makes the room afresh.
func (c *throng) start() {
	var err error
	c.room, err = room.New(c.config)
	if err != nil {
		c.Fatal(err)
	}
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
		c.lowest = min(c.lowest, places[i].Y)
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
	// Those who have stepped aside go back.
	for still := 0; still < c.hz && c.seconds() < took+20; still++ {
		c.tick()
		if slices.ContainsFunc(c.npcs, func(e gait.Entity) bool { return c.last[e][1].Len() != 0 || c.room.World().Walking(e) }) {
			still = -c.hz
		}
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
