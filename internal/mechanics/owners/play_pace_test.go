package owners_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/store/replaytest"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

// topSpeedOver returns the highest speed over the ground in any stretch of at least some seconds, with no cut that the rows know of.
func topSpeedOver(rows []lab.Row, seconds float64) (top float64) {
	for i, j := 0, 0; j < len(rows); j++ {
		for i+1 < j && rows[j].T-rows[i+1].T > seconds-1e-6 {
			i++
		}
		if took := rows[j].T - rows[i].T; took > seconds-1e-6 && rows[i].Cut == rows[j].Cut {
			top = max(top, rows[j].Pos.Sub(rows[i].Pos).Ground().Len()/took)
		}
	}
	return top
}

// witness notes where the rules have player 0 in each tick: by Room.Pose, and by the triggers that it enters.
type witness struct {
	options      lab.Options
	poses, gates []lab.Row
}

func newWitness(policy func(gait.PoseCheck) bool) *witness {
	g := gait.NewGame("test", "")
	w := &witness{options: lab.Options{Game: g}}
	if policy != nil {
		w.options.Policy = gait.NewPolicy(g, "under-test", policy)
	}
	g.EachTick(gait.AfterSteps, "witness", func(r *gait.Room) {
		for e := range r.Players() {
			if pose, ok := r.Pose(e); ok && pose.Pos.Z == 0 {
				w.poses = append(w.poses, lab.Row{T: float64(r.Now()) / 60, Pos: pose.Pos})
			}
		}
	})
	for x := 3.0; x < 40; x += 3 {
		g.Trigger(fmt.Sprint("gate", x), gait.Trigger{Boxes: VolumeAcross(x, x+0.1), Outcome: func(r *gait.Room, _ gait.Entity, _ level.Marker) {
			w.gates = slices.DeleteFunc(w.gates, func(row lab.Row) bool { return row.Pos.X == x })
			w.gates = append(w.gates, lab.Row{T: float64(r.Now()) / 60, Pos: XYZ(x, 0, 0)})
		}})
	}
	return w
}

// wantNoFaster checks the rules and the watcher against twice a permitted speed.
func (w *witness) wantNoFaster(r *Run, permitted float64) {
	r.T.Helper()
	// A pose that is on time moves the character by a 20th of a second at once, so it may be a tick ahead.
	for _, ticks := range []float64{1, 3, 15, 60} {
		if got := topSpeedOver(w.poses, ticks/60); got > 2*permitted*(ticks+1)/ticks*1.001 {
			r.T.Errorf("the rules saw %.1f m/s over %g ticks", got, ticks)
		}
	}
	drawn, gates := topSpeedOver(r.Drawn(1, 0, 2), 1.0/60), topSpeedOver(w.gates, 0.3)
	r.T.Logf("at most %.1f m/s in a frame, %.1f for Pose over 0.25 s, and %.1f between triggers", drawn, topSpeedOver(w.poses, 0.25), gates)
	if max(drawn, gates) > 2*permitted {
		r.T.Errorf("the watcher drew %.1f m/s, and triggers saw %.1f", drawn, gates)
	}
	if passed := min(int((r.Character(0).Pos.X+0.4)/3), 13); len(w.gates) != passed {
		r.T.Errorf("it entered %d triggers of %d", len(w.gates), passed)
	}
}

var policiesOf6 = map[string]func(gait.PoseCheck) bool{
	"stock": nil, "plain": gait.PlainPolicy(6.1, 0),
	"combined": func(c gait.PoseCheck) bool { return gait.StockPolicy(c) && c.Candidate.Pos.Y < 50 },
}

func TestABacklogPlaysAtNoMoreThanDoubleSpeed(t *testing.T) {
	t.Parallel()
	for name, policy := range policiesOf6 {
		for _, silence := range []lab.Action{{Do: "outage", Way: "up", Seconds: 2.8}, {Do: "outage", Way: "up", Seconds: 0.4}, {Do: "outage", Seconds: 1}} {
			t.Run(fmt.Sprint(name, silence.Seconds), func(t *testing.T) {
				for seed := range sweep.Size[int64](1, 20) {
					silence.Time = 3 + float64(seed)/97
					w, s := newWitness(policy), OwnerPair(BadLink, RunEast(2), silence)
					s.Seed, s.Seconds = seed, 11
					r := Play(t, s, w.options)
					wantRefusals(r, 0)
					w.wantNoFaster(r, 6.1)
					if own, _ := r.Client(0).Own(); own.Pos.X-r.Character(0).Pos.X > 2 {
						t.Errorf("seed %d: the room has it at %v, and the owner at %v", seed, r.Character(0).Pos, own.Pos)
					}
				}
			})
		}
	}
}

