package navmesh_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
	"github.com/gaitnet/gait/room"
)

func TestAWalkGoesRoundANewWallAndReplaysHoweverLongTheBakeTook(t *testing.T) {
	t.Parallel()
	for _, delay := range []int{inline, 0, 7} {
		t.Run(fmt.Sprint(delay), func(t *testing.T) {
			s := newSite(t, SquareFloor(t, 25), nil, delay)
			s.recorded(func() {
				npc := s.send(west, gait.Goal{To: east, Run: true})
				s.run(30)
				if s.launched != 0 {
					t.Error("a room with no changes has run a job")
				}
				wall := s.build(XYZ(0, 0, -6), XYZ(0.5, 3, 6))
				ticks := s.until(hz, "the path bends", func() bool { return len(s.World().Path(npc)) > 1 })
				if ticks > 2*max(delay, 0)+4 {
					t.Errorf("it took %d ticks", ticks)
				}
				s.wantArrival(npc, east, 8)

				s.solids.Remove(s.World(), wall)
				s.run(2)
				s.World().MoveTo(npc, gait.Goal{To: west})
				s.run(3 * (delay + 2))
				if path := s.World().Path(npc); len(path) != 1 {
					t.Errorf("with the wall gone, the way back is %v", path)
				}
			})
		})
	}
}

func TestRoomsThatShareAMeshKeepTheirOwnChanges(t *testing.T) {
	t.Parallel()
	walled := newSite(t, SquareFloor(t, 25), nil, inline)
	open := newSite(t, walled.config.Level, walled.config.Paths.Mesh, inline)
	walled.build(XYZ(0, 0, -30), XYZ(1, 3, 30))
	open.build(XYZ(0, 0, 1), XYZ(1, 3, 30))
	for s, want := range map[*site]nav.Status{walled: nav.Unreachable, open: nav.Complete} {
		s.run(2)
		if got := s.World().Navmesh().Path(nav.Request{From: west, To: east}).Status; got != want {
			t.Errorf("the way is %v, not %v", got, want)
		}
	}
}

func TestTheMeshFollowsDoorsPartsAndSolidsThatMove(t *testing.T) {
	t.Parallel()
	s := newSite(t, must(level.Bake(level.Source{
		Triangles: Box(XYZ(-20, -1, -2), XYZ(20, 0, 2)),
		Platforms: []level.Platform{{Name: "door", Driven: true, Triangles: Box(XYZ(0, 0, -2), XYZ(0.2, 3, 2)), Path: OneSecondTo(XYZ(0, 3, 0), 0)}},
		Pieces:    []level.Piece{{Name: "wall", Triangles: Box(XYZ(5, 0, -2), XYZ(6, 3, 2))}},
	})), nil, 2)
	expect := func(when string, want nav.Status) {
		t.Helper()
		s.run(hz / 2)
		var got nav.Status
		s.until(hz, "there is an answer", func() bool {
			got = s.World().Navmesh().Path(nav.Request{From: west, To: east}).Status
			return got != nav.Waiting
		})
		restored := must(room.Restore(room.Config{Game: s.config.Game, Level: s.config.Level, TickHz: hz, Paths: s.config.Paths}, s.Checkpoint()))
		if again := restored.World().Navmesh().Path(nav.Request{From: west, To: east}).Status; got != want || again != want {
			t.Errorf("%s, the way is %v, and %v once restored", when, got, again)
		}
	}
	r := s.World()
	expect("at first", nav.Unreachable)
	r.Drive("door", 1)
	expect("with the door open", nav.Unreachable)
	Must(t, s.solids.RemovePart(r, "wall"))
	expect("with the wall gone too", nav.Complete)
	crate := s.build(XYZ(-6, 4, -2), XYZ(-5, 6, 2))
	expect("under a crate", nav.Complete)
	Must(t, s.solids.Move(r, crate, geom.Placement{Pos: XYZ(-5.5, 1, 0)}, time.Second/10))
	expect("once that has come down", nav.Unreachable)
	s.solids.Remove(r, crate)
	expect("once it has gone", nav.Complete)
	r.Drive("door", 0)
	expect("with the door shut", nav.Unreachable)
}

func TestABurstOfSolidsBakesOnlyWhatWalksNeed(t *testing.T) {
	t.Parallel()
	s := newSite(t, SquareFloor(t, 300), nil, 1)
	npc := s.send(west, gait.Goal{To: east, Run: true})
	s.run(10)
	for i := range 5000 {
		at := XYZ(float64(i%70-35)*8, 0, float64(i/70-35)*8)
		s.build(at.Sub(XYZ(0.5, 0, 0.5)), at.Add(XYZ(0.5, 2, 0.5)))
	}
	s.until(20, "the path bends", func() bool { return len(s.World().Path(npc)) > 1 })
	s.until(8*hz, "it has arrived", func() bool {
		if len(s.jobs) > 1 {
			t.Fatalf("%d jobs run at once", len(s.jobs))
		}
		return !s.World().Walking(npc)
	})
	s.wantArrival(npc, east, 0)
	if s.launched > 10 {
		t.Errorf("it took %d jobs", s.launched)
	}
}

