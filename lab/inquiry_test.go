package lab_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/room"
)

func TestTheTraceKeepsACorrectionAtTheTimeThatItWasApplied(t *testing.T) {
	r := play(t, solo(lab.Link{RTT: 0.4}, lab.Action{Time: 3, Do: "teleport", To: &geom.Vec3{X: 5}}))
	row := r.corrections(0)[0]
	if row.T != firstMove(r.drawn(0, 0, 2)) || row.Correction.Reason.What != "Teleport" {
		t.Errorf("it was drawn at %g s, and the row is %s", firstMove(r.drawn(0, 0, 2)), row.AppendJSON(nil))
	}
	if !slices.IsSortedFunc(r.rows, func(a, b lab.Row) int { return int(math.Round((a.T - b.T) * 1e9)) }) {
		t.Error("the rows are out of order")
	}
}

func TestACorrectionIsReportedWithoutItsReasonIfNoAnswerComes(t *testing.T) {
	r := start(t, solo(clean, lab.Action{Time: 2, Do: "teleport", To: &geom.Vec3{X: 5}}, lab.Action{Time: 2.1, Do: "outage", Way: "down", Seconds: 2}))
	if r.RunUntil(3); len(r.Client(0).Unexplained()) != 1 || r.Result().Causes[client.CauseTeleport] != 1 {
		t.Errorf("waiting: %v, and counted: %v", r.Client(0).Unexplained(), r.Result().Causes)
	}
	r.RunUntil(3.5)
	c := r.lastCorrection(1)
	if len(r.Client(0).Unexplained()) > 0 || r.Result().Causes[client.CauseTeleport] != 1 || c.Exact || c.First != c.Tick || c.Reason.What != "" || !differs(c, "body.State.Pos.X") {
		t.Error(c, r.Result().Causes)
	}
}

func TestTheRoomCountsCorrectionsByCauseAcrossALossyLink(t *testing.T) {
	s := pair(awful, runEast(1), lab.Action{Time: 2, Do: "teleport", To: origin}, lab.Action{Time: 4, Do: "speed", Factor: new(2.0)},
		lab.Action{Time: 5, Player: 1, Do: "launch", Velocity: geom.Vec3{Y: 4}}, lab.Action{Time: 8, Do: "leave"})
	if got := play(t, s).Room().Stats().Corrections; got != (room.Corrections{Teleport: 1, Room: 2}) {
		t.Errorf("%+v", got)
	}
}

func TestCorrectionsAreExplainedAfterTheRoomHasMoved(t *testing.T) {
	r := play(t, solo(bad, lab.Action{Time: 2, Do: "migrate", Seconds: 0.05}, runEast(3.5), lab.Action{Time: 4, Do: "speed", Factor: new(2.0)}))
	if c := r.corrections(4)[0].Correction; c.Reason.What != "SetSpeed" || !c.Exact {
		t.Error(c)
	}
}

func TestAGrantInEveryTickIsCountedButSearchedAtALimitedRate(t *testing.T) {
	b := newBazaar()
	b.EachTick(gait.AfterSteps, "drip", func(r *gait.Room) {
		for e := range r.Players() {
			if r.Now() > 60 && r.Now() <= 360 {
				b.purse.Grant(r, e, func(p *purse) { p.Coins = int(r.Now() % 97) })
			}
		}
	})
	s := solo(clean)
	s.Seconds = 8
	r, exact := play(t, s, lab.Options{Game: b.Game}), 0
	for _, row := range r.corrections(0) {
		if row.Correction.Exact {
			exact++
		}
	}
	if got := r.Room().Stats().Corrections; got != (room.Corrections{Room: 100}) || len(r.corrections(0)) != 100 || exact < 50 || exact > 60 {
		t.Errorf("%+v, and %d are exact", got, exact)
	}
}

func TestAShoveThatAnOutageHidIsNotGuessedToBeADivergence(t *testing.T) {
	r := start(t, pair(bad,
		lab.Action{Time: 3, Do: "outage", Way: "down", Seconds: 1.6},
		lab.Action{Time: 3.1, Do: "impulse", Dir: east, Distance: 1, Speed: 10},
	))
	for r.RunUntil(4); r.Now() < 6 && r.Client(0).Stats().Corrections == 0; {
		r.wait(0.01)
	}
	if guessed := r.Client(0).Unexplained(); len(guessed) != 1 || guessed[0].Cause != client.CauseRoom {
		t.Errorf("before the room has answered, the corrections are %v", guessed)
	}
}

// On such a link the clock keeps restarting, so the room steps with hundreds of inputs that the client has replaced.
func TestAReplacedInputIsNeverTakenForADivergence(t *testing.T) {
	t.Parallel()
	for seed := range seeds(3) {
		result, err := lab.Run(lab.Scenario{
			Seconds: 60, Seed: seed, Link: lab.Link{RTT: 0.5, Jitter: 0.03, Loss: 0.3, Reliable: true},
			Players: []lab.Player{{Count: 6, Bot: "romp", Area: 30}},
		}, lab.Options{Unchecked: true})
		must(t, err)
		if !result.OK || result.Corrections < 300 || result.Causes[client.CauseInput] != result.Corrections {
			t.Errorf("seed %d:\n%v", seed, result)
		}
	}
}
