package physics_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/physics"
)

func TestRidersGetInAndOutWithNoPopAndStayInTheirSeats(t *testing.T) {
	t.Parallel()
	y := newYard()
	r := y.start(t, BadLink, XYZ(2.5, 0, -30), XYZ(-2.5, 0, -30), XYZ(35, 0, 0))
	sled := put(r, y.sled, XYZ(0, 0.25, -30))
	r.Wait(2)
	from := r.Now()
	for rider := range 2 {
		y.ride.Send(r.View(rider), gait.None{})
		r.Wait(1)
	}
	if sled.Rider(0) != r.Entity(0) || drawn(r, 2, sled).Rider(1) != r.Entity(1) {
		t.Fatalf("its riders are %d and %d", sled.Rider(0), sled.Rider(1))
	}
	for i, turn := range []float64{0, 0.5, -0.5, 0} {
		r.MustDo(lab.Action{Do: "move", Dir: geom.Vec2{X: turn, Y: 1}})
		r.EveryFrame(0.8, func() {
			for viewer, within := range []float64{0.005, 0.005, 0.08} {
				p := drawn(r, viewer, sled)
				for rider, seat := range []geom.Vec3{XYZ(0.4, 0, 0.3), XYZ(-0.4, 0, -0.5)} {
					if off := r.OnScreen(viewer, r.Entity(rider)).Pos.Sub(p.Pos.Add(p.Rot.Rotate(seat))).Len(); off > within {
						t.Fatalf("leg %d, at %.2f s: player %d draws rider %d %.3f m off its seat", i, r.Now(), viewer, rider, off)
					}
				}
			}
		})
	}
	halt(r, 0)
	r.Wait(6)
	for rider := range 2 {
		y.ride.Send(r.View(rider), gait.None{})
	}
	r.Wait(2)
	for rider := range 2 {
		own := r.Character(rider)
		if apart := own.Pos.Sub(sled.State().Pos).Len(); sled.Rider(rider) != 0 || !own.Grounded || own.Pos.Y > 0.01 || apart < 1.2 || apart > 2 || own.Pos.Z < -20 {
			t.Errorf("rider %d has ended at %v, and the sled at %v", rider, own.Pos, sled.State().Pos)
		}
		for viewer := range 3 {
			if stride := LongestStride(r.Drawn(viewer, rider, from)); stride > 0.3 {
				t.Errorf("player %d saw rider %d move %.2f m in a frame", viewer, rider, stride)
			}
		}
	}
}

func TestADriverLooksAboutWithoutSteering(t *testing.T) {
	t.Parallel()
	y := newYard()
	r := y.start(t, BadLink, XYZ(2, 0, -30))
	sled := put(r, y.sled, XYZ(0, 0.25, -30))
	r.Wait(1)
	y.ride.Send(r.View(0), gait.None{})
	r.Wait(1)
	for yaw := 0.0; yaw <= 130; yaw += 5 {
		// A page turns the keys by the camera, so "ahead" is held all along.
		r.MustDo(lab.Action{Do: "face", Yaw: yaw})
		r.MustDo(lab.Action{Do: "move", Dir: geom.Heading(geom.Radians(yaw))})
		r.Wait(0.1)
	}
	r.Wait(0.3)
	if pos, look := sled.State().Pos, r.Character(0).Yaw; math.Abs(pos.X) > 0.1 || pos.Z < -20 || math.Abs(look-geom.Radians(130)) > 0.01 {
		t.Errorf("the sled is at %v, and its driver looks along %.2f", pos, look)
	}
	r.WantNoCorrection(0)
}

func TestARiderGetsOutOnTheSideThatHasRoom(t *testing.T) {
	t.Parallel()
	y := newYard()
	r := y.start(t, CleanLink, XYZ(37, 0, 0))
	sled := put(r, y.sled, XYZ(39.1, 0.25, 0))
	sled.Board(r.Entity(0), 0)
	r.Wait(1)
	sled.Alight(r.Entity(0))
	r.Wait(1.5)
	if pos := r.Character(0).Pos; sled.Rider(0) != 0 || pos.X > 38 || pos.Y > 0.01 {
		t.Errorf("with a wall on its own side it has ended at %v", pos)
	}
}

func TestATeleportTakesAVehiclesRidersAlongButNotARidersVehicle(t *testing.T) {
	t.Parallel()
	y := newYard()
	r := y.start(t, BadLink, XYZ(2, 0, 0))
	sled := put(r, y.sled, XYZ(0, 0.25, 0))
	sled.Board(r.Entity(0), 0)
	r.Wait(1)
	Must(t, sled.Teleport(physics.State{Pos: XYZ(30, 0.25, 30)}))
	r.Wait(1)
	if pos := r.OnScreen(0, r.Entity(0)).Pos; sled.Rider(0) != r.Entity(0) || pos.Sub(XYZ(30.4, 0.25, 30.3)).Len() > 0.02 {
		t.Errorf("its driver is %d, and the player is at %v", sled.Rider(0), pos)
	}
	r.Wait(3)
	r.World().Teleport(r.Entity(0), *Origin, 0)
	r.Wait(1)
	if sled.Rider(0) != 0 || r.Character(0).Pos != *Origin || sled.State().Pos.X < 29 {
		t.Errorf("its driver is %d, and the player is at %v", sled.Rider(0), r.Character(0).Pos)
	}
}

func TestARiderWhoseVehicleIsDespawnedWalksOn(t *testing.T) {
	t.Parallel()
	y := newYard()
	r := y.start(t, CleanLink, XYZ(2, 0, 0))
	sled := put(r, y.sled, XYZ(0, 0.25, 0))
	sled.Board(r.Entity(0), 0)
	r.Wait(1)
	r.World().Despawn(sled.Entity())
	north(r, 0)
	r.Wait(2)
	if pos := r.OnScreen(0, r.Entity(0)).Pos; pos.Z < 8 || pos.Y > 0.01 {
		t.Errorf("it is at %v", pos)
	}
}
