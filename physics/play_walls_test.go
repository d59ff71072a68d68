package physics_test

import (
	"testing"

	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
)

// fixedWall puts a fixed body from z = 1 to 1.1.
func (y *yard) fixedWall(r *Run) {
	put(r, y.crate, XYZ(0, 3, 1.05), physics.Fixed(), physics.Shaped(physics.Box(40, 6, 0.1)))
}

func TestNoKickOrThrowGoesThroughAFixedBody(t *testing.T) {
	t.Parallel()
	y := newYard()
	r := y.start(t, CleanLink, XYZ(0, 0, 0.55))
	y.fixedWall(r)
	ball := put(r, y.ball, XYZ(0, 0.5, 1.7))
	r.Wait(1)
	r.MustDo(lab.Action{Do: "command", Name: "kick"})
	r.MustDo(lab.Action{Do: "command", Name: "throw"})
	r.Wait(1)
	if pos := ball.State().Pos; pos.Z > 1.71 {
		t.Errorf("the ball behind the wall was kicked to %v", pos)
	}
	before := 0
	for grenade := range y.grenade.All(r.World()) {
		if grenade.State().Pos.Z < 1 {
			before++
		}
	}
	if before != 1 {
		t.Errorf("%d grenades are on the thrower's side", before)
	}
}

func TestArrivalsEaseNobodyThroughAFixedBody(t *testing.T) {
	t.Parallel()
	y := newYard()
	s := lab.Scenario{Seconds: 60, Link: CleanLink, Room: lab.Room{Blocking: true}, Players: []lab.Player{{Spawn: new(XYZ(0, 0, 0.55))}}}
	r := Start(t, s, lab.Options{Game: y.Game, Level: level.Flat()})
	y.fixedWall(r)
	r.RunUntil(1.5)
	for i := range 4 {
		r.NewNPC(XYZ(0, 0, 0.5-0.05*float64(i)))
	}
	r.Wait(4)
	if pos := r.Character(0).Pos; pos.Z > 0.62 {
		t.Errorf("it is at %v, and touches the wall at z = 0.6", pos)
	}
}

// seatedInKart has a player drive a kart that stands at the origin.
func (y *yard) seatedInKart(t *testing.T, solid ...level.Triangle) (*Run, physics.Body) {
	kind := newKart(y.Game, physics.DefaultVehicle())
	s := lab.Scenario{Seconds: 60, Link: CleanLink, Players: []lab.Player{{Spawn: new(XYZ(0, 0, -2))}}}
	r := Start(t, s, lab.Options{Game: y.Game, Level: OnWideFloor(t, level.Source{Triangles: solid})})
	r.RunUntil(1.5)
	kart := put(r, kind, XYZ(0, 0.45, 0))
	r.Wait(0.2)
	kart.Board(r.Entity(0), 0)
	r.Wait(1)
	return r, kart
}

// parkedUnder drives a kart under a slab that starts at z = 5.
func parkedUnder(t *testing.T, headroom float64) (*Run, physics.Body) {
	r, kart := newYard().seatedInKart(t, level.Cuboid(geom.Box{Min: XYZ(-20, headroom, 5), Max: XYZ(20, 6, 60)})...)
	north(r, 0)
	r.Wait(1)
	halt(r, 0)
	r.Wait(5)
	if pos := kart.State().Pos; pos.Z < 8 {
		t.Fatalf("the kart stopped at %v", pos)
	}
	return r, kart
}

func TestARiderDoesNotGetOutThroughAFixedBody(t *testing.T) {
	t.Parallel()
	y := newYard()
	r, kart := y.seatedInKart(t)
	put(r, y.crate, XYZ(0.8, 3, 0), physics.Fixed(), physics.Shaped(physics.Box(0.2, 6, 20)))
	kart.Alight(r.Entity(0))
	r.Wait(3)
	if pos := r.Character(0).Pos; kart.Rider(0) != 0 || pos.X > 0 {
		t.Errorf("its driver is %d, and the player is at %v", kart.Rider(0), pos)
	}
}

func TestADriverWithNoWayOutDrivesOn(t *testing.T) {
	t.Parallel()
	r, kart := parkedUnder(t, 1.5)
	kart.Alight(r.Entity(0))
	r.Wait(2)
	r.MustDo(lab.Action{Do: "move", Dir: geom.Vec2{Y: -1}})
	r.Wait(8)
	if pos := kart.State().Pos; kart.Rider(0) != r.Entity(0) || pos.Z > 5 {
		t.Errorf("its driver is %d, and it has reversed to %v", kart.Rider(0), pos)
	}
}

func TestADespawnedVehicleLeavesNoRiderInsideTheLevel(t *testing.T) {
	t.Parallel()
	for _, headroom := range []float64{1, 1.5} {
		r, kart := parkedUnder(t, headroom)
		r.World().Despawn(kart.Entity())
		r.Wait(1)
		r.MustDo(lab.Action{Do: "move", Dir: geom.Vec2{Y: -1}, Run: true})
		r.Wait(12)
		if pos := r.Character(0).Pos; pos.Z > 5 {
			t.Errorf("under %g m it has run south to %v", headroom, pos)
		}
	}
}
