package paths_test

import (
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
)

func TestClickingEveryTickCostsAlmostNothing(t *testing.T) {
	t.Parallel()
	took := func(shake float64, clicks bool) float64 {
		r, got := startInYard(t, BadLink), Results{}
		r.Click(&got, Upstairs)
		for n := 0; r.Character(0).Pos.Sub(Upstairs).Len() > 0.05 && r.Now() < 20; n++ {
			r.Wait(1.0 / 60)
			if clicks {
				r.Click(&got, Upstairs.Add(XYZ(shake*float64(n%7), 0, 0)))
			}
		}
		r.WantNoCorrection(0)
		return r.Now() - 2
	}
	once, same, shaking := took(0, false), took(0, true), took(0.003, true)
	t.Logf("one click: %.2f s; every tick: %.2f s; with a shaking hand: %.2f s", once, same, shaking)
	if max(same, shaking) > 1.05*once {
		t.Error("want at most 5% more")
	}
}

func TestSearchesHaveARatePerPlayer(t *testing.T) {
	t.Parallel()
	r, got := startInYard(t, CleanLink, func(s *lab.Scenario, _ *lab.Options) { s.Room.Paths.Rate = 2 }), Results{}
	for n := range 180 {
		r.Click(&got, XYZ(15, 0, float64(n)/20))
		r.Wait(1.0 / 60)
	}
	r.Wait(6)
	wantArrived(r, XYZ(15, 0, 8.95))
	if found := slices.DeleteFunc(slices.Clone(got), func(s string) bool { return s == string(gait.Cancelled) }); len(got) != 180 || len(found) < 6 || len(found) > 9 {
		t.Errorf("%d results, of which %q", len(got), found)
	}
}

func TestTheRoomMayGiveAPlayerANewGoalOnEveryTick(t *testing.T) {
	t.Parallel()
	r := startInYard(t, lab.Link{RTT: 0.4}, func(s *lab.Scenario, _ *lab.Options) { s.Room.AllowMoveTo = false })
	n := 0.0
	r.EveryFrame(5, func() {
		n++
		r.World().MoveTo(r.Entity(0), gait.Goal{To: PastTheWall.Add(XYZ(0, 0, n/10000)), Run: true})
	})
	r.WantNoCorrection(0)
	if r.Character(0).Pos.Sub(PastTheWall).Len() > 0.1 {
		t.Errorf("it got to %v", r.Character(0).Pos)
	}
}

func TestNPCsWalkThePathsWithinABudget(t *testing.T) {
	t.Parallel()
	ticks := map[int]gait.Tick{}
	for _, budget := range []int{5, 20000} {
		var got Results
		var asked gait.Tick
		g := got.GoalGame()
		g.OnPlan(func(w *gait.Room, _ gait.Entity, _ gait.Plan, _ error) { ticks[budget] = w.Now() - asked })
		r := startInYard(t, CleanLink, func(s *lab.Scenario, o *lab.Options) { s.Room.Paths.Budget, o.Game = budget, g })
		w := r.World()
		asked = w.Now()
		var npcs []gait.Entity
		for range 5 {
			npcs = append(npcs, r.NewNPC(PastTheWall))
			w.MoveTo(npcs[len(npcs)-1], gait.Goal{To: Upstairs, Run: true, NoAvoidance: true})
		}
		r.Wait(20)
		got.Want(t, slices.Repeat([]string{"{false}"}, 5)...)
		for _, e := range npcs {
			r.WantSeenAt(e, Upstairs, 0.05)
		}
	}
	if ticks[20000] != 1 || ticks[5] < 20 {
		t.Errorf("by budget, the searches took %v ticks", ticks)
	}
}

func TestAnNPCsWalkEndsWhenItIsSteeredSetMovedOrRemoved(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*gait.Room, gait.Entity){
		"steered":    func(w *gait.Room, e gait.Entity) { w.Steer(e, gait.Input{}) },
		"set":        func(w *gait.Room, e gait.Entity) { w.SetPose(e, gait.Pose{}) },
		"teleported": func(w *gait.Room, e gait.Entity) { w.Teleport(e, *Origin, 0) },
		"removed":    (*gait.Room).Despawn,
	} {
		for _, after := range []float64{0, 0.02, 1} {
			var got Results
			r := startInYard(t, CleanLink, func(s *lab.Scenario, o *lab.Options) { s.Room.Paths.Budget, o.Game = 5, got.GoalGame() })
			w, npc := r.World(), r.NewNPC(*Origin)
			w.MoveTo(npc, gait.Goal{To: PastTheWall})
			r.Wait(after)
			end(w, npc)
			r.Wait(3)
			if pose, _ := w.Pose(npc); w.Walking(npc) || pose.Pos.Len() > 3.2 || len(got) != 1 || (got[0] == string(gait.Cancelled)) != (after < 1) {
				t.Errorf("%s after %g s: it is at %v, with %q", name, after, pose.Pos, got)
			}
		}
	}
}
