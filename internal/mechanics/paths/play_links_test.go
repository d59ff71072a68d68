package paths_test

import (
	"context"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/nav"
)

// terrace is low ground west of x = -4, and ground of some height from some X on.
func terrace(from, height float64) []level.Triangle {
	return slices.Concat(Box(XYZ(-12, -1, -6), XYZ(-4, 0, 6)), Box(XYZ(from, -1, -6), XYZ(6, height, 6)))
}

// noteLinks has the errand note the kind of each link that is reached.
func (e *errand) noteLinks(g *gait.Game) {
	g.OnLink(func(_ *gait.Room, _ gait.Entity, link nav.Link) { e.links = append(e.links, link.Kind.String()) })
}

// thereAndBack walks to a place and home again, over links of the given kinds.
func (e *errand) thereAndBack(to geom.Vec3, links nav.LinkKind, seconds float64, want ...string) {
	e.T.Helper()
	e.send(gait.Goal{To: to})
	e.Wait(1)
	if e.pos().X > -7.9 {
		e.T.Errorf("with no links it has gone to %v", e.pos())
	}
	for _, to := range []geom.Vec3{to, XYZ(-8, 0, 0)} {
		e.send(gait.Goal{To: to, Links: links})
		e.wantEnd(seconds, "arrived", to, 0.05)
	}
	if !slices.Equal(e.links, want) {
		e.T.Errorf("it took %q, not %q", e.links, want)
	}
}

func TestAWalkJumpsAGap(t *testing.T) {
	t.Parallel()
	var e errand
	e.before = e.noteLinks
	e.play(t, level.Source{Triangles: terrace(-2, 0)}, func() { e.thereAndBack(XYZ(3, 0, 0), nav.Jump, 6, "jump", "jump") })
}

func TestAWalkJumpsUpALedgeAndDropsOffIt(t *testing.T) {
	t.Parallel()
	var e errand
	e.before = e.noteLinks
	e.play(t, level.Source{Triangles: terrace(-4, 1)}, func() { e.thereAndBack(XYZ(3, 1, 0), nav.Jump|nav.Drop, 6, "jump", "drop") })
}

func (e *errand) addLadder() {
	Must(e.T, e.World().Navmesh().AddLink(nav.Link{Kind: nav.Ladder, Name: "ladder", From: XYZ(-4.2, 0, 1), To: XYZ(-3.6, 5, 1), BothWays: true}))
}

func TestAWalkClimbsALadder(t *testing.T) {
	t.Parallel()
	var e errand
	e.before = e.noteLinks
	e.play(t, level.Source{Triangles: terrace(-4, 5)}, func() {
		e.addLadder()
		e.thereAndBack(XYZ(3, 5, 0), nav.Ladder, 9, "ladder", "ladder")
	})
}

// liftTo is a platform in the gap of a terrace, which rests for some seconds at each end.
func liftTo(height, rest float64) level.Source {
	top := geom.Placement{Pos: XYZ(0, height, 0)}
	path := geom.Curve{{}, {Time: rest}, {Time: rest + 2, Placement: top}, {Time: 2*rest + 2, Placement: top}, {Time: 2*rest + 4}}
	deck := Box(XYZ(-3.95, -0.2, -1.5), XYZ(-1.05, 0, 1.5))
	return level.Source{Triangles: terrace(-1, height), Platforms: []level.Platform{{Name: "lift", Path: path, Triangles: deck}}}
}

func TestAWalkRidesALift(t *testing.T) {
	t.Parallel()
	var e errand
	e.before = e.noteLinks
	e.play(t, liftTo(6, 2), func() { e.thereAndBack(XYZ(3, 6, 0), nav.Lift, 17, "lift", "lift") })
}

func TestANewGoalWaitsUntilALinkIsCrossed(t *testing.T) {
	t.Parallel()
	var e errand
	e.play(t, level.Source{Triangles: terrace(-2, 0)}, func() {
		n := 0.0
		e.EveryFrame(4, func() {
			n++
			e.send(gait.Goal{To: XYZ(5, 0, n/1000), Links: nav.Jump})
			if e.pos().Y < -0.2 {
				e.T.Fatalf("it has fallen to %v", e.pos())
			}
		})
		e.wantEnd(3, "arrived", XYZ(5, 0, n/1000), 0.05)
	})
}

