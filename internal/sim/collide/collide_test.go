package collide_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/level"
)

const (
	hz = 10
	// The platforms of the test level.
	shuttle, door = 1, 2
)

func xyz(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func cuboid(lo, hi geom.Vec3) []level.Triangle { return level.Cuboid(geom.Box{Min: lo, Max: hi}) }

func bake(t *testing.T, s level.Source) *level.Level {
	t.Helper()
	l, err := level.Bake(s)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// newWorld returns a floor with three walls across +X. The shuttle's near face starts at x = 2 and goes 0.1 m a tick for
// two seconds. The door's is at x = 6, and rises by 4 m in two seconds when driven. That of the level is at x = 10.
func newWorld(t *testing.T) *collide.World {
	t.Helper()
	wall := cuboid(xyz(0, 0, -2), xyz(0.2, 3, 2))
	rise := geom.Curve{{Placement: geom.Placement{Pos: xyz(6, 0, 0)}}, {Time: 2, Placement: geom.Placement{Pos: xyz(6, 4, 0)}}}
	return collide.NewWorld(bake(t, level.Source{
		Triangles: slices.Concat(cuboid(xyz(-20, -1, -20), xyz(20, 0, 20)), cuboid(xyz(10, 0, -2), xyz(11, 3, 2))),
		Platforms: []level.Platform{
			{Triangles: wall, Path: geom.Curve{{Placement: geom.Placement{Pos: xyz(2, 0, 0)}}, {Time: 2, Placement: geom.Placement{Pos: xyz(4, 0, 0)}}, {Time: 4, Placement: geom.Placement{Pos: xyz(2, 0, 0)}}}},
			{Name: "door", Triangles: wall, Path: rise, Driven: true},
		},
	}), hz)
}

// wantWall checks that a ray, a sweep and an overlap along +X from some start all find one solid, with its face at x.
func wantWall(t *testing.T, v *collide.View, start float64, solid collide.ID, x float64) {
	t.Helper()
	ball := level.Capsule{Feet: xyz(start, 0.5, 0), Radius: 0.5}
	ray, _ := v.Ray(xyz(start, 1, 0), xyz(15, 1, 0))
	sweep, _ := v.Sweep(ball, xyz(15, 0, 0))
	for _, hit := range []collide.Hit{ray, sweep} {
		if hit.Solid != solid || math.Abs(hit.Point.X-x) > 1e-4 || hit.Normal.X > -0.999 {
			t.Errorf("it hit %+v, want solid %d at %g", hit, solid, x)
		}
	}
	ball.Feet.X = x - 0.4
	if contact, _ := v.Overlap(ball); contact.Solid != solid || math.Abs(contact.Depth-0.1) > 1e-4 {
		t.Errorf("it is sunk in %+v, want solid %d by 0.1", contact, solid)
	}
}

func TestQueriesNameWhatIsThereAsOfAMoment(t *testing.T) {
	w := newWorld(t)
	wantWall(t, w.At(timeline.Moment{}), 0, shuttle, 2)
	wantWall(t, w.At(timeline.Moment{Tick: 10}), 0, shuttle, 3)
	wantWall(t, w.At(timeline.Moment{Tick: 10, Fraction: 0.5}), 0, shuttle, 3.05)
	wantWall(t, w.Fixed(), 0, collide.Level, 10)

	w.Platforms.AddDrive(w.Platforms.PlanDrive(door, 1, 100))
	wantWall(t, w.At(timeline.Moment{Tick: 120}), 5, collide.Level, 10)
	wantWall(t, w.At(timeline.Moment{Tick: 100}), 5, door, 6)
}

func TestAViewCanIgnoreAndPinSolids(t *testing.T) {
	v := newWorld(t).NewView()
	wantWall(t, v, 0, collide.Level, 10)
	v.At(timeline.Moment{})
	v.Focus(geom.Box{Min: xyz(-1, -1, -1), Max: xyz(1, 2, 1)})
	v.Ignore(shuttle)
	wantWall(t, v, 0, door, 6)
	v.Ignore(collide.Level)
	if hit, ok := v.Ray(xyz(8, 1, 0), xyz(15, 1, 0)); ok {
		t.Errorf("it hit %+v", hit)
	}

	v.Pin(timeline.Moment{Tick: 10}, func(platform int) geom.Frame {
		return geom.Frame{Placement: geom.Placement{Pos: xyz(1.25+float64(platform), 0, 0)}}
	})
	wantWall(t, v, 0, shuttle, 2.25)
	if s, _ := v.Find(shuttle); v.Before(&s) != s.Frame {
		t.Errorf("a pinned platform has moved from %v to %v", v.Before(&s), s.Placement)
	}
}

func TestCrossingIsJudgedInTheSolidsOwnFrame(t *testing.T) {
	w := newWorld(t)
	if !w.Crosses(xyz(2.5, 1, 0), 0, xyz(2.5, 1, 0), 10) {
		t.Error("the shuttle went through a point that stood still, unseen")
	}
	if w.Crosses(xyz(2.5, 1, 0), 0, xyz(3.5, 1, 0), 10) {
		t.Error("a point that kept ahead of the shuttle crossed it")
	}
	if w.Crosses(xyz(9, 1, 0), 0, xyz(12, 1, 0), 10) {
		t.Error("the fixed level counted")
	}
}

func TestADoorTurnsRoundFromWhereItIs(t *testing.T) {
	w := newWorld(t)
	p := &w.Platforms
	p.AddDrive(p.PlanDrive(p.Named("door"), 1, 100))
	fork := w.Fork()
	p.AddDrive(p.PlanDrive(door, 0.25, 110))
	for tick, want := range map[int64]float64{0: 0, 100: 0, 105: 0.25, 110: 0.5, 112: 0.4, 200: 0.25} {
		if got := p.Progress(door, tick); math.Abs(got-want) > 1e-9 {
			t.Errorf("at tick %d it is at %g, want %g", tick, got, want)
		}
	}
	if p.Target(door) != 0.25 || fork.Platforms.Progress(door, 200) != 1 {
		t.Errorf("it is bound for %g, and its fork gets to %g", p.Target(door), fork.Platforms.Progress(door, 200))
	}
	if d := p.PlanDrive(door, 1, 50); d.Tick != 110 {
		t.Errorf("a drive was planned before the last: %+v", d)
	}
	if early, late := p.DrivesOf(door).Since(109), p.DrivesOf(door).Since(110); len(early) != 2 || len(late) != 1 {
		t.Errorf("a new player needs %v, and a tick later %v", early, late)
	}
}

func TestOnlyRecentDrivesOfDrivenPlatformsAreKept(t *testing.T) {
	p := &newWorld(t).Platforms
	for _, platform := range []int{-1, 0, shuttle, door + 1} {
		if p.AddDrive(collide.Drive{Platform: platform}) {
			t.Errorf("platform %d was driven", platform)
		}
	}
	if p.Name(door) != "door" || p.Name(door+1) != "" {
		t.Errorf("the door is named %q, and what is no platform %q", p.Name(door), p.Name(door+1))
	}
	for second := range int64(100) {
		p.AddDrive(collide.Drive{Platform: door, Tick: second * hz})
	}
	if drives := p.Drives(); len(drives) != 12 || drives[0].Tick != 88*hz {
		t.Errorf("it keeps %v, want the last ten seconds' and the one before", drives)
	}
}

func TestQueriesAllocateNothing(t *testing.T) {
	w := newWorld(t)
	if n := testing.AllocsPerRun(10, func() { w.At(timeline.Moment{Tick: 3}).Ray(xyz(0, 1, 0), xyz(15, 1, 0)) }); n != 0 {
		t.Errorf("a ray makes %g allocations", n)
	}
}
