package client_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/room"
)

var sprint = MoveParams(func(p *move.Params) { p.RunSpeed = 30 })

func onGround(x, z float64) *geom.Vec3 { return new(XYZ(x, testlevels.Ground(x, z)+0.3, z)) }

// inCounty starts a player who runs at 30 m/s, on the bad link.
func inCounty(t *testing.T, player lab.Player, o lab.Options) *Run {
	t.Parallel()
	player.Spawn, o.Level = onGround(-600, 0), testlevels.County()
	r := Start(t, lab.Scenario{Seconds: 1000, Link: BadLink, Move: sprint, Players: []lab.Player{player}}, o)
	r.RunUntil(6)
	t.Cleanup(func() {
		if result := r.Result(); !result.OK {
			t.Error(result.Problems)
		}
	})
	return r
}

func setChunkLoss(r *Run, loss float64) {
	link := BadLink
	link.ChunkLoss = loss
	r.MustDo(lab.Action{Do: "link", Link: link})
}

// stayAbove runs for some seconds, in which the player must never be under the ground at either end.
func stayAbove(r *Run, seconds float64) {
	r.T.Helper()
	r.EveryFrame(seconds, func() {
		own, _ := r.Client(0).Own()
		predicted, _ := r.Client(0).Predicted()
		truth, _ := r.Room().Character(own.Entity)
		for what, pos := range map[string]geom.Vec3{"drawn": own.Pos, "predicted": predicted.Pos, "in the room": truth.Pos} {
			if _, under := testlevels.County().Ray(pos.Add(XYZ(0, 0.15, 0)), pos.Add(XYZ(0, 1000, 0))); under {
				r.T.Fatalf("at %.2f s the player is under the ground, %s at %v", r.Now(), what, pos)
			}
		}
	})
}

func wantWaiting(r *Run, want bool) {
	r.T.Helper()
	if got := r.Client(0).Waiting(); got != want {
		r.T.Fatalf("at %.2f s, Waiting is %v, at %v", r.Now(), got, r.Character(0).Pos)
	}
}

// wantRunsOn checks that the player can run east again, with no correction.
func wantRunsOn(r *Run) {
	r.T.Helper()
	wantWaiting(r, false)
	from, began := r.Character(0).Pos, r.Now()
	r.MustDo(RunEast(0))
	stayAbove(r, 2)
	if to := r.Character(0).Pos; to.X < from.X+20 {
		r.T.Errorf("it got only from %v to %v", from, to)
	}
	r.WantNoCorrection(began)
}

func TestAPlayerIsHeldShortOfChunksThatFailAndGoesOnWhenTheyCome(t *testing.T) {
	for name, player := range map[string]lab.Player{"predicted": {}, "owner": {Authority: "owner"}} {
		t.Run(name, func(t *testing.T) {
			r := inCounty(t, player, lab.Options{})
			setChunkLoss(r, 1)
			r.MustDo(RunEast(0))
			stayAbove(r, 16)
			wantWaiting(r, true)
			held, failures := r.Character(0).Pos, r.Client(0).Stats().ChunkFailures
			stayAbove(r, 8)
			// Each missing chunk is now asked for every 8 s at most.
			if now, more := r.Character(0).Pos, r.Client(0).Stats().ChunkFailures-failures; now != held || held.X < -400 || more == 0 || more > 50 {
				t.Errorf("it went from %v to %v, and %d more fetches failed", held, now, more)
			}
			setChunkLoss(r, 0)
			stayAbove(r, 10)
			wantRunsOn(r)
			r.WantNoCorrection(3)
		})
	}
}

