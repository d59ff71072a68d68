package world_test

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/physics"
	"github.com/gaitnet/gait/room"
)

func highest(r *Run) (top float64) {
	for _, row := range r.Truth(0, 0) {
		top = max(top, row.Pos.Y)
	}
	return top
}

func jumpAt(time float64) lab.Action { return lab.Action{Time: time, Do: "jump"} }

// bothWays plays a scenario whose first player is predicted, and then owner-moved. Neither may be corrected or refused.
func bothWays(t *testing.T, s lab.Scenario, o func() lab.Options, check func(*Run)) {
	t.Helper()
	for _, authority := range []string{"", "owner"} {
		s.Players[0].Authority = authority
		r := Play(t, s, o())
		r.WantNoCorrection(1)
		check(r)
	}
}

func TestAStepSetsItsVelocityAndScalesGravity(t *testing.T) {
	t.Parallel()
	pressed := func(s *gait.Step) bool { return s.Input().Buttons&move.Jump != 0 && !s.State().JumpHeld }
	for name, c := range map[string]struct {
		system   func(*gait.Step)
		top, far float64
	}{
		"a quarter of gravity": {func(s *gait.Step) { s.ScaleGravity(0.5); s.ScaleGravity(0.5) }, 5.1, 0},
		"twice gravity":        {func(s *gait.Step) { s.ScaleGravity(2) }, 0.64, 0},
		"slow jumps in the air": {func(s *gait.Step) {
			if pressed(s) {
				s.SetVerticalVelocity(4.905)
			}
		}, 3 * 1.226, 0},
		"a shove that steering brakes": {func(s *gait.Step) {
			if pressed(s) && s.State().Grounded {
				s.SetVelocity(XYZ(6, 5, 0))
			}
		}, 1.27, 1.55},
		"numbers that are ignored": {func(s *gait.Step) {
			s.SetVelocity(XYZ(1, math.NaN(), 0))
			s.SetHorizontalVelocity(geom.Vec2{X: math.Inf(1)})
			s.SetVerticalVelocity(math.NaN())
			s.ScaleGravity(math.NaN())
			s.ScaleGravity(-1)
		}, 1.27, 0},
	} {
		bothWays(t, Solo(BadLink, jumpAt(2), jumpAt(2.5), jumpAt(3)), func() lab.Options {
			g := gait.NewGame("test", "")
			g.EachStep(gait.BeforeMove, "it", c.system)
			return lab.Options{Game: g}
		}, func(r *Run) {
			if far := r.Character(0).Pos.X; math.Abs(highest(r)-c.top) > 0.05 || math.Abs(far-c.far) > 0.05 {
				t.Errorf("%s: it rose %.2f m, and went %.2f m", name, highest(r), far)
			}
		})
	}
}

func TestARefusedCommandLeavesVelocityAndGravityAlone(t *testing.T) {
	t.Parallel()
	g := gait.NewGame("test", "")
	gait.NewPredictedCommand[gait.None, gait.None](g, "try", gait.Refusals(OddNumber)).Handle(func(s *gait.Step, _ gait.None) error {
		s.SetHorizontalVelocity(geom.Vec2{X: 9})
		s.ScaleGravity(0)
		return OddNumber
	})
	plain := Solo(BadLink, jumpAt(2), RunEast(2), Stop(3))
	tried := Solo(BadLink, jumpAt(2), RunEast(2), Stop(3), lab.Action{Time: 2.2, Do: "command", Name: "try"})
	a, b := Play(t, plain, lab.Options{Game: g}), Play(t, tried, lab.Options{Game: g})
	if highest(a) != highest(b) || a.Character(0).Pos != b.Character(0).Pos {
		t.Errorf("it rose %v m and ended at %v, and not %v m and %v", highest(b), b.Character(0).Pos, highest(a), a.Character(0).Pos)
	}
}

func TestAnHonestOwnerMayUseEveryKindOfJump(t *testing.T) {
	t.Parallel()
	// It runs up a ramp of 45°, jumping all the way, and then on off the top.
	ramp := []level.Triangle{{XYZ(3, 0, -99), XYZ(3, 0, 99), XYZ(18, 15, 0)}}
	actions := []lab.Action{RunEast(1)}
	for i := range 12 {
		actions = append(actions, lab.Action{Time: 1.2 + 0.55*float64(i), Do: "jump", Hold: 0.05 + 0.2*float64(i%3)})
	}
	s := Solo(BadLink, actions...)
	s.Seconds, s.Move = 8, MoveParams(func(p *move.Params) { p.CoyoteTime, p.JumpBuffer, p.JumpCut = 1, 0.3, 0.6 })
	l := OnWideFloor(t, level.Source{Triangles: ramp})
	bothWays(t, s, func() lab.Options { return lab.Options{Level: l} }, func(r *Run) {
		if highest(r) < 15.3 {
			t.Errorf("it rose to %.2f m", highest(r))
		}
	})
}