func TestTheGameTakesAWalkAcrossItsOwnLink(t *testing.T) {
	t.Parallel()
	e := errand{before: func(g *gait.Game) {
		g.OnLink(func(r *gait.Room, who gait.Entity, link nav.Link) { r.Teleport(who, link.To, 0) })
	}, corrected: true}
	e.play(t, level.Source{Triangles: terrace(0, 5)}, func() {
		Must(e.T, e.World().Navmesh().AddLink(nav.Link{Kind: nav.Custom, Name: "portal", From: XYZ(-6, 0, -3), To: XYZ(2, 5, 3)}))
		e.send(gait.Goal{To: XYZ(4, 5, 0), Links: nav.AllLinks})
		e.wantEnd(4, "arrived", XYZ(4, 5, 0), 0.05)
	})
}

func TestAGoalHasCostsOfItsOwn(t *testing.T) {
	t.Parallel()
	var e errand
	e.play(t, level.Source{Triangles: field}, func() {
		pond := geom.Box{Min: XYZ(-3, -1, -3), Max: XYZ(3, 1, 3)}
		Must(e.T, e.World().Navmesh().AddArea(nav.Area{Name: "pond", Box: pond, PerMetre: 1}))
		for i, cost := range []float64{20, 1} {
			to, wet := XYZ(8-16*float64(i), 0, 0), false
			e.send(gait.Goal{To: to, Run: true, Costs: nav.Costs{{Area: "pond", PerMetre: cost}}})
			e.EveryFrame(2.5, func() { wet = wet || e.pos().Len() < 2.5 })
			e.wantEnd(2, "arrived", to, 0.05)
			if wet != (cost == 1) {
				e.T.Errorf("at a cost of %g, it got wet: %t", cost, wet)
			}
		}
	})
}

func TestManyTakeTurnsAtALink(t *testing.T) {
	t.Parallel()
	for name, scene := range map[string]struct {
		source level.Source
		height float64
	}{"jump": {level.Source{Triangles: terrace(-2, 0)}, 0}, "ladder": {level.Source{Triangles: terrace(-4, 5)}, 5}, "lift": {liftTo(6, 2), 6}} {
		t.Run(name, func(t *testing.T) {
			c := newThrongIn(t, 30, scene.source)
			if name == "ladder" {
				Must(t, c.room.World().Navmesh().AddLink(nav.Link{Kind: nav.Ladder, Name: "ladder", From: XYZ(-4.2, 0, 1), To: XYZ(-3.6, 5, 1)}))
			}
			for i := range 8 {
				z := 1.2*float64(i) - 4
				c.send(XYZ(-9, 0, z), gait.Goal{To: XYZ(4, scene.height, z), Links: nav.Jump | nav.Ladder | nav.Lift})
			}
			t.Logf("%.1f s, nearest centres %.2f m", c.finish(80), c.nearest)
			c.wantAtGoals(0.1)
			if c.lowest < -0.2 {
				t.Errorf("one fell to %g m", c.lowest)
			}
		})
	}
}

func TestAGoalWaitsForTilesThatJobsBake(t *testing.T) {
	t.Parallel()
	c := newThrong(t, 30, terrace(-2, 0))
	var jobs []func(context.Context) func()
	c.config.Go = func(job func(context.Context) func()) { jobs = append(jobs, job) }
	c.start()
	e := c.send(XYZ(-8, 0, 0), gait.Goal{To: XYZ(3, 0, 0), Links: nav.Jump, Costs: nav.Costs{{Area: "none", PerMetre: 2}}})
	for range 30 {
		c.tick()
	}
	if w := c.room.World(); !w.Walking(e) || len(w.Path(e)) > 0 {
		t.Fatalf("with no tiles, its path is %v", w.Path(e))
	}
	for ; len(jobs) > 0; c.tick() {
		job := jobs[0]
		jobs = jobs[1:]
		ctx, cancel := context.WithCancel(t.Context())
		finish := job(ctx)
		cancel() // as a server does
		finish()
	}
	c.finish(10)
	c.wantAtGoals(0.05)
}