func TestAPlayerWhoIsTeleportedOntoMissingGroundIsShownWhereTheRoomHasIt(t *testing.T) {
	for name, player := range map[string]lab.Player{"predicted": {}, "owner": {Authority: "owner"}, "thin": {Thin: true}} {
		t.Run(name, func(t *testing.T) {
			r := inCounty(t, player, lab.Options{})
			setChunkLoss(r, 1)
			r.World().Teleport(r.Entity(0), onGround(500, 0).Add(XYZ(0, 3, 0)), 0)
			stayAbove(r, 5)
			wantWaiting(r, true)
			if own, _ := r.Client(0).Own(); own.Pos.Sub(r.Character(0).Pos).Len() > 0.02 || own.Pos.X < 490 || len(r.Corrections(6)) > 1 {
				t.Errorf("it is drawn at %v and is at %v, after %d corrections", own.Pos, r.Character(0).Pos, len(r.Corrections(6)))
			}
			setChunkLoss(r, 0)
			stayAbove(r, 7)
			wantRunsOn(r)
			for _, i := range r.Client(0).Chunks() {
				if box := r.Client(0).Level().Chunks()[i].Box; box.Max.X < 100 {
					t.Errorf("it still has the chunk in %v", box)
				}
			}
			if r.Client(0).Level().Holds(geom.BoxAt(*onGround(-600, 0)).Grow(XYZ(1, 1, 1))) {
				t.Error("it still holds the ground that it left")
			}
		})
	}
}

func TestATeleportIsFetchedForAtOnce(t *testing.T) {
	r := inCounty(t, lab.Player{}, lab.Options{})
	r.World().Teleport(r.Entity(0), *onGround(500, 0), 0)
	waited := 0.0
	r.EveryFrame(4, func() {
		if r.Client(0).Waiting() {
			waited += 1.0 / 60
		}
	})
	if waited == 0 || waited > 1.5 {
		t.Errorf("it waited %.2f s", waited)
	}
	wantRunsOn(r)
}

func TestAPlayerWhoIsThrownOverMissingGroundLandsOnIt(t *testing.T) {
	r := inCounty(t, lab.Player{}, lab.Options{})
	setChunkLoss(r, 1)
	r.MustDo(RunEast(0))
	r.Wait(15)
	held := r.Character(0).Pos
	r.MustDo(lab.Action{Do: "launch", Velocity: XYZ(60, 25, 0)})
	stayAbove(r, 8)
	if own, _ := r.Client(0).Own(); own.Pos.X < held.X+40 || own.Pos.Sub(r.Character(0).Pos).Len() > 0.02 || own.Predicted || len(r.Corrections(6)) > 1 {
		t.Errorf("from %v it is drawn as %+v and is at %v, after %d corrections", held, own, r.Character(0).Pos, len(r.Corrections(6)))
	}
}

func TestAGamesOwnPhysicsCannotDropItsCharacterThroughMissingGround(t *testing.T) {
	var body gait.Pose
	// The game's engine has only the chunks that the client has, and obeys cuts.
	engine := func(now time.Duration, c *client.Client) error {
		own, _ := c.Own()
		if own.Cut != body.Cut {
			body = own.Pose
		}
		if hit, ok := c.Level().Ray(body.Pos.Add(XYZ(0, 0.5, 0)), body.Pos.Add(XYZ(0, -0.1, 0))); ok {
			body.Pos = hit.Point
		} else {
			body.Pos.Y -= 0.1
		}
		return c.SetPose(now, body)
	}
	bot := func(int) func(time.Duration, *client.Client) error { return engine }
	r := inCounty(t, lab.Player{Authority: "owner", OwnPhysics: true, Bot: "game"}, lab.Options{Bot: bot})
	setChunkLoss(r, 1)
	r.World().Teleport(r.Entity(0), *onGround(500, 0), 0)
	stayAbove(r, 4)
	fell := body.Pos.Y
	setChunkLoss(r, 0)
	stayAbove(r, 7)
	if ground := onGround(500, 0).Y - 0.3; fell > ground-10 || math.Abs(body.Pos.Y-ground) > 0.3 || r.Character(0).Pos.Sub(body.Pos).Len() > 0.05 {
		t.Errorf("the engine fell to %g and is at %v; the room has %v, over ground at %g", fell, body.Pos, r.Character(0).Pos, ground)
	}
}

