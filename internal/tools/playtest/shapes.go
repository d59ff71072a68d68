package playtest

import (
	"bytes"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/physics"
)

// Shapes is a recording of four seconds in which a body of each form falls, tumbles and comes to rest in front of a player.
type Shapes struct {
	Game *gait.Game
	File []byte
	// Truth has the bodies at each tick: a sphere, a capsule, a box, a hull and a compound.
	Truth map[gait.Tick][]physics.State
}

// ShapesGame returns a game with a kind of body for each form.
func ShapesGame() (game *gait.Game, kinds []*physics.Kind) {
	game = gait.NewGame("shapes", "")
	gem := physics.Hull(XYZ(0.6, 0, 0), XYZ(-0.6, 0, 0), XYZ(0, 0.8, 0), XYZ(0, -0.5, 0), XYZ(0, 0, 0.6), XYZ(0, 0, -0.6))
	mace := physics.Compound(
		physics.Part{Shape: physics.Capsule(0.12, 1.6), Rot: geom.AxisAngle(XYZ(1, 0, 0), geom.Radians(90))},
		physics.Part{Shape: gem, Pos: XYZ(0, 0, 0.8)}, physics.Part{Shape: physics.Box(0.6, 0.3, 0.3), Pos: XYZ(0, 0, -0.7)})
	for _, shape := range []physics.Shape{physics.Sphere(0.5), physics.Capsule(0.3, 1.4), physics.Box(1, 0.6, 0.8), gem, mace} {
		kinds = append(kinds, physics.NewKind(game, string(shape.Form), shape, physics.Damping(0.2, 1)))
	}
	return game, kinds
}

// RecordShapes makes the recording.
func RecordShapes(t *testing.T) Shapes {
	t.Helper()
	game, kinds := ShapesGame()
	s := Shapes{Game: game, Truth: map[gait.Tick][]physics.State{}}
	s.Game.EachTick(gait.AfterSteps, "note", func(r *gait.Room) {
		var all []physics.State
		for b := range physics.All(r) {
			all = append(all, b.State())
		}
		s.Truth[r.Now()] = all
	})
	r := Start(t, lab.Scenario{Seconds: 4, Players: []lab.Player{{Spawn: Origin}}}, lab.Options{Game: s.Game, Unchecked: true})
	for i, kind := range kinds {
		_, err := kind.Spawn(r.World(), physics.State{Pos: XYZ(2*float64(i-2), 4, 5), Spin: XYZ(2, 1, 0.5)})
		Must(t, err)
	}
	var file bytes.Buffer
	r.Record(&file)
	r.RunUntil(4)
	Must(t, r.StopRecording())
	s.File = file.Bytes()
	return s
}
