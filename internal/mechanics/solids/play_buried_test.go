package solids_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
)

// wantOutside checks that a ball is clear of every box, and above the floor.
func (s *site) wantOutside(t *testing.T, r *Run, what any, middle geom.Vec3, radius float64) {
	t.Helper()
	for solid := range s.All(r.World()) {
		local, bounds := solid.Local(middle), geom.Box{Min: solid.Size.Scale(-0.5), Max: solid.Size.Scale(0.5)}
		if bounds.Clamp(local).Sub(local).Len() < radius-0.03 || middle.Y < radius-0.03 {
			t.Fatalf("%v is at %v, with %+v", what, middle, solid)
		}
	}
}

func TestNobodyIsSealedInside(t *testing.T) {
	t.Parallel()
	for seed := range sweep.Size[uint64](4, 300) {
		random := rand.New(rand.NewPCG(seed, 1))
		s, scenario := newSite(gait.SolidRules{}), Pair(BadLink)
		balls := physics.NewKind(s.game, "ball", physics.Sphere(0.3))
		scenario.Seed, scenario.Players[1].Spawn = int64(seed), &geom.Vec3{Z: 100}
		scenario.Players[1].Authority, scenario.Players[1].OwnPhysics = "owner", true
		r := Start(t, scenario, s.on(level.Flat()))
		npc := r.NewNPC(XYZ(0, 0, 200))
		ball, err := balls.Spawn(r.World(), physics.State{Pos: XYZ(0, 0.3, 300)})
		Must(t, err)
		r.RunUntil(2)

		// From a thin plate to a heap of large blocks.
		between := func(lo, hi float64) float64 { return lo + (hi-lo)*random.Float64() }
		side := func() float64 { return math.Exp(between(math.Log(0.05), math.Log(30))) }
		for range 1 + seed%4 {
			solid := gait.Solid{Size: XYZ(side(), side(), side()), Placement: geom.Placement{Yaw: between(0, 7)}}
			solid.Pos = solid.Rotate(XYZ(solid.Size.X*between(-0.5, 0.5), 0, solid.Size.Z*between(-0.5, 0.5)))
			solid.Pos.Y = between(0, 1.8) + solid.Size.Y*between(-0.5, 0.5)
			for range 4 {
				r.World().Ahead(func() { s.add(t, r, solid) })
				solid.Pos.Z += 100
			}
		}
		r.RunUntil(5)
		for _, e := range []gait.Entity{r.Entity(0), r.Entity(1), npc} {
			pose, _ := r.World().Pose(e)
			gap := 0.4
			if e == r.Entity(1) {
				gap = 0.031 // an owner that is only brushed is left to its own physics
			}
			s.wantOutside(t, r, []any{seed, e}, pose.Pos.Add(XYZ(0, 0.4, 0)), gap)
			if !pose.Crouched {
				s.wantOutside(t, r, []any{seed, e}, pose.Pos.Add(XYZ(0, 1.4, 0)), gap)
			}
		}
		s.wantOutside(t, r, []any{seed, "the ball"}, ball.State().Pos, 0.3)
		for _, row := range r.Corrections(0) {
			if row.Player == 0 {
				t.Errorf("seed %d: %s", seed, row.AppendJSON(nil))
			}
		}
	}
}

func TestOneWhoIsBuriedDeepOrSpawnsInAHeapGetsOut(t *testing.T) {
	t.Parallel()
	s, scenario := newSite(gait.SolidRules{}), Pair(CleanLink)
	scenario.Players[1].Join, scenario.Players[1].Spawn = 2, &geom.Vec3{Z: 0.5}
	r := Start(t, scenario, s.on(level.Flat()))
	npc := r.NewNPC(XYZ(1000, 0, 0))
	r.RunUntil(1)
	for i := range 7 * 7 * 4 {
		corner := XYZ(float64(i%7-3), float64(i/49), float64(i/7%7-3))
		s.add(t, r, box(corner, corner.Add(XYZ(1, 1, 1))))
	}
	s.add(t, r, box(XYZ(800, -1, -200), XYZ(1200, 200, 200)))
	r.RunUntil(4)
	for _, e := range []gait.Entity{r.Entity(0), r.Entity(1), npc} {
		pose, _ := r.World().Pose(e)
		s.wantOutside(t, r, e, pose.Pos.Add(XYZ(0, 0.4, 0)), 0.4)
	}
}

func TestABodyRestsOnASolidAndFallsWhenThatGoes(t *testing.T) {
	t.Parallel()
	s := newSite(gait.SolidRules{})
	crates := physics.NewKind(s.game, "crate", physics.Box(1, 1, 1))
	PlayRecorded(t, lab.Scenario{Seconds: 20, Link: CleanLink, Players: []lab.Player{{Spawn: &geom.Vec3{Z: 50}}}}, s.on(level.Flat()), func(r *Run) {
		shelf, plough := s.add(t, r, box(XYZ(-2, 2, -2), XYZ(2, 3, 2))), s.add(t, r, wallAt(-10, 0))
		crate, err := crates.Spawn(r.World(), physics.State{Pos: XYZ(0, 4, 0)})
		Must(t, err)
		wantAt := func(x, y float64) {
			t.Helper()
			if state := crate.State(); math.Abs(state.Pos.X-x) > 0.5 || math.Abs(state.Pos.Y-y) > 0.02 || !state.Asleep {
				t.Fatalf("the crate is %+v", state)
			}
		}
		r.Wait(3)
		wantAt(0, 3.5)
		s.Remove(r.World(), shelf)
		r.Wait(3)
		wantAt(0, 0.5)
		Must(t, s.Move(r.World(), plough, geom.Placement{Pos: XYZ(2, 1.5, 0)}, 6e9))
		r.Wait(8)
		wantAt(3, 0.5)
	})
}

func TestAnOwnerStandsOnSolidsAndWalksWhereAPartWas(t *testing.T) {
	t.Parallel()
	s := newSite(gait.SolidRules{})
	r := Start(t, OwnerPair(BadLink, RunEast(3)), s.on(yard(t)))
	s.add(t, r, gait.Solid{Placement: geom.Placement{Pos: XYZ(20, 5, 0), Yaw: math.Pi / 2}, Size: XYZ(4, 10, 20), Ramp: true})
	s.add(t, r, box(XYZ(30, 0, -2), XYZ(90, 10, 2)))
	Must(t, s.RemovePart(r.World(), "gate"))
	r.RunUntil(10)
	if pos := r.Character(0).Pos; pos.X < 32 || math.Abs(pos.Y-10) > 0.02 {
		t.Errorf("the owner is at %v", pos)
	}
	r.WantNoCorrection(2)
}