func TestASpectatorFetchesAroundItsCameraAndIsNeverHeld(t *testing.T) {
	t.Parallel()
	s := lab.Scenario{Seconds: 100, Link: BadLink, Players: []lab.Player{{Spectator: true}}}
	s.Link.ChunkDelay = 4
	r := Start(t, s, lab.Options{Level: testlevels.County()})
	r.RunUntil(1)
	r.MustDo(RunEast(0))
	r.RunUntil(3)
	c, far := r.Client(0), *onGround(-600, 600)
	if own, _ := c.Own(); !c.Waiting() || own.Pos.X < 5 {
		t.Errorf("Waiting is %v, and the camera is at %v", c.Waiting(), own.Pos)
	}
	r.MustDo(lab.Action{Do: "link", Link: BadLink})
	Must(t, c.SetViewpoint(&far))
	r.RunUntil(14)
	if c.Waiting() || !c.Level().Holds(geom.BoxAt(far).Grow(XYZ(100, 100, 100))) {
		t.Errorf("Waiting is %v, and it has the chunks %v", c.Waiting(), c.Chunks())
	}
}

func TestARayInAStepThroughAMissingChunkIsCorrectedAndExplained(t *testing.T) {
	type scope struct{ Sees bool }
	g := gait.NewGame("scope", "1")
	sees := gait.NewPredictedTrait(g, "scope", scope{})
	g.EachStep(gait.BeforeMove, "look", func(s *gait.Step) {
		if s.Input().Buttons&move.Crouch != 0 {
			_, hit := s.Level().Ray(XYZ(600, 500, 0), XYZ(600, -500, 0))
			sees.Edit(s).Sees = hit
		}
	})
	r := inCounty(t, lab.Player{}, lab.Options{Game: g})
	r.MustDo(lab.Action{Do: "move", Crouch: true})
	r.Wait(0.5)
	r.MustDo(Stop(0))
	r.Wait(3)
	for _, row := range r.Find(6, func(row *lab.Row) bool { return row.Kind == lab.CorrectionRow }) {
		if c := row.Correction; c.Cause != client.CauseEstimate || !strings.Contains(c.String(), "view distance") {
			t.Errorf("the correction is: %v", c)
		}
	}
	if got, _ := sees.Get(r.View(0), r.Entity(0)); !got.Sees {
		t.Error("the client has not taken the room's answer")
	}
}

func TestALargeLevelLastsThroughAChangeOfLevelAReconnectACrashAndARecording(t *testing.T) {
	t.Parallel()
	g := gait.NewGame("tour", "1")
	s := lab.Scenario{Seconds: 100, Link: BadLink, Move: sprint, Players: []lab.Player{{}}}
	o := lab.Options{Game: g, Level: level.Flat(), Levels: map[string]room.Venue{"county": {Level: testlevels.County()}}}
	var played *Run
	PlayRecorded(t, s, o, func(r *Run) {
		played = r
		r.RunUntil(1)
		Must(t, r.World().ChangeLevel("county"))
		r.Wait(0.5)
		stayAbove(r, 3)
		wantRunsOn(r)
		r.MustDo(lab.Action{Do: "reconnect", After: 1})
		stayAbove(r, 4)
		wantRunsOn(r)
	})
	r := played
	r.MustDo(Stop(0))
	r.Wait(3)
	chunks, bytes := slices.Clone(r.Client(0).Chunks()), r.Client(0).Stats().ChunkBytes
	r.MustDo(lab.Action{Do: "crash", After: 0.2, Seconds: 0.5})
	r.Wait(3)
	if c := r.Client(0); c.Stats().ChunkBytes != bytes || len(c.Chunks()) == 0 {
		t.Errorf("it had the chunks %v, and has fetched again for %v", chunks, c.Chunks())
	}
	wantRunsOn(r)
}
