package lab_test

import (
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
)

// ledger is a game in which each command adds to a total and is announced.
type ledger struct {
	game  *gait.Game
	total *gait.Trait[count]
	pay   *gait.Command[count, count]
	paid  *gait.Event[count]
	hooks []string
}

func newLedger() *ledger {
	l := &ledger{game: gait.NewGame("ledger", "")}
	l.total, l.paid = gait.NewTrait(l.game, "total", count{}, gait.OnRoom()), gait.NewEvent[count](l.game, "paid")
	l.pay = gait.NewCommand[count, count](l.game, "pay", gait.Rate(1000, 1000))
	l.pay.Handle(func(r *gait.Room, _ gait.Call[count]) (total count, _ error) {
		l.total.Edit(r, gait.TheRoom, func(c *count) { c.N++; total = *c })
		l.paid.Send(r, gait.Everyone, total)
		return total, nil
	})
	l.game.OnDisconnect(func(*gait.Room, gait.Entity) { l.hooks = append(l.hooks, "disconnect") })
	l.game.OnResume(func(*gait.Room, gait.Entity) { l.hooks = append(l.hooks, "resume") })
	l.game.OnLeave(func(*gait.Room, gait.Entity) { l.hooks = append(l.hooks, "leave") })
	l.game.OnRestore(func(*gait.Room) { l.hooks = append(l.hooks, "restore") })
	return l
}

func upTo(n int) (list []int) {
	for i := range n {
		list = append(list, i+1)
	}
	return list
}

func TestAMovingRoomLosesAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	const payments = 90
	for seed := range seeds(20) {
		g, s := newLedger(), pair(awful)
		s.Seed = seed
		r := start(t, s, lab.Options{Game: g.game})
		var results, heard []int
		g.paid.Listen(r.view(1), func(c count) { heard = append(heard, c.N) })
		r.RunUntil(3)
		for i := range payments {
			g.pay.Send(r.view(0), count{}).Then(func(c count, _ error) { results = append(results, c.N) })
			// The third comes while players are still resuming from the second.
			if r.wait(0.1); i == 10 || i == 50 || i == 53 {
				r.do(lab.Action{Do: "migrate", Seconds: 0.05})
			}
		}
		r.wait(8)
		if want := upTo(payments); !slices.Equal(results, want) || !slices.Equal(heard, want) {
			t.Fatalf("seed %d: the payer was told %v, and the other player %v", seed, results, heard)
		}
		if want := []string{"restore", "restore", "restore"}; !slices.Equal(g.hooks, want) {
			t.Errorf("seed %d: the hooks were %v", seed, g.hooks)
		}
	}
}

func TestNobodyLeavesThePictureWhileARoomMoves(t *testing.T) {
	r := start(t, pair(clean, runEast(1), lab.Action{Time: 3, Do: "migrate", Seconds: 0.1}))
	r.RunUntil(2)
	notices := 0
	r.view(1).OnSpawn(func(gait.Entity) { notices++ })
	r.view(1).OnDespawn(func(gait.Entity) { notices++ })
	r.RunUntil(6)
	if frames, own := len(r.drawn(1, 0, 2)), len(r.drawn(1, 1, 2)); notices != 0 || frames != own || own < 239 {
		t.Errorf("the watcher had %d notices, and drew the runner in %d of %d frames", notices, frames, own)
	}
	r.wantTimeForwards(1, 0)
	if r.wantNoCorrection(4); r.character(0).Pos.X < 25 {
		t.Errorf("the runner has only got to %v", r.character(0).Pos)
	}
}

func TestAfterACrashClientsGoBackWithTheRoom(t *testing.T) {
	g := newLedger()
	r := start(t, pair(bad, runEast(1), stop(3), lab.Action{Time: 2, Do: "crash", After: 2, Seconds: 10}), lab.Options{Game: g.game})
	var heard []int
	g.paid.Listen(r.view(1), func(c count) { heard = append(heard, c.N) })
	for _, at := range []float64{1, 2.5, 3, 16} {
		r.RunUntil(at)
		g.pay.Send(r.view(0), count{})
	}
	r.RunUntil(18)
	total, _ := g.total.Get(r.view(1), gait.TheRoom)
	if want := []int{1, 2, 3, 2}; total.N != 2 || !slices.Equal(heard, want) {
		t.Errorf("the watcher has a total of %d, and heard %v", total.N, heard)
	}
	seen, _ := r.view(1).Pose(r.entity(0))
	if at := r.character(0).Pos; at.X > 7 || at.X < 5 || seen.Pos.Sub(at).Len() > rounding {
		t.Errorf("the runner is at %v, and is drawn at %v", at, seen.Pos)
	}
	r.wantNoCorrection(15.5)
}

func TestAPlayerWhoDoesNotFollowIsAwayAndThenLeaves(t *testing.T) {
	g := newLedger()
	r := start(t, pair(clean, lab.Action{Time: 2, Do: "migrate"}, lab.Action{Time: 2, Do: "freeze", Seconds: 100}), lab.Options{Game: g.game})
	for _, at := range []struct {
		time  float64
		hooks int
	}{{6.9, 1}, {7.1, 2}, {36.9, 2}, {37.1, 3}} {
		if r.RunUntil(at.time); !slices.Equal(g.hooks, []string{"restore", "disconnect", "leave"}[:at.hooks]) {
			t.Fatalf("at %g s the hooks were %v", at.time, g.hooks)
		}
	}
}

func TestAWalkAndAScheduledChangeOutliveAMove(t *testing.T) {
	goal := geom.Vec3{X: 12, Z: 3}
	for _, delay := range []float64{0.06, 0.1, 0.2, 1} {
		s := pair(clean,
			lab.Action{Time: 2, Do: "move_to", To: &goal},
			lab.Action{Time: 2, Player: 1, Do: "impulse", Dir: east, Distance: 3, Speed: 10, Ahead: true},
			lab.Action{Time: 2 + delay, Do: "migrate", Seconds: 0.05})
		s.Room.AllowMoveTo = true
		r := play(t, s)
		if walker, shoved := r.character(0).Pos, r.character(1).Pos; walker.Sub(goal).Len() > 0.05 || shoved.Sub(geom.Vec3{X: 3, Z: 5}).Len() > 0.02 || r.Result().Results["accepted"] != 1 {
			t.Errorf("after %g s: the walker is at %v and the shoved one at %v, with results %v", delay, walker, shoved, r.Result().Results)
		}
	}
}
