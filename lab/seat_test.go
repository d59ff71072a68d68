package lab_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

// noteHooks records the hooks that run for the first player to join.
func noteHooks(g *gait.Game) *results {
	var got results
	var first gait.Entity
	for name, add := range map[string]func(func(*gait.Room, gait.Entity)){
		"join": g.OnJoin, "spawn": g.OnSpawn, "disconnect": g.OnDisconnect, "resume": g.OnResume, "leave": g.OnLeave,
	} {
		add(func(_ *gait.Room, e gait.Entity) {
			if first == 0 || first == e {
				first, got = e, append(got, name)
			}
		})
	}
	return &got
}

func (r *run) wantEnded(player int, want gait.Reason) {
	r.t.Helper()
	if got, _ := errors.AsType[*gait.Disconnect](r.Client(player).Err()); got == nil || got.Reason != want {
		r.t.Errorf("it ended with %v, not %v", r.Client(player).Err(), want)
	}
}

// In the lab the room notices a dead connection after 2 s, and the grace starts then.
func TestAPlayerResumesItsSeat(t *testing.T) {
	for _, after := range []float64{1, 5, 31.5} {
		for _, authority := range []string{"predicted", "owner"} {
			t.Run(fmt.Sprint(after, authority), func(t *testing.T) {
				h := newHalver(gait.Timeout(60e9))
				hooks := noteHooks(h.game)
				r := begin(t, h.game, bad, lab.Player{Spawn: origin, Authority: authority}, lab.Player{Join: 1})
				entity, old := r.entity(0), r.Session(0)

				// The command gets there, and the connection dies with its reply.
				r.do(lab.Action{Do: "outage", Way: "down", Seconds: 0.6})
				var got results
				collect(&got, h.Send(r.view(0), count{8}))
				r.wait(0.6)
				r.do(lab.Action{Do: "reconnect", After: after})
				if r.wait(after - 0.1); len(h.ran) != 1 || len(got) != 0 || len(r.Client(1).Others()) != 1 {
					t.Errorf("while away: %d ran, the results are %q, and %d others stand there", len(h.ran), got, len(r.Client(1).Others()))
				}
				r.wait(1)
				r.do(runEast(0))
				r.wait(3)
				r.do(stop(0))
				old.Close()
				r.wait(40)

				got.want(t, "{4}")
				hooks.want(t, "join", "spawn", "disconnect", "resume")
				if r.entity(0) != entity || r.Room().Players() != 2 || len(h.ran) != 1 || r.character(0).Pos.X < 17 || r.Client(0).Resuming() {
					t.Errorf("entity %d of %d seats is at %v, and %d ran", r.entity(0), r.Room().Players(), r.character(0).Pos, len(h.ran))
				}
				r.wantNoCorrection(0)
				r.wantAllAtRest(r.Now() - 30)
			})
		}
	}
}

func TestAJoinWhoseWelcomeWasLostLeavesNoTwin(t *testing.T) {
	r := play(t, lab.Scenario{Seconds: 5, Link: clean, Players: []lab.Player{{}}, At: []lab.Action{{Time: 0.07, Do: "reconnect", After: 1}}})
	if r.Room().Players() != 1 || !r.Client(0).Joined() {
		t.Errorf("%d seats are taken", r.Room().Players())
	}
}

