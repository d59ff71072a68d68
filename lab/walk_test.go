package lab_test

import (
	"context"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
)

// walkYard is 40 m square. It has a wall across x = 5, a gallery 3 m up with a
// ramp from the south, and a plinth that nothing leads to.
var walkYard = sync.OnceValues(func() (lab.Options, error) {
	ramp := []level.Triangle{{xyz(-15, 0, 0), xyz(-15, 3, 8), xyz(-12, 3, 8)}, {xyz(-15, 0, 0), xyz(-12, 3, 8), xyz(-12, 0, 0)}}
	l, err := level.Bake(level.Source{Triangles: slices.Concat(
		boxFrom(xyz(-20, -1, -20), xyz(20, 0, 20)), boxFrom(xyz(5, 0, -5), xyz(5.5, 3, 5)),
		ramp, boxFrom(xyz(-15, 2.8, 8), xyz(-5, 3, 14)), boxFrom(xyz(-4, 0, -16), xyz(0, 2, -12)),
	)})
	if err != nil {
		return lab.Options{}, err
	}
	mesh, err := nav.Bake(context.Background(), l, move.DefaultParams(), nil)
	return lab.Options{Level: l, Mesh: mesh}, err
})

var pastTheWall, upstairs, downstairs, onThePlinth = xyz(12, 0, 0), xyz(-7, 3, 11), xyz(-7, 0, 11), xyz(-2, 2, -14)

// clicking is a pair in that yard, who may ask for paths.
func clicking(t *testing.T, link lab.Link, changes ...func(*lab.Scenario, *lab.Options)) *run {
	t.Helper()
	o, err := walkYard()
	must(t, err)
	s := pair(link)
	s.Room.AllowMoveTo = true
	for _, change := range changes {
		change(&s, &o)
	}
	r := start(t, s, o)
	r.RunUntil(2)
	return r
}

func (r *run) click(into *results, to geom.Vec3) {
	collect(into, r.view(0).MoveTo(gait.Goal{To: to, Run: true}))
}

func (r *run) wantArrived(to geom.Vec3) {
	r.t.Helper()
	if c := r.character(0); c.Pos.Sub(to).Len() > 0.05 || r.world().Walking(c.Entity) || len(r.view(0).Path()) > 0 {
		r.t.Errorf("at %g s it is at %v, not %v; walking: %t", r.Now(), c.Pos, to, r.world().Walking(c.Entity))
	}
}

func TestAGoalThatCannotBeWalkedIsRefusedAndNobodyMoves(t *testing.T) {
	for want, test := range map[gait.Refusal]struct {
		to     geom.Vec3
		change func(*lab.Scenario, *lab.Options)
	}{
		gait.Unknown:     {pastTheWall, func(s *lab.Scenario, _ *lab.Options) { s.Room.AllowMoveTo = false }},
		gait.NoNavmesh:   {pastTheWall, func(s *lab.Scenario, o *lab.Options) { s.Room.Paths.Navmesh, o.Mesh = new(false), nil }},
		gait.OffMesh:     {to: xyz(50, 0, 0)},
		gait.Unreachable: {to: onThePlinth},
		gait.Invalid:     {to: xyz(math.NaN(), 0, 0)},
	} {
		r := clicking(t, clean, func(s *lab.Scenario, o *lab.Options) {
			if test.change != nil {
				test.change(s, o)
			}
		})
		var got results
		r.click(&got, test.to)
		r.wait(1)
		got.want(t, string(want))
		r.wantArrived(*origin)
	}
}

func TestAPartialPathSaysSo(t *testing.T) {
	r, got := clicking(t, clean), results{}
	collect(&got, r.view(0).MoveTo(gait.Goal{To: onThePlinth, Closest: true}))
	r.wait(8)
	if got.want(t, "{true}"); r.character(0).Pos.Sub(onThePlinth).Ground().Len() > 3 || r.character(0).Pos.Y != 0 {
		t.Errorf("it ends at %v", r.character(0).Pos)
	}
}

func TestAClickPicksItsOwnFloorAndTheWalkIsPredicted(t *testing.T) {
	for name, player := range map[string]lab.Player{"predicted": {}, "slow": {FPS: 15}, "owner": {Authority: "owner"}, "thin": {Thin: true}} {
		t.Run(name, func(t *testing.T) {
			for seed := range seeds(4) {
				r := clicking(t, bad, func(s *lab.Scenario, _ *lab.Options) { s.Seed, s.Players[0], s.Players[0].Spawn = seed, player, origin })
				var got results
				for _, to := range []geom.Vec3{pastTheWall, upstairs, downstairs} {
					r.click(&got, to)
					if r.wait(1); len(r.view(0).Path()) == 0 || len(r.world().Path(r.entity(0))) == 0 {
						t.Error("one end has no path")
					}
					r.wait(8)
					r.wantArrived(to)
				}
				got.want(t, "{false}", "{false}", "{false}")
				r.wantNoCorrection(1)
			}
		})
	}
}

