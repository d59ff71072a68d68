package paths_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

var field = Box(XYZ(-20, -1, -20), XYZ(20, 0, 20))

// corridor runs along X for 8 m, and is the only way between the two halves of the field.
func corridor(width float64) []level.Triangle {
	return slices.Concat(field, Box(XYZ(-4, 0, -20), XYZ(4, 3, -width/2)), Box(XYZ(-4, 0, width/2), XYZ(4, 3, 20)))
}

// bridge is as corridor, with a fall on each side.
func bridge(width float64) []level.Triangle {
	return slices.Concat(Box(XYZ(-20, -1, -10), XYZ(-4, 0, 10)), Box(XYZ(-4, -1, -width/2), XYZ(4, 0, width/2)), Box(XYZ(4, -1, -10), XYZ(20, 0, 10)))
}

// swap sends so many each way along X.
func (c *throng) swap(each int) {
	for i := range each {
		at := XYZ(7+1.5*float64(i/3), 0, 1.5*float64((i+1)%3-1))
		other := XYZ(-at.X, 0, at.Z)
		c.send(at, gait.Goal{To: other})
		c.send(other, gait.Goal{To: at})
	}
}

func TestWalkersPassEachOther(t *testing.T) {
	t.Parallel()
	for name, scene := range map[string]struct {
		floor   []level.Triangle
		each    int
		seconds float64
	}{
		"head on":               {field, 1, 5.3},
		"in two ranks":          {field, 6, 9},
		"in a corridor for one": {corridor(1.3), 1, 15},
		"in files, in that":     {corridor(1.3), 5, 60},
		"on a bridge for one":   {bridge(1), 3, 40},
		"on a bridge for two":   {bridge(1.8), 9, 60},
	} {
		for _, hz := range sweep.Size([]int{30}, []int{20, 30, 60}) {
			t.Run(name, func(t *testing.T) {
				c := newThrong(t, hz, scene.floor)
				c.swap(scene.each)
				t.Logf("%d Hz: %.1f s, %d reversals", hz, c.finish(scene.seconds), c.reversals)
				c.wantAtGoals(0.1)
				c.wantApart(0.75)
				if c.lowest < -0.2 || c.reversals > int(scene.seconds/10)*scene.each {
					t.Errorf("one fell to %g m, and they turned sharply back %d times", c.lowest, c.reversals)
				}
			})
		}
	}
}

func TestARingChangesSides(t *testing.T) {
	t.Parallel()
	c := newThrong(t, 30, field)
	for i := range 24 {
		at := geom.Heading(float64(i) * math.Pi / 12).Scale(8).AtHeight(0)
		c.send(at, gait.Goal{To: at.Scale(-1), Run: i%2 == 0})
	}
	t.Log(c.finish(20), c.reversals)
	c.wantAtGoals(0.1)
	c.wantApart(0.75)
}

func TestManyWithOneGoalGatherRoundIt(t *testing.T) {
	t.Parallel()
	c, goal := newThrong(t, 30, field), XYZ(-8, 0, 0)
	for _, at := range ranks(1.2)(rand.New(rand.NewPCG(1, 0)), 50) {
		c.send(at, gait.Goal{To: goal})
	}
	t.Log(c.finish(30), c.reversals)
	c.wantAtGoals(6)
	c.wantApart(0.75)
	if !slices.ContainsFunc(c.npcs, func(e gait.Entity) bool { return c.pos(e).Sub(goal).Len() < 0.1 }) {
		t.Error("nobody is on the goal")
	}
}

func TestThoseWhoStartOnOneSpotGetAway(t *testing.T) {
	t.Parallel()
	c := newThrong(t, 30, field)
	for i := range 30 {
		c.send(*Origin, gait.Goal{To: geom.Heading(float64(i) / 5).Scale(10).AtHeight(0)})
	}
	c.finish(10)
	c.wantAtGoals(0.1)
}

func TestAWalkerGoesRoundThoseWhoStand(t *testing.T) {
	t.Parallel()
	for _, row := range []int{1, 2, 7} {
		c := newThrong(t, 30, field)
		for i := range row {
			c.stand(XYZ(0, 0, float64(i)-float64(row-1)/2))
		}
		c.send(XYZ(-8, 0, 0), gait.Goal{To: XYZ(8, 0, 0)})
		t.Log(c.finish(8))
		c.wantAtGoals(0.05)
		c.wantApart(0.75)
		if c.reversals > 0 || c.pos(c.npcs[0]).X != 0 {
			t.Errorf("%d reversals, and the first who stood is at %v", c.reversals, c.pos(c.npcs[0]))
		}
	}
}