func TestWhatAPolicySparesIsNotShownAtOnce(t *testing.T) {
	t.Parallel()
	for name, policy := range policiesOf6 {
		t.Run(name, func(t *testing.T) {
			w := newWitness(policy)
			r := startOwnPhysics(t, BadLink, w.options, *Origin)
			for range 10 {
				r.MustDo(lab.Action{Do: "warp", By: geom.Vec3{X: 2.9}})
				r.Wait(0.6)
			}
			r.Wait(1)
			wantRefusals(r, 0)
			w.wantNoFaster(r, 6.1)
		})
	}
}

func TestARefusalSkipsNoBacklog(t *testing.T) {
	t.Parallel()
	w := newWitness(nil)
	outage := lab.Action{Time: 3, Do: "outage", Way: "up", Seconds: 2}
	r := Play(t, OwnerPair(BadLink, RunEast(2), outage, lab.Action{Time: 4.9, Do: "warp", By: XYZ(30, 0, 0)}), w.options)
	wantRefusals(r, 1)
	w.wantNoFaster(r, 6.1)
}

func TestAPolicyWithNoSpeedHasItsBacklogPlayedAtDoubleTime(t *testing.T) {
	t.Parallel()
	w := newWitness(func(gait.PoseCheck) bool { return true })
	r := Play(t, OwnerPair(BadLink, RunEast(2), lab.Action{Time: 3, Do: "outage", Way: "up", Seconds: 2}), w.options)
	w.wantNoFaster(r, 6.1)
	r.MustDo(lab.Action{Do: "warp", By: XYZ(0, 0, 100)})
	r.Wait(0.5)
	if r.Character(0).Pos.Z != 100 {
		t.Errorf("a jump that the policy allows has got to %v", r.Character(0).Pos)
	}
}

func TestAJumpPadThatIsCrossedInAnOutageStillCounts(t *testing.T) {
	t.Parallel()
	for seed := range sweep.Seeds(20) {
		g := gait.NewGame("test", "")
		g.Trigger("pad", JumpPadAt5)
		s := OwnerPair(BadLink, RunEast(2), lab.Action{Time: 2.2 + float64(seed)/15, Do: "outage", Way: "up", Seconds: 1.5})
		s.Seed = seed
		r := Play(t, s, lab.Options{Game: g})
		if r.Result().RefusedPoses > 0 || r.Character(0).Pos.X < 70 {
			t.Errorf("seed %d: it got to %v with %d refusals", seed, r.Character(0).Pos, r.Result().RefusedPoses)
		}
	}
}

func TestAnOwnerIsNotPutBackForAPortalWhileItsBacklogPlays(t *testing.T) {
	t.Parallel()
	for name, then := range map[string]lab.Action{"runs on": RunEast(0), "stops": Stop(0), "turns back": {Do: "move", Dir: East.Scale(-1), Run: true}} {
		t.Run(name, func(t *testing.T) {
			for seed := range sweep.Seeds(20) {
				g := gait.NewGame("test", "")
				g.Trigger("portal", gait.Trigger{Boxes: VolumeAcross(21, 22), Enter: PortalAt5.Enter})
				// The outage ends at 5 s, and the owner is through the portal at 5.5 s.
				then.Time = 5.65
				s := OwnerPair(BadLink, RunEast(2), lab.Action{Time: 3 + float64(seed)/97, Do: "outage", Way: "up", Seconds: 2}, then, Stop(8))
				s.Seed, s.Seconds = seed, 11
				r := Play(t, s, lab.Options{Game: g})
				own, _ := r.Client(0).Own()
				// The trigger fires late in the room, which corrects its trait and moves nobody.
				got := slices.DeleteFunc(r.Corrections(0), func(c lab.Row) bool { return c.Cause == client.CauseEstimate })
				if at := r.Character(0).Pos; len(got) > 0 || r.Result().RefusedPoses > 0 || at.X < 80 || at.Sub(own.Pos).Len() > 0.01 {
					t.Errorf("seed %d: it is at %v, with %d refusals and corrections %+v", seed, at, r.Result().RefusedPoses, got)
				}
			}
		})
	}
}

func TestABacklogAndADropReplayExactly(t *testing.T) {
	t.Parallel()
	s := OwnerPair(BadLink, RunEast(2), lab.Action{Time: 2.7, Do: "jump"}, lab.Action{Time: 3, Do: "outage", Way: "up", Seconds: 2})
	for _, at := range []float64{4, 5.6} {
		var file bytes.Buffer
		g := gait.NewGame("test", "")
		r := Start(t, s, lab.Options{Game: g})
		r.RunUntil(at)
		r.Record(&file) // which starts with a checkpoint
		r.Wait(0.7)
		Must(t, r.StopRecording())
		replaytest.Exact(t, file.Bytes(), g, r.Room().StateHash())
	}
}