func TestAFastWalkerArrivesWithNoReversal(t *testing.T) {
	for _, acceleration := range []float64{0, 40} {
		r := clicking(t, clean, func(s *lab.Scenario, _ *lab.Options) {
			s.Room.TickHz, s.Move = 20, params(func(p *move.Params) { p.RunSpeed, p.Acceleration = 20, acceleration })
		})
		r.click(new(results), pastTheWall)
		r.wait(4)
		r.wantArrived(pastTheWall)
		rows := r.truth(0, 2)
		for i := 2; i < len(rows); i++ {
			if rows[i].Pos.Sub(rows[i-1].Pos).Dot(rows[i-1].Pos.Sub(rows[i-2].Pos)) < 0 {
				t.Errorf("it turns back at %v", rows[i].Pos)
			}
		}
	}
}

func TestTheArrivalRadiusEndsAWalk(t *testing.T) {
	r := clicking(t, clean, func(s *lab.Scenario, _ *lab.Options) { s.Room.Paths.ArrivalRadius = 2 })
	r.click(new(results), pastTheWall)
	r.wait(6)
	if short := r.character(0).Pos.Sub(pastTheWall).Len(); short < 1 || short > 2 || r.world().Walking(r.entity(0)) {
		t.Errorf("it stops %g m short", short)
	}
}

func TestClickingEveryTickCostsAlmostNothing(t *testing.T) {
	took := func(shake float64, clicks bool) float64 {
		r, got := clicking(t, bad), results{}
		r.click(&got, upstairs)
		for n := 0; r.character(0).Pos.Sub(upstairs).Len() > 0.05 && r.Now() < 20; n++ {
			if r.wait(1.0 / 60); clicks {
				r.click(&got, upstairs.Add(xyz(shake*float64(n%7), 0, 0)))
			}
		}
		r.wantNoCorrection(0)
		return r.Now() - 2
	}
	once, same, shaking := took(0, false), took(0, true), took(0.003, true)
	if t.Logf("one click: %.2f s; every tick: %.2f s; with a shaking hand: %.2f s", once, same, shaking); max(same, shaking) > 1.05*once {
		t.Error("want at most 5% more")
	}
}

func TestANewClickTakesOver(t *testing.T) {
	for seed := range seeds(8) {
		r := clicking(t, bad, func(s *lab.Scenario, _ *lab.Options) { s.Seed = seed })
		for _, to := range []geom.Vec3{upstairs, pastTheWall, downstairs, xyz(15, 0, 15)} {
			r.click(new(results), to)
			r.wait(0.1 + float64(seed)/5)
		}
		r.wait(8)
		r.wantArrived(xyz(15, 0, 15))
		r.wantNoCorrection(0)
	}
}

func TestManualInputCancelsAWalkWheneverItComes(t *testing.T) {
	for _, thin := range []bool{false, true} {
		for ms := 0; ms < 600; ms += 23 {
			r := clicking(t, bad, func(s *lab.Scenario, _ *lab.Options) { s.Seed, s.Players[0].Thin = int64(ms), thin })
			r.click(new(results), pastTheWall)
			r.wait(float64(ms) / 1000)
			r.do(lab.Action{Do: "move", Dir: geom.Vec2{X: -1}})
			r.wait(0.15)
			r.do(stop(0))
			r.wait(1)
			r.wantNoCorrection(0)
			// Nor may the path come back when the room stands in for the player.
			r.do(lab.Action{Do: "freeze", Seconds: 2})
			if r.wait(3); r.character(0).Pos.Len() > 3.5 || r.world().Walking(r.entity(0)) {
				t.Errorf("thin: %t; after a key at %d ms it is at %v", thin, ms, r.character(0).Pos)
			}
		}
	}
}

func TestAClickJustAfterAKeyIsWalked(t *testing.T) {
	for _, again := range []bool{false, true} {
		for ms := 0; ms < 100; ms += 7 {
			r := clicking(t, lab.Link{RTT: 0.15, Jitter: 0.03}, func(s *lab.Scenario, _ *lab.Options) { s.Seed, s.Players[0].FPS = int64(ms), 45 })
			if again {
				r.click(new(results), pastTheWall)
			}
			r.wait(1 + float64(ms)/1000)
			r.do(lab.Action{Do: "move", Dir: geom.Vec2{X: -1}})
			r.wait(0.04)
			r.click(new(results), pastTheWall)
			r.do(stop(0))
			r.wait(5)
			r.wantArrived(pastTheWall)
		}
	}
}

func TestLookingAboutDoesNotCancelAWalk(t *testing.T) {
	r := clicking(t, bad)
	r.click(new(results), pastTheWall)
	r.wait(1)
	r.do(lab.Action{Do: "face", Yaw: 77, Pitch: 10})
	r.do(lab.Action{Do: "move", Run: true})
	r.wait(5)
	r.wantArrived(pastTheWall)
}