func TestLeavingFreesEverythingOnce(t *testing.T) {
	for name, test := range map[string]struct {
		end    func(*run)
		reason gait.Reason
		hooks  []string
	}{
		"leaving":         {func(r *run) { r.do(lab.Action{Do: "leave"}) }, gait.Closed, []string{"leave"}},
		"kicked":          {func(r *run) { r.world().Kick(r.entity(0), "rude") }, gait.Kicked, []string{"leave"}},
		"the grace ended": {func(r *run) { r.do(lab.Action{Do: "reconnect", After: 33}); r.wait(33) }, gait.SeatLost, []string{"disconnect", "leave"}},
	} {
		t.Run(name, func(t *testing.T) {
			g := gait.NewGame("test", "")
			hooks, pet := noteHooks(g), gait.NewTrait(g, "pet", count{}, gait.MaxCount(1))
			r := begin(t, g, bad, lab.Player{}, lab.Player{Join: 1})
			e, _ := r.world().SpawnFor(r.entity(0))
			must(t, pet.Set(r.world(), e, count{}))
			r.wait(1)
			test.end(r)
			r.wait(1)
			if known := slices.Collect(r.view(1).Entities()); r.Room().Players() != 1 || !slices.Equal(known, []gait.Entity{r.entity(1)}) {
				t.Errorf("%d seats are taken, and the other player knows of %v", r.Room().Players(), known)
			}
			r.wait(40)
			r.wantEnded(0, test.reason)
			hooks.want(t, append([]string{"join", "spawn"}, test.hooks...)...)
			must(t, pet.Set(r.world(), r.spawn(), count{}))
		})
	}
}

func TestAClientGivesUpWhenTheRoomIsOutOfReachForTheGrace(t *testing.T) {
	r := begin(t, gait.NewGame("test", ""), clean, lab.Player{})
	r.do(lab.Action{Do: "outage", Seconds: 100})
	r.do(lab.Action{Do: "reconnect"})
	if r.wait(29); !r.Client(0).Resuming() {
		t.Error("it gave up within the grace")
	}
	r.wait(7)
	r.wantEnded(0, gait.SeatLost)
}

func TestAGameMayRemoveACharacterWhileItsPlayerIsAway(t *testing.T) {
	g := gait.NewGame("test", "")
	g.RemoveWhileAway()
	r := begin(t, g, bad, lab.Player{Spawn: &geom.Vec3{X: 3}}, lab.Player{})
	entity := r.entity(0)
	for _, away := range []float64{3, 8} {
		r.do(lab.Action{Do: "reconnect", After: away})
		r.wait(away - 0.1)
		if _, there := r.world().Pose(entity); there || r.world().Connected(entity) || len(r.Client(1).Others()) > 0 {
			t.Errorf("after %g s away it is still there", away)
		}
		r.wait(1.5)
		if others := r.Client(1).Others(); len(others) != 1 || others[0].Entity != entity || others[0].Pos.X != 3 {
			t.Errorf("it came back as %+v", others)
		}
	}
}

func TestAGameMayChooseEachSpawn(t *testing.T) {
	g := gait.NewGame("test", "")
	lives := gait.NewTrait(g, "lives", count{}, gait.OnCharacters())
	g.ChooseSpawns(func(r *gait.Room, e gait.Entity) (level.Spawn, bool) {
		n, _ := lives.Get(r, e)
		return level.Spawn{Pos: geom.Vec3{X: 100 * float64(n.N+1)}}, true
	})
	g.OnSpawn(func(r *gait.Room, e gait.Entity) {
		lives.Edit(r, e, func(c *count) { c.N++ })
		r.Respawn(e) // which must not go round for ever
	})
	r := begin(t, g, clean, lab.Player{})
	for _, want := range []float64{100, 200} {
		if own, _ := r.Client(0).Own(); own.Pos.X != want {
			t.Errorf("it is at %v, not x = %g", own.Pos, want)
		}
		r.world().Respawn(r.entity(0))
		r.wait(1)
	}
}

func TestTimeSpentHiddenDoesNotCountAgainstAResume(t *testing.T) {
	r := begin(t, gait.NewGame("test", ""), clean, lab.Player{})
	r.do(lab.Action{Do: "freeze", Seconds: 100})
	r.wait(99)
	r.do(lab.Action{Do: "reconnect"})
	if r.wait(3); !r.Client(0).Joined() || r.Client(0).Resuming() {
		t.Errorf("it did not resume: %v", r.Client(0).Err())
	}
}
