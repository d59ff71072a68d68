package explain_test

import (
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

// walkingOwner is an owner that its own physics move east, while its inputs say that it stands still.
func walkingOwner(link lab.Link) lab.Scenario {
	s := OwnerPair(link)
	s.Players[0].OwnPhysics = true
	for at := 1.0; at < 6; at += 1.0 / 60 {
		s.At = append(s.At, lab.Action{Time: at, Do: "warp", By: geom.Vec3{X: 0.04}})
	}
	return s
}

func wantOnlyEstimates(r *Run) {
	r.T.Helper()
	r.RunUntil(10)
	if result := r.Result(); !result.OK || result.Corrections == 0 || result.Causes[client.CauseEstimate] != result.Corrections {
		r.T.Errorf("the causes are %v, and the problems %q", result.Causes, result.Problems)
	}
}

func TestAnOwnersCommandAtAnEstimatedPlaceIsNoDivergence(t *testing.T) {
	t.Parallel()
	g := gait.NewGame("test", "")
	place := gait.NewPredictedTrait(g, "place", Gauge{})
	mark := gait.NewPredictedCommand[gait.None, gait.None](g, "mark")
	mark.Handle(func(s *gait.Step, _ gait.None) error {
		place.Edit(s).Level = int64(s.State().Pos.X * 50)
		return nil
	})
	r := Start(t, walkingOwner(BadLink), lab.Options{Game: g})
	for at := 2.0; at < 6; at += 0.87 {
		r.RunUntil(at)
		mark.Send(r.View(0), gait.None{})
	}
	wantOnlyEstimates(r)
	if got := r.Session(0).Stats().Corrections; got.Estimate == 0 || got.Estimate != got.Total() {
		t.Errorf("the room counts %+v", got)
	}
}

// Every snapshot is a correction, which is more than the room will search for causes.
func TestATraitThatKeepsAnOwnersPlaceIsNoDivergence(t *testing.T) {
	t.Parallel()
	g := PlantedGame(PlantBug("mark", "", func(s *gait.Step) int64 { return int64(s.State().Pos.X * 50) }))
	wantOnlyEstimates(Start(t, walkingOwner(BadLink), lab.Options{Game: g}))
}

func TestATriggerThatAnOwnerEntersATickApartIsNoDivergence(t *testing.T) {
	t.Parallel()
	g := gait.NewGame("test", "")
	entered := gait.NewPredictedTrait(g, "entered", Gauge{})
	var gates []geom.Box
	for x := 2.0; x < 12; x += 2.03 {
		gates = append(gates, geom.Box{Min: geom.Vec3{X: x, Z: -1}, Max: geom.Vec3{X: x + 0.1, Y: 2, Z: 1}})
	}
	g.Trigger("gate", gait.Trigger{Boxes: gates, Enter: func(s *gait.Step, _ level.Marker) { entered.Edit(s).Level = int64(s.Now()) }})
	wantOnlyEstimates(Start(t, walkingOwner(BadLink), lab.Options{Game: g}))
}

func TestAnOwnersTraitThatOwesNothingToItsPlaceStillDiverges(t *testing.T) {
	t.Parallel()
	r := Start(t, walkingOwner(BadLink), lab.Options{Game: staminaGame(2), ClientGame: staminaGame(3)})
	r.RunUntil(3)
	if result := r.Result(); result.OK || result.Causes[client.CauseDiverged] == 0 || result.Causes[client.CauseEstimate] > 0 {
		t.Errorf("the causes are %v, and the problems %q", result.Causes, result.Problems)
	}
}
