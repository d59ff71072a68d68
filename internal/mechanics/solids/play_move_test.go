package solids_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

func box(lo, hi geom.Vec3) gait.Solid { return gait.BoxSolid(geom.Box{Min: lo, Max: hi}) }

func TestAMovedSolidCarriesAndPushesWithNoCorrection(t *testing.T) {
	t.Parallel()
	for seed := range sweep.Seeds(20) {
		s, scenario := newSite(gait.SolidRules{}), Pair(BadLink, lab.Action{Time: 4, Do: "migrate"})
		scenario.Seed, scenario.Players[0].Spawn, scenario.Players[1].Spawn = seed, &geom.Vec3{Y: 1}, &geom.Vec3{X: 3}
		if seed == 0 {
			scenario.At = nil
		}
		r := Start(t, scenario, s.on(level.Flat()))
		for i := range 2000 { // more than a rider's state has numbers for
			s.add(t, r, wallAt(float64(100+i), 0))
		}
		id := s.add(t, r, box(XYZ(-2, 0, -2), XYZ(2, 1, 2)))
		r.RunUntil(2)
		r.World().Ahead(func() { Must(t, s.Move(r.World(), id, geom.Placement{Pos: XYZ(9, 0.5, 0)}, 3*time.Second)) })
		r.RunUntil(3.5)
		r.EveryFrame(0.4, func() {
			deck, _ := s.Get(r.View(1), id)
			if rider := r.OnScreen(1, r.Entity(0)); deck.Local(rider.Pos).Sub(XYZ(0, 0.5, 0)).Len() > 0.03 || rider.Platform != 0 {
				t.Fatalf("seed %d: the other draws the rider as %+v, and its deck at %v", seed, rider.Pose, deck.Pos)
			}
		})
		r.WantNoCorrection(0)
		r.RunUntil(14)
		wantX(t, r, 0, 9)
		wantX(t, r, 1, 11.4)
		if scenario.At == nil {
			r.WantNoCorrection(0)
		}
		s.wantSame(t, r, 1, nil)
	}
}

func TestASolidThatIsSteeredOnEveryTickTurnsItsRider(t *testing.T) {
	t.Parallel()
	s, scenario := newSite(gait.SolidRules{}), Solo(BadLink)
	scenario.Players[0].Spawn = &geom.Vec3{X: 1, Y: 1}
	s.game.OnStart(func(r *gait.Room) { _, _ = s.Add(r, box(XYZ(-2, 0, -2), XYZ(2, 1, 2))) })
	s.game.EachTick(gait.BeforeSteps, "turn", func(r *gait.Room) {
		to := geom.Placement{Pos: XYZ(0, 0.5, 0), Yaw: geom.Clamp(float64(r.Now()-120)/120, 0, 1) * math.Pi}
		r.Ahead(func() { Must(t, s.Move(r, 1, to, 100*time.Millisecond)) })
	})
	PlayRecorded(t, scenario, s.on(level.Flat()), func(r *Run) {
		r.RunUntil(6)
		wantX(t, r, 0, -1)
		r.WantNoCorrection(0)
	})
}

func TestOnlySoManyMoveAtOnce(t *testing.T) {
	t.Parallel()
	s := newSite(gait.SolidRules{})
	r := StartWatching(t, CleanLink, s.on(DoorLevel(t)))
	move := func(i int) error {
		return s.Move(r.World(), s.add(t, r, wallAt(float64(100+i), 0)), geom.Placement{Pos: XYZ(float64(100+i), 9, 0)}, 0)
	}
	for i := range level.MaxPlatforms - 1 {
		Must(t, move(i))
	}
	if err := move(-1); !errors.Is(err, gait.TooManySolids) {
		t.Errorf("one too many: %v", err)
	}
	r.Wait(7)
	Must(t, move(-2))
	r.Wait(1)
	s.wantSame(t, r, 0, nil)
}

func yard(t *testing.T) *level.Level {
	return OnWideFloor(t, level.Source{Pieces: []level.Piece{
		{Name: "gate", Triangles: Box(XYZ(5, 0, -9), XYZ(8, 3, 9))},
		{Name: "kerb", Prefab: true, Triangles: Box(XYZ(-9, 0, 0), XYZ(9, 2, 1))},
	}})
}