func TestOneWhoStandsInTheOnlyWayIsPassedInTheEnd(t *testing.T) {
	t.Parallel()
	for _, floor := range [][]level.Triangle{corridor(1.3), bridge(1)} {
		c := newThrong(t, 30, floor)
		c.stand(*Origin)
		c.send(XYZ(-8, 0, 0), gait.Goal{To: XYZ(8, 0, 0)})
		if took := c.finish(10); took < 6.5 || c.lowest < -0.2 {
			t.Errorf("it took %g s, and fell to %g m", took, c.lowest)
		}
		c.wantAtGoals(0.05)
	}
}

func TestOneThatHasArrivedMakesWayAndComesBack(t *testing.T) {
	t.Parallel()
	c := newThrong(t, 30, corridor(1.3))
	c.send(XYZ(0, 0, 0), gait.Goal{To: XYZ(2, 0, 0)})
	c.send(XYZ(-8, 0, 0), gait.Goal{To: XYZ(8, 0, 4)})
	c.finish(15)
	c.wantAtGoals(0.1)
	c.wantApart(0.75)
}

func TestOthersAreIgnoredOnAnotherFloorOrWhenAskedTo(t *testing.T) {
	t.Parallel()
	for _, height := range []float64{0, 2.5} {
		c := newThrong(t, 30, slices.Concat(field, Box(XYZ(-10, 2.3, -3), XYZ(10, 2.5, 3))))
		c.send(XYZ(-8, 0, 0), gait.Goal{To: XYZ(8, 0, 0), NoAvoidance: height == 0})
		c.send(XYZ(8, height, 0), gait.Goal{To: XYZ(-8, height, 0), NoAvoidance: height == 0})
		for range 200 {
			c.tick()
			if a, b := c.pos(c.npcs[0]), c.pos(c.npcs[1]); max(math.Abs(a.Z), math.Abs(b.Z)) > 0.01 {
				t.Fatalf("they have swerved to %v and %v", a, b)
			}
		}
		c.wantAtGoals(0.05)
	}
}

func TestEachIsGivenRoomForItsOwnSize(t *testing.T) {
	t.Parallel()
	for _, radii := range [][2]float64{{0.1, 0.1}, {1.5, 0.2}, {1.5, 1.5}} {
		c := newThrong(t, 30, field)
		c.swap(1)
		for i, radius := range radii {
			Must(t, c.room.World().SetParams(c.npcs[i], func(p *move.Params) { p.Resize(radius, 4*radius) }))
		}
		c.finish(7)
		c.wantAtGoals(0.05)
		if gap := c.nearest - radii[0] - radii[1]; gap < 0 || gap > 0.3+radii[0]/4 {
			t.Errorf("with radii of %v m, they passed %g m apart", radii, gap)
		}
	}
}

func TestAChaserStopsBesideItsQuarry(t *testing.T) {
	t.Parallel()
	c := newThrong(t, 30, field)
	quarry := c.stand(XYZ(5, 0, 0))
	for i := range 5 {
		c.send(XYZ(-5, 0, float64(i)), gait.Goal{To: c.pos(quarry)})
	}
	for range 240 {
		for e := range slices.Values(c.npcs[1:]) {
			c.room.World().MoveTo(e, gait.Goal{To: c.pos(quarry), Run: true})
		}
		c.tick()
	}
	t.Log(c.reversals)
	c.finish(20)
	c.wantAtGoals(1.8)
	c.wantApart(0.75)
}

func TestWalkersOnIceBrakeInTime(t *testing.T) {
	t.Parallel()
	c := newThrongIn(t, 30, level.Source{Pieces: []level.Piece{{Triangles: field, Surface: level.Surface{Slippery: 1}}}})
	for _, x := range []float64{-8, 8} {
		c.send(XYZ(x, 0, 0), gait.Goal{To: XYZ(-x, 0, 0), Run: true})
	}
	for len(c.ends) < 2 && c.seconds() < 20 {
		c.tick()
		if a, b := c.pos(c.npcs[0]), c.pos(c.npcs[1]); max(a.X, -b.X) > 8.2 {
			t.Fatalf("they have slid to %v and %v", a, b)
		}
	}
	t.Log(c.finish(20), c.nearest)
	c.wantAtGoals(0.1)
	c.wantApart(0.6)
}
