package physics_test

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/internal/store/replaytest"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/playtest/scrapyard"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/physics"
	"github.com/gaitnet/gait/room"
)

func tick(r *room.Room) { r.Tick(time.Duration(r.Now()+1) * time.Second / 60) }

// wantRestoresAlike runs a room on, and restores it from the ticks that are picked. Each must then have the room's hashes.
func wantRestoresAlike(t *testing.T, r *room.Room, config room.Config, ticks, runOn int, pick func() bool) {
	t.Helper()
	type twin struct {
		*room.Room
		from gait.Tick
	}
	var twins []twin
	for range ticks {
		tick(r)
		for _, each := range twins {
			tick(each.Room)
		}
		if pick() {
			restored, err := room.Restore(config, r.Checkpoint())
			Must(t, err)
			twins = append(twins, twin{restored, r.Now()})
		}
		for _, each := range twins {
			if each.StateHash() != r.StateHash() {
				t.Fatalf("the room that was restored from tick %d differs at tick %d", each.from, r.Now())
			}
		}
		twins = slices.DeleteFunc(twins, func(each twin) bool { return r.Now() >= each.from+gait.Tick(runOn) })
	}
}

func TestARoomRestoredAtAnyTickRunsOnWithTheSameBits(t *testing.T) {
	t.Parallel()
	yard := scrapyard.New(scrapyard.Options{NPCs: 5})
	config := room.Config{Game: yard.Game, Level: scrapyard.Level(), Blocking: true, Seed: 1}
	r, err := room.New(config)
	Must(t, err)
	// The restored rooms are of a build that declares its kinds in another order.
	config.Game = scrapyard.New(scrapyard.Options{Reversed: true}).Game
	ticks, before := 900, map[string]int{}
	if sweep.Full() {
		ticks = 3000
	}
	wantRestoresAlike(t, r, config, ticks, 30, func() bool {
		// By default, pick the first tick of each sight, and a few more.
		fresh := len(yard.Seen) > len(before)
		before = maps.Clone(yard.Seen)
		return fresh || r.Now()%97 == 0 || sweep.Full()
	})
	if unseen := yard.Unseen(); len(unseen) > 0 {
		t.Errorf("no checkpoint had a body that was %q", unseen)
	}
}

func startYard(t *testing.T, players int, actions ...lab.Action) (*scrapyard.Yard, *Run) {
	yard := scrapyard.New(scrapyard.Options{})
	s := lab.Scenario{
		Seconds: 99, Link: BadLink, Room: lab.Room{Blocking: true}, At: actions,
		Players: []lab.Player{{Count: players, Bot: "wander", Area: 6, FPS: 20}}, Expect: lab.Expect{BodyJump: new(99.0)},
	}
	return yard, Start(t, s, lab.Options{Game: yard.Game, Level: scrapyard.Level(), Unchecked: !sweep.Full()})
}

// A recording starts with a checkpoint, and its replay is then given what the clients sent.
func TestARoomWithPlayersRunsOnWithTheSameBits(t *testing.T) {
	t.Parallel()
	for players := 1; players <= 2; players++ {
		yard, r := startYard(t, players, lab.Action{Time: 3, Do: "outage", Seconds: 0.5}, lab.Action{Time: 4.5, Do: "outage", Seconds: 1})
		r.RunUntil(2)
		end, waited := 6.0, false
		if sweep.Full() {
			end = 60
		}
		for r.Now() < end {
			waited = waited || r.Character(0).Tick < r.Room().Now()-5
			var file bytes.Buffer
			r.Record(&file)
			r.Wait(0.22)
			Must(t, r.StopRecording())
			replaytest.Exact(t, file.Bytes(), yard.Game, r.Room().StateHash())
		}
		if result := r.Result(); !result.OK || waited != (players == 1) {
			t.Errorf("with %d players, a checkpoint had a group that waited: %t. The problems are %q", players, waited, result.Problems)
		}
	}
}

func TestAGroupThatWaitsForItsPlayerIsRestoredWaiting(t *testing.T) {
	t.Parallel()
	yard, r := startYard(t, 1, lab.Action{Time: 3, Do: "outage", Seconds: 9})
	r.RunUntil(3.25)
	config := room.Config{Game: yard.Game, Level: scrapyard.Level(), Blocking: true}
	away, err := room.Restore(config, r.Room().Checkpoint())
	Must(t, err)
	if c, _ := away.Character(r.Entity(0)); c.Tick > away.Now()-5 || away.StateHash() != r.Room().StateHash() {
		t.Fatalf("at tick %d its player is at %d, and its hash is %s, not %s", away.Now(), c.Tick, away.StateHash(), r.Room().StateHash())
	}
	wantRestoresAlike(t, away, config, 90, 30, func() bool { return away.Now()%8 == 0 })
}

func TestClientsPlayOnAmongBodiesWhenTheirRoomMovesOrCrashes(t *testing.T) {
	t.Parallel()
	for name, keep := range map[string]func(*yard, *Run){
		"ride": func(y *yard, r *Run) { put(r, y.sled, XYZ(0, 0.25, 2)) },
		"grab": func(y *yard, r *Run) { put(r, y.crate, XYZ(0, 0.5, 1.5)) },
	} {
		for _, a := range []lab.Action{{Do: "migrate", Seconds: 0.3}, {Do: "crash", After: 0.5, Seconds: 0.3}} {
			y := newYard()
			r := y.start(t, BadLink, XYZ(0, 0, 0), XYZ(5, 0, 3))
			keep(y, r)
			r.Wait(0.7)
			r.MustDo(lab.Action{Do: "command", Name: name})
			north(r, 0)
			r.Wait(0.7)
			r.MustDo(lab.Action{Do: "command", Player: 1, Name: "throw"})
			r.MustDo(a)
			r.Wait(2.5)
			halt(r, 0)
			r.Wait(1)
			settled := r.Result().Corrections
			north(r, 0)
			r.Wait(1)

			b, _ := physics.Find(r.World(), r.Body(0))
			result, self := r.Result(), r.Entity(0)
			if b.Holder()+b.Rider(0) != self || b.State().Pos.Z < 8 || !result.OK || result.Corrections != settled || result.Causes[client.CauseContact] > 1 {
				t.Errorf("after a %s, the body to %s is %+v with %d and %d:\n%v", a.Do, name, b.State(), b.Holder(), b.Rider(0), result)
			}
			for viewer := range 2 {
				if p := drawn(r, viewer, b); p.Holder()+p.Rider(0) != self || len(slices.Collect(physics.Drawn(r.View(viewer)))) != len(slices.Collect(physics.All(r.World()))) {
					t.Errorf("after a %s, player %d draws %+v", a.Do, viewer, slices.Collect(physics.Drawn(r.View(viewer))))
				}
			}
		}
	}
}

func TestACheckpointOfAKindThatIsGoneIsRefused(t *testing.T) {
	t.Parallel()
	config := room.Config{Game: scrapyard.New(scrapyard.Options{}).Game, Level: scrapyard.Level()}
	r, err := room.New(config)
	Must(t, err)
	config.Game = gait.NewGame("scrapyard", "", physics.Use)
	if _, err = room.Restore(config, r.Checkpoint()); err == nil || !strings.Contains(err.Error(), "a kind which the game does not have") {
		t.Errorf("got %v", err)
	}
}