func TestEveryWayOfBeingPutInsideASolidEndsOutside(t *testing.T) {
	t.Parallel()
	inside, outside := XYZ(21.99, 0, 0), XYZ(22.4, 0, 0)
	g := gait.NewGame("test", "")
	gait.NewPredictedCommand[gait.None, gait.None](g, "blink").Handle(func(s *gait.Step, _ gait.None) error {
		s.Teleport(inside, 0)
		return nil
	})
	s := Solo(BadLink, lab.Action{Time: 2, Do: "command", Name: "blink"}, lab.Action{Time: 2, Do: "teleport", To: &inside, Player: 1})
	s.Seconds, s.Players = 3, []lab.Player{{Spawn: Origin}, {Spawn: Origin}, {Spawn: &inside}}
	PlayRecorded(t, s, lab.Options{Game: g, Level: OnWideFloor(t, level.Source{Triangles: Box(XYZ(18, 0, -2), XYZ(22, 4, 2))})}, func(r *Run) {
		r.RunUntil(1)
		npc := r.NewNPC(inside)
		r.RunUntil(3)
		for _, e := range []gait.Entity{r.Entity(0), r.Entity(1), r.Entity(2), npc} {
			if pose, _ := r.World().Pose(e); !same(pose.Pos, outside) {
				t.Errorf("entity %d is at %v", e, pose.Pos)
			}
		}
	})
}

func TestJumpParametersComeFromAScenarioAndSurviveAMoveAndARecording(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "hop.toml")
	Must(t, os.WriteFile(file, []byte("seconds = 9\n[move]\ncoyote_time = 0.1\njump_buffer = 0.2\njump_cut = 1\n[[player]]\n"), 0o600))
	read, err := lab.ReadScenario(file, room.Config{})
	Must(t, err)
	// The second press comes 0.1 s before the first hop lands.
	s := Solo(BadLink, lab.Action{Time: 2, Do: "jump", Hold: 0.1}, lab.Action{Time: 2.3, Do: "jump", Hold: 0.4})
	s.Move = read.Move
	PlayRecorded(t, s, lab.Options{Game: gait.NewGame("test", "")}, func(r *Run) {
		r.RunUntil(4)
		r.WantNoCorrection(1)
		if got := r.Client(0).Params(); got.CoyoteTime != 0.1 || got.JumpBuffer != 0.2 || got.JumpCut != 1 || math.Abs(highest(r)-1.05) > 0.1 {
			t.Errorf("it rose %.2f m, with %+v", highest(r), got)
		}
	})

	s.At = []lab.Action{{Time: 2, Do: "migrate", Seconds: 0.2}, {Time: 4, Do: "jump", Hold: 0.1}}
	if r := Play(t, s); math.Abs(highest(r)-0.45) > 0.08 {
		t.Errorf("after the room had moved, a tap rose %.2f m", highest(r))
	}
}

func TestATeleportIntoAnAddedSolidEndsAgainstIt(t *testing.T) {
	t.Parallel()
	g := gait.NewGame("test", "")
	solids := gait.NewSolids(g, gait.SolidRules{})
	var walls []gait.Touch
	g.EachStep(gait.BeforeMove, "feel", func(s *gait.Step) { walls = s.Walls() })
	r := StartJoined(t, g, BadLink, lab.Player{Spawn: Origin})
	id, err := solids.Add(r.World(), gait.BoxSolid(geom.Box{Min: XYZ(18, 0, -2), Max: XYZ(22, 4, 2)}))
	Must(t, err)
	r.Wait(1)
	r.World().Teleport(r.Entity(0), XYZ(21, 0, 0), 0)
	r.Wait(1)
	ray, _ := r.World().Ray(up, XYZ(30, 1, 0))
	if pos := r.Character(0).Pos; !same(pos, XYZ(22.4, 0, 0)) || len(walls) != 1 || walls[0].Kind != gait.SolidTouch || walls[0].Solid != id || ray.Solid != id {
		t.Errorf("it is at %v against %+v, and a ray finds %+v", pos, walls, ray)
	}
}

func TestAPoseHasAVelocityOnBothEnds(t *testing.T) {
	t.Parallel()
	s := Pair(BadLink, RunEast(1))
	s.Seconds, s.Bodies = 3, []lab.Body{{Shape: "sphere", Pos: XYZ(0, 60, -9)}}
	r := Play(t, s, lab.Options{Game: gait.NewGame("test", "", physics.Use)})
	for i, w := range []gait.World{r.World(), r.View(0), r.View(1)} {
		bodies := 0
		for e := range w.Entities() {
			switch pose, _ := w.Pose(e); {
			case e == r.Entity(0) && pose.Velocity.Sub(XYZ(6, 0, 0)).Len() > 0.3, e == r.Entity(1) && pose.Velocity.Len() > 0.01:
				t.Errorf("world %d has entity %d at %v", i, e, pose.Velocity)
			case pose.Kind == gait.Body && pose.Velocity.Y < -10:
				bodies++
			}
		}
		if bodies != 1 || w.Level() != r.World().Level() {
			t.Errorf("world %d has %d falling bodies, or another level", i, bodies)
		}
	}
	if drawn := r.OnScreen(1, r.Entity(0)); drawn.Pose.Velocity != drawn.Velocity {
		t.Errorf("it is drawn as %+v", drawn)
	}
}
