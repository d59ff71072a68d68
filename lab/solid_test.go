package lab_test

import (
	"math"
	"strings"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

func buildingGame() *gait.Game {
	return gait.NewGame("building", "", func(g *gait.Game) { gait.NewSolids(g, gait.SolidRules{}) })
}

func buildWall(at float64) lab.Action {
	return lab.Action{Time: at, Do: "build", Name: "wall", Min: new(XYZ(4, 0, -5)), Max: new(XYZ(5, 3, 5)), Ahead: true}
}

func TestAScenarioBuildsAndRemovesSolidsAndPartsByName(t *testing.T) {
	t.Parallel()
	gate := level.Piece{Name: "gate", Triangles: level.Cuboid(geom.Box{Min: XYZ(9, 0, -5), Max: XYZ(10, 3, 5)})}
	s := Pair(BadLink, RunEast(2), buildWall(2.2),
		lab.Action{Time: 4, Do: "remove", Name: "wall", Ahead: true}, lab.Action{Time: 7, Do: "remove", Name: "gate", Ahead: true})
	s.Seconds = 10
	r := Start(t, s, lab.Options{Game: buildingGame(), Level: OnWideFloor(t, level.Source{Pieces: []level.Piece{gate}})})
	for _, stop := range []struct{ at, x float64 }{{4, 3.6}, {7, 8.6}} {
		r.RunUntil(stop.at)
		if x := r.Character(0).Pos.X; math.Abs(x-stop.x) > 0.01 {
			t.Errorf("at %g s the runner is at x = %g", stop.at, x)
		}
	}
	r.RunUntil(9)
	if x := r.Character(0).Pos.X; x < 12 {
		t.Errorf("with both gone it is at x = %g", x)
	}
	r.WantNoCorrection(1)
}

func TestAnActionOnSolidsThatCannotBeDoneSaysWhy(t *testing.T) {
	t.Parallel()
	r := Start(t, Pair(CleanLink), lab.Options{Game: buildingGame()})
	flat, unnamed := buildWall(0), buildWall(0)
	flat.Max, unnamed.Name = new(XYZ(5, 0, 5)), ""
	for want, a := range map[string]lab.Action{"above min on each axis": flat, `name is required`: unnamed, "min is required": {Do: "build", Name: "wall"}} {
		if err := r.Do(a); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if err := Start(t, Pair(CleanLink), lab.Options{Game: gait.NewGame("plain", "")}).Do(buildWall(0)); err == nil || !strings.Contains(err.Error(), "gait.NewSolids") {
		t.Errorf("a game with no solids gives %v", err)
	}

	l, err := lab.New(Pair(CleanLink, buildWall(1), buildWall(2), lab.Action{Time: 3, Do: "remove", Name: "well"}), lab.Options{Game: buildingGame()})
	Must(t, err)
	l.RunUntil(4)
	if got := strings.Join(l.Result().Problems, "\n"); !strings.Contains(got, "stands already") || !strings.Contains(got, `cannot remove "well"`) {
		t.Errorf("the problems are %q", got)
	}
}