func TestAWalkIsNotStarvedByASolidThatComesAndGoesOnEveryTick(t *testing.T) {
	t.Parallel()
	s := newSite(t, SquareFloor(t, 25), nil, 5)
	var last gait.SolidID
	s.each = func(r *gait.Room) {
		s.solids.Remove(r, last)
		at := XYZ(float64(r.Now())/100, 0, 3)
		last = must(s.solids.Add(r, gait.BoxSolid(geom.Box{Min: at, Max: at.Add(XYZ(1, 1, 1))})))
	}
	s.run(5)
	npc := s.send(XYZ(-3, 0, 0), gait.Goal{To: XYZ(3, 0, 0), Run: true})
	s.wantArrival(npc, XYZ(3, 0, 0), 2)
}

func TestAFarWalkOnAMeshThatIsBakedOnDemandReplays(t *testing.T) {
	t.Parallel()
	l := level.Flat()
	s := newSite(t, l, must(nav.OnDemand(l, move.DefaultParams(), nil)), 2)
	s.recorded(func() {
		goal := XYZ(170, 0, 30)
		s.wantArrival(s.send(west, gait.Goal{To: goal, Run: true}), goal, 34)
	})
}

func TestARestoredRoomGoesOnAsTheOldOneDoes(t *testing.T) {
	t.Parallel()
	s := newSite(t, SquareFloor(t, 25), nil, inline)
	s.send(west, gait.Goal{To: east, Run: true})
	s.run(10)
	s.build(XYZ(-8, 0, -3), XYZ(-7, 3, 3))
	s.run(10)
	// No walk has heard of this yet.
	Must(t, s.World().Navmesh().AddArea(nav.Area{Name: "lava", Box: geom.Box{Min: XYZ(3, 0, -8), Max: XYZ(6, 1, 8)}, PerMetre: nav.Banned}))
	twin := *s
	twin.Room = must(room.Restore(s.config, s.Checkpoint()))
	for range 4 * hz {
		s.tick()
		twin.tick()
		if s.StateHash() != twin.StateHash() {
			t.Fatalf("they differ at tick %d", s.Now())
		}
	}
}

func TestEachCharacterWalksAWayThatItsSizeFits(t *testing.T) {
	t.Parallel()
	// The gap in the middle is 1.4 m wide.
	s := newSite(t, SquareFloor(t, 20, [2]geom.Vec3{XYZ(0, 0, -20), XYZ(0, 4, -0.7)}, [2]geom.Vec3{XYZ(0, 0, 0.7), XYZ(0, 4, 8)}), nil, 2)
	s.recorded(func() {
		r, goal := s.World(), XYZ(6, 0, 0)
		for _, radius := range []float64{0.4, 0.9} {
			npc := must(r.SpawnNPC(XYZ(-6, 0, 0), 0))
			Must(t, r.SetParams(npc, func(p *move.Params) { p.Radius, p.Height, p.CrouchHeight = radius, 2, 2 }))
			r.MoveTo(npc, gait.Goal{To: goal, Run: true})
			s.until(hz, "it has a path", func() bool { return len(r.Path(npc)) > 0 })
			if path := r.Path(npc); (path[len(path)/2].Z > 8) != (radius > 0.7) {
				t.Errorf("with a radius of %g, the way is %v", radius, path)
			}
			s.wantArrival(npc, goal, 6)
			r.Despawn(npc)
		}
	})
}

func TestAChangeOfLevelLeavesTheOldOnesChangesAndJobsBehind(t *testing.T) {
	t.Parallel()
	s, next := newSite(t, SquareFloor(t, 20), nil, 5), SquareFloor(t, 18)
	s.config.Levels = map[string]room.Venue{"next": {Level: next, Mesh: must(nav.Bake(t.Context(), next, move.DefaultParams(), nil))}}
	s.Room = must(room.New(s.config))
	s.recorded(func() {
		r := s.World()
		s.build(XYZ(0, 0, -6), XYZ(0.5, 3, 6))
		Must(t, r.Navmesh().AddArea(nav.Area{Box: geom.Box{Min: XYZ(3, 0, -30), Max: XYZ(6, 1, 30)}, PerMetre: nav.Banned}))
		s.send(west, gait.Goal{To: east})
		s.until(hz, "a job is under way", func() bool { return len(s.jobs) > 0 })
		Must(t, r.ChangeLevel("next"))
		s.run(2)
		s.wantArrival(s.send(west, gait.Goal{To: east, Run: true}), east, 6)
	})
}
