package world_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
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