func TestAFrozenClientIsStillWalked(t *testing.T) {
	for _, after := range []float64{0.08, 1} {
		r := clicking(t, clean)
		r.click(new(results), pastTheWall)
		r.wait(after)
		r.do(lab.Action{Do: "freeze", Seconds: 6})
		if r.wait(5.5); r.character(0).Pos.Sub(pastTheWall).Len() > 0.05 {
			t.Errorf("frozen after %g s, it got to %v", after, r.character(0).Pos)
		}
		r.wait(2)
		r.wantArrived(pastTheWall)
		r.wantAllAtRest(r.Now() - 0.5)
	}
}

func TestACutEndsAWalk(t *testing.T) {
	there := xyz(-10, 0, -5)
	for _, predicted := range []bool{false, true} {
		for _, after := range []float64{0.09, 0.14, 1} {
			g := gait.NewGame("test", "")
			blink := gait.NewPredictedCommand[gait.None, gait.None](g, "blink")
			blink.Handle(func(s *gait.Step, _ gait.None) error { s.Teleport(there, 0); return nil })
			r := clicking(t, clean, func(_ *lab.Scenario, o *lab.Options) { o.Game = g })
			r.click(new(results), pastTheWall)
			if r.wait(after); predicted {
				blink.Send(r.view(0), gait.None{})
			} else {
				r.world().Teleport(r.entity(0), there, 0)
			}
			r.wait(2)
			r.wantArrived(there)
		}
	}
}

func TestSearchesHaveARatePerPlayer(t *testing.T) {
	r, got := clicking(t, clean, func(s *lab.Scenario, _ *lab.Options) { s.Room.Paths.Rate = 2 }), results{}
	for n := range 180 {
		r.click(&got, xyz(15, 0, float64(n)/20))
		r.wait(1.0 / 60)
	}
	r.wait(6)
	r.wantArrived(xyz(15, 0, 8.95))
	if found := slices.DeleteFunc(slices.Clone(got), func(s string) bool { return s == string(gait.Cancelled) }); len(got) != 180 || len(found) < 6 || len(found) > 9 {
		t.Errorf("%d results, of which %q", len(got), found)
	}
}

func TestTheRoomMayGiveAPlayerANewGoalOnEveryTick(t *testing.T) {
	r := clicking(t, lab.Link{RTT: 0.4}, func(s *lab.Scenario, _ *lab.Options) { s.Room.AllowMoveTo = false })
	n := 0.0
	r.everyFrame(5, func() {
		n++
		r.world().MoveTo(r.entity(0), gait.Goal{To: pastTheWall.Add(xyz(0, 0, n/10000)), Run: true})
	})
	if r.wantNoCorrection(0); r.character(0).Pos.Sub(pastTheWall).Len() > 0.1 {
		t.Errorf("it got to %v", r.character(0).Pos)
	}
}

func TestNPCsWalkThePathsWithinABudget(t *testing.T) {
	ticks := map[int]gait.Tick{}
	for _, budget := range []int{5, 20000} {
		var got results
		var asked gait.Tick
		g := got.ofGoals()
		g.OnPlan(func(w *gait.Room, _ gait.Entity, _ gait.Plan, _ error) { ticks[budget] = w.Now() - asked })
		r := clicking(t, clean, func(s *lab.Scenario, o *lab.Options) { s.Room.Paths.Budget, o.Game = budget, g })
		w := r.world()
		asked = w.Now()
		var npcs []gait.Entity
		for range 5 {
			npcs = append(npcs, r.newNPC(pastTheWall))
			w.MoveTo(npcs[len(npcs)-1], gait.Goal{To: upstairs, Run: true})
		}
		r.wait(20)
		got.want(t, slices.Repeat([]string{"{false}"}, 5)...)
		for _, e := range npcs {
			r.wantSeenAt(e, upstairs, 0.05)
		}
	}
	if ticks[20000] != 1 || ticks[5] < 20 {
		t.Errorf("by budget, the searches took %v ticks", ticks)
	}
}

func TestAnNPCsWalkEndsWhenItIsSteeredSetMovedOrRemoved(t *testing.T) {
	for name, end := range map[string]func(*gait.Room, gait.Entity){
		"steered":    func(w *gait.Room, e gait.Entity) { w.Steer(e, gait.Input{}) },
		"set":        func(w *gait.Room, e gait.Entity) { w.SetPose(e, gait.Pose{}) },
		"teleported": func(w *gait.Room, e gait.Entity) { w.Teleport(e, *origin, 0) },
		"removed":    (*gait.Room).Despawn,
	} {
		for _, after := range []float64{0, 0.02, 1} {
			var got results
			r := clicking(t, clean, func(s *lab.Scenario, o *lab.Options) { s.Room.Paths.Budget, o.Game = 5, got.ofGoals() })
			w, npc := r.world(), r.newNPC(*origin)
			w.MoveTo(npc, gait.Goal{To: pastTheWall})
			r.wait(after)
			end(w, npc)
			r.wait(3)
			if pose, _ := w.Pose(npc); w.Walking(npc) || pose.Pos.Len() > 3.2 || len(got) != 1 || (got[0] == string(gait.Cancelled)) != (after < 1) {
				t.Errorf("%s after %g s: it is at %v, with %q", name, after, pose.Pos, got)
			}
		}
	}
}
