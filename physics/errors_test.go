package physics_test

import (
	"math"
	"strings"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
	"github.com/gaitnet/gait/room"
)

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, and should say %q", err, want)
	}
}

func TestABadDeclarationIsNamed(t *testing.T) {
	ball := physics.Sphere(1)
	kind := func(shape physics.Shape, options ...physics.Option) gait.Plugin {
		return func(g *gait.Game) { physics.NewKind(g, "thing", shape, options...).Impacts() }
	}
	for want, plugin := range map[string]gait.Plugin{
		"radius":                kind(physics.Sphere(math.NaN())),
		"in one plane":          kind(physics.Hull(XYZ(0, 0, 0), XYZ(1, 0, 0), XYZ(0, 0, 1), XYZ(1, 0, 1))),
		"compound":              kind(physics.Compound(physics.Part{Shape: physics.Compound(physics.Part{Shape: ball})})),
		`body "thing"`:          kind(physics.Shape{}),
		"its mass is 0":         kind(ball, physics.Mass(0)),
		"its bounce is 1.5":     kind(ball, physics.Bounce(1.5)),
		"its friction is -1":    kind(ball, physics.Friction(-1)),
		"its layer is 15":       kind(ball, physics.Layer(physics.Characters)),
		"that it ignores is 16": kind(ball, physics.Ignores(16)),
		"option 0 is empty":     kind(ball, physics.Option{}),
		"declared twice":        func(g *gait.Game) { kind(ball)(g); kind(ball)(g) },
		"9 seats":               func(g *gait.Game) { physics.NewKind(g, "bus", ball).Seats(make([]geom.Vec3, 9)...) },
		"not on its shape":      func(g *gait.Game) { physics.NewKind(g, "bus", ball).Seats(XYZ(0, 5, 0)) },
		"function is nil":       func(g *gait.Game) { physics.NewKind(g, "bus", ball).OnContact(nil) },
		"Predicted is 0":        func(g *gait.Game) { physics.Tune(g, physics.Settings{}) },
	} {
		wantError(t, gait.NewGame("test", "", plugin).Err(), want)
	}
}

func TestGamesWhoseBodiesDifferAreOtherBuilds(t *testing.T) {
	build := func(mass float64) string {
		return gait.NewGame("test", "", func(g *gait.Game) {
			physics.NewKind(g, "ball", physics.Sphere(1), physics.Mass(mass)).Seats(XYZ(0, 1, 0))
		}).Build()
	}
	if first := build(1); first != build(1) || first == build(2) {
		t.Error("the build should depend on the mass, and on nothing that changes from run to run")
	}
}

func TestABadSpawnIsRefusedAndBadForcesAreIgnored(t *testing.T) {
	open := func(plugins ...gait.Plugin) *room.Room {
		r, err := room.New(room.Config{Game: gait.NewGame("test", "", plugins...), Level: level.Flat(), Entities: 1})
		Must(t, err)
		return r
	}
	spawn := func(r *room.Room, shape physics.Shape, at physics.State) error {
		_, err := physics.Spawn(r.World(), shape, at)
		return err
	}
	r, ball, nan := open(physics.Use), physics.Sphere(1), XYZ(math.NaN(), 0, 0)
	wantError(t, spawn(open(), ball, physics.State{}), "physics.Use")
	wantError(t, spawn(r, ball, physics.State{Velocity: nan}), "not finite")
	wantError(t, spawn(r, ball, physics.State{Pos: XYZ(0, 1e30, 0)}), "coordinate")
	wantError(t, spawn(r, physics.Compound(physics.Part{Shape: ball}), physics.State{}), "shape of a kind")

	b, err := physics.Spawn(r.World(), ball, physics.State{Pos: XYZ(0, 5, 0), Velocity: XYZ(1e300, 0, 0)})
	Must(t, err)
	wantError(t, spawn(r, ball, physics.State{}), "all the 1 entities")
	wantError(t, b.Teleport(physics.State{Pos: nan}), "not finite")
	before := b.State()
	b.Impulse(nan)
	b.ImpulseAt(XYZ(1, 0, 0), nan)
	b.SetVelocity(nan, nan)
	b.Torque(nan)
	if b.State() != before || math.Abs(before.Velocity.X-physics.MaxSpeed) > 0.001 {
		t.Errorf("it went from %+v to %+v", before, b.State())
	}

	var none physics.Body
	none.Force(XYZ(1, 0, 0))
	if none.Grab(2) || none.Board(2, 0) || none.Alight(2) || none.Entity() != 0 || b.Board(99, 0) || b.Grab(b.Entity()) {
		t.Error("something was done with nothing")
	}
}