func TestAPartGoesAndComesBack(t *testing.T) {
	t.Parallel()
	s, scenario := newSite(gait.SolidRules{}), Pair(BadLink, RunEast(2), Stop(5.2))
	scenario.Players[1].Join, scenario.Players[1].Spawn = 5, &geom.Vec3{X: 5.5, Z: 5}
	PlayRecorded(t, scenario, s.on(yard(t)), func(r *Run) {
		r.RunUntil(4)
		wantX(t, r, 0, 4.6)
		var told Results
		s.WatchParts(r.View(0), func(name string, present bool) { told.Add([]any{name, present}, nil) })
		r.World().Ahead(func() { Must(t, s.RemovePart(r.World(), "gate")) })
		r.RunUntil(6.5)
		wantX(t, r, 1, 5.5)
		if r.Character(0).Pos.X < 6 || s.HasPart(r.View(1), "gate") {
			t.Fatalf("the runner is at %v", r.Character(0).Pos)
		}
		r.World().Ahead(func() { Must(t, s.RestorePart(r.World(), "gate")) })
		r.RunUntil(8)
		wantX(t, r, 1, 4.6)
		told.Want(t, "[gate false]", "[gate true]")
		r.WantNoCorrection(0)
	})
}

func TestARampIsClimbedAndATurnedPrefabStopsARunner(t *testing.T) {
	t.Parallel()
	s := newSite(gait.SolidRules{})
	r := Start(t, Solo(BadLink, RunEast(2)), s.on(yard(t)))
	east := geom.Placement{Pos: XYZ(3, 1.5, 0), Yaw: math.Pi / 2}
	s.add(t, r, gait.Solid{Placement: east, Size: XYZ(2, 3, 4), Ramp: true})
	east.Pos = XYZ(7, 3, 0)
	s.add(t, r, gait.Solid{Placement: east, Prefab: "kerb", Kind: "stone", Data: 7})
	r.RunUntil(5)
	wantX(t, r, 0, 6.6)
	if y := r.Character(0).Pos.Y; math.Abs(y-3) > 0.01 {
		t.Errorf("the runner is at a height of %g", y)
	}
	s.wantSame(t, r, 0, nil)
	r.WantNoCorrection(0)
}

func TestABuiltSurfaceCounts(t *testing.T) {
	t.Parallel()
	s, scenario := newSite(gait.SolidRules{}), Solo(BadLink)
	scenario.Players[0].Spawn = &geom.Vec3{Y: 1}
	r := Start(t, scenario, s.on(level.Flat()))
	belt := box(XYZ(-1, 0, -1), XYZ(99, 1, 1))
	belt.Surface.Conveyor.X = 2
	s.add(t, r, belt)
	r.RunUntil(2)
	from := r.Character(0).Pos.X
	r.RunUntil(4)
	if gone := r.Character(0).Pos.X - from; math.Abs(gone-4) > 0.3 {
		t.Errorf("the belt took it %g m in 2 s", gone)
	}
	r.WantNoCorrection(1)
}

func TestBadSolidsAreRefused(t *testing.T) {
	t.Parallel()
	s := newSite(gait.SolidRules{})
	r := StartWatching(t, CleanLink, s.on(yard(t)))
	one, nan := XYZ(1, 1, 1), math.NaN()
	for _, bad := range []gait.Solid{
		{}, {Size: XYZ(1, -1, 1)}, {Size: XYZ(1, nan, 1)}, {Size: XYZ(1e5, 1, 1)}, {Prefab: "gate"}, {Prefab: "none"}, {Prefab: "kerb", Size: one},
		{Size: one, Placement: geom.Placement{Yaw: nan}}, {Size: one, Placement: geom.Placement{Pos: XYZ(nan, 0, 0)}}, {Size: one, Placement: geom.Placement{Pos: XYZ(2e6, 0, 0)}},
		{Size: one, Kind: string(make([]byte, 33))}, {Size: one, Kind: "\xff"}, {Size: one, Surface: level.Surface{Slippery: 2}},
	} {
		if _, err := s.Add(r.World(), bad); !errors.Is(err, gait.BadSolid) {
			t.Errorf("%+v: %v", bad, err)
		}
	}
	for _, err := range []error{s.Move(r.World(), 9, geom.Placement{}, 0), s.RemovePart(r.World(), "kerb"), s.RemovePart(r.World(), "")} {
		if !errors.Is(err, gait.NoSuchSolid) {
			t.Error(err)
		}
	}
	for _, extreme := range []geom.Vec3{XYZ(0.01, 0.01, 0.01), XYZ(1e4, 0.01, 0.01), XYZ(1e4, 1e4, 1e4)} {
		for _, ramp := range []bool{false, true} {
			at := XYZ(-1e6, 1e6, 1e6)
			id := s.add(t, r, gait.Solid{Placement: geom.Placement{Pos: at}, Size: extreme, Ramp: ramp})
			if _, hit, _ := s.Ray(r.World(), at.Add(XYZ(0, 1e4, 0)), at.Sub(XYZ(0, 1, 0))); hit != id {
				t.Errorf("a ray at %v, ramp %v, hit %d", extreme, ramp, hit)
			}
			s.Remove(r.World(), id)
		}
	}
}
