package physics_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
	"github.com/gaitnet/gait/room"
)

func atEachRate(t *testing.T, test func(t *testing.T, hz int)) {
	t.Parallel()
	for _, hz := range sweep.Size([]int{30, 128}, []int{30, 45, 60, 90, 128}) {
		t.Run(fmt.Sprint(hz, "Hz"), func(t *testing.T) { test(t, hz) })
	}
}

func TestAVehicleStandsAtItsRideHeightAndSagsUnderALoad(t *testing.T) {
	atEachRate(t, func(t *testing.T, hz int) {
		d := track{hz: hz, from: physics.State{Pos: XYZ(0, 1, 0)}}.park(t)
		d.sleeps()
		d.want("the ride height", d.pos().Y, rideHeight)
		d = track{hz: hz, load: kartMass * gravity}.park(t)
		d.sleeps()
		d.want("the sag under its weight again", rideHeight-d.pos().Y, gravity/(4*math.Pi*math.Pi*d.Frequency*d.Frequency))
	})
}

func TestAVehicleAcceleratesBrakesReversesAndCoasts(t *testing.T) {
	atEachRate(t, func(t *testing.T, hz int) {
		d := track{hz: hz}.board(t)
		d.pedals(1, 0)
		d.until("got up to speed", func() bool { return d.speed() > d.TopSpeed-0.01 })
		d.want("the run-up", d.pos().Z, d.TopSpeed*d.TopSpeed/2/d.Acceleration)
		d.Wait(1)
		d.want("the top speed", d.speed(), d.TopSpeed)

		d.pedals(-1, 0)
		d.until("braked", func() bool { return d.speed() < d.TopSpeed-0.1 })
		from, speed := d.pos().Z, d.speed()
		d.until("stopped", func() bool { return d.speed() <= 0 })
		d.want("the braking distance", d.pos().Z-from, speed*speed/2/d.Braking)
		d.Wait(1.5)
		d.want("the speed in reverse", -d.speed(), d.ReverseSpeed)

		d.pedals(0, 0)
		from = d.pos().Z
		d.sleeps()
		d.want("the coasting distance", from-d.pos().Z, d.ReverseSpeed*d.ReverseSpeed/2/d.Coasting)
		if math.Abs(d.pos().X) > 0.1 {
			t.Errorf("it has strayed to %v", d.pos())
		}
	})
}

func TestOnIceAVehicleBrakesAndTurnsNoHarderThanItsGrip(t *testing.T) {
	atEachRate(t, func(t *testing.T, hz int) {
		d := track{hz: hz, tune: func(v *physics.Vehicle) { v.Grip = 0.3 }}.board(t)
		d.pedals(-1, 0)
		d.Wait(0.1)
		d.kart.SetVelocity(XYZ(0, 0, 10), geom.Vec3{})
		from := d.pos().Z
		d.until("stopped", func() bool { return d.speed() <= 0 })
		d.want("the skid", d.pos().Z-from, 10*10/(2*d.Grip*gravity))

		d.pedals(1, 1)
		d.kart.SetVelocity(XYZ(0, 0, 14), geom.Vec3{})
		d.Wait(1)
		if change := d.kart.State().Velocity.Sub(XYZ(0, 0, 14)).Len(); change > 1.05*d.Grip*gravity || change < 1 {
			t.Errorf("in a second its velocity changed by %.2f m/s", change)
		}
	})
}

func TestAVehicleTurnsInItsCircleAndWiderAtSpeed(t *testing.T) {
	atEachRate(t, func(t *testing.T, hz int) {
		for _, top := range []float64{3, 16} {
			d := track{hz: hz, tune: func(v *physics.Vehicle) { v.TopSpeed = top }}.board(t)
			d.pedals(1, 1)
			d.Wait(4)
			d.want("the radius to the right", -d.speed()/d.kart.State().Spin.Y, max(d.TurnRadius, d.speed()*d.speed()/d.Cornering))
			if d.speed() < 0.9*top || d.slip() > 0.05*d.speed() {
				t.Errorf("it goes at %.2f m/s, and slips at %.2f", d.speed(), d.slip())
			}
		}
	})
}

func TestTheHandbrakeSwingsTheTailOutAndStopsTheVehicle(t *testing.T) {
	atEachRate(t, func(t *testing.T, hz int) {
		d := track{hz: hz}.board(t)
		d.pedals(1, 0)
		d.Wait(2)
		d.pedals(0, 1)
		d.MustDo(lab.Action{Do: "jump", Hold: 20})
		d.Wait(0.6)
		if d.slip() < 3 {
			t.Errorf("its tail slides at %.2f m/s", d.slip())
		}
		d.until("stopped", func() bool { return d.kart.State().Velocity.Len() < 0.01 && d.upright() > 0.99 })
	})
}

func TestAParkedVehicleSleepsOnASlope(t *testing.T) {
	atEachRate(t, func(t *testing.T, hz int) {
		tilt := geom.AxisAngle(XYZ(1, 0, 0), -math.Atan(0.4))
		for _, rot := range []geom.Quat{tilt, geom.AxisAngle(tilt.Rotate(XYZ(0, 1, 0)), 2)} {
			from := physics.State{Pos: XYZ(0, 4, 0).Add(tilt.Rotate(XYZ(0, rideHeight, 0))), Rot: rot}
			d := track{hz: hz, Source: level.Source{Triangles: ramp(9, -10, 10, 8)}, from: from}.park(t)
			d.sleeps()
			if slid := d.pos().Sub(from.Pos).Len(); slid > 0.3 || rot == tilt && slid > 0.03 {
				t.Errorf("it slid %.3f m", slid)
			}
		}
	})
}

func TestAParkedVehicleSleepsWithALoad(t *testing.T) {
	atEachRate(t, func(t *testing.T, hz int) {
		d := track{hz: hz}.park(t)
		crate := put(d.Run, d.crate, XYZ(0, 1.3, 0))
		d.until("slept", func() bool { return d.kart.State().Asleep && crate.State().Asleep })
		d.want("the crate's height", crate.State().Pos.Y, rideHeight+0.2+0.5)
	})
}

func TestDrivingAllocatesNothing(t *testing.T) {
	g := gait.NewGame("garage", "")
	kind := newKart(g, physics.DefaultVehicle())
	rm, err := room.New(room.Config{Game: g, Level: OnWideFloor(t, level.Source{})})
	Must(t, err)
	driver, err := rm.World().SpawnNPC(XYZ(2, 0, 0), 0)
	Must(t, err)
	kart, err := kind.Spawn(rm.World(), physics.State{Pos: XYZ(0, rideHeight, 0)})
	Must(t, err)
	kart.Board(driver, 0)
	rm.World().Steer(driver, gait.Input{Move: geom.Heading(0.5)})
	now := time.Duration(0)
	second := func() {
		for range 60 {
			now += time.Second / 60
			rm.Tick(now)
		}
	}
	second()
	if allocations := testing.AllocsPerRun(2, second); allocations > 0 || kart.State().Velocity.Len() < 10 {
		t.Errorf("%v allocations in a second, at %v", allocations, kart.State().Velocity)
	}
}

func TestAVehicleFollowsWhatItIsParkedOn(t *testing.T) {
	t.Parallel()
	for name, remove := range map[string]func(*drive, physics.Body){
		"despawned":  func(d *drive, slab physics.Body) { d.World().Despawn(slab.Entity()) },
		"teleported": func(_ *drive, slab physics.Body) { Must(t, slab.Teleport(physics.State{Pos: XYZ(20, 0.25, 0)})) },
		"pulled out": func(_ *drive, slab physics.Body) { slab.SetVelocity(XYZ(25, 0, 0), geom.Vec3{}) },
	} {
		d := track{from: physics.State{Pos: XYZ(0, 1.2, 0)}}.park(t)
		d.World().Teleport(d.Entity(0), XYZ(0, 0, -40), 0)
		slab := put(d.Run, d.crate, XYZ(0, 0.25, 0), physics.Shaped(physics.Box(2, 0.5, 3)), physics.Mass(500))
		d.sleeps()
		d.Wait(1)
		d.want("its height on the slab", d.pos().Y, 0.5+rideHeight)
		if !slab.State().Asleep || !d.kart.State().Asleep {
			t.Error("the two keep each other awake")
		}
		remove(d, slab)
		d.Wait(2)
		d.want("its height with the slab "+name, d.pos().Y, rideHeight)
	}
}

func TestAVehicleRidesPlatforms(t *testing.T) {
	t.Parallel()
	for name, path := range DeckPaths {
		deck := level.Platform{Name: name, Triangles: Box(XYZ(-4, 0, -4), XYZ(4, 0.2, 4)), Path: path, Driven: true}
		d := track{Source: level.Source{Platforms: []level.Platform{deck}}, from: physics.State{Pos: XYZ(1, 0.2+rideHeight, 0)}}.park(t)
		d.sleeps()
		start := d.pos()
		d.World().Drive(name, 0.5)
		d.Wait(path.Duration()/2 + 1)
		if want := path.At(path.Duration() / 2).World(start); d.pos().Sub(want).Len() > 0.25 {
			t.Errorf("the %s left it at %v, want %v", name, d.pos(), want)
		}
		d.WantNoCorrection(1.5)
	}
}

func TestAVehicleTakesKerbsRampsAndSwervesUpright(t *testing.T) {
	atEachRate(t, func(t *testing.T, hz int) {
		course := slices.Concat(Box(XYZ(-9, 0, 3), XYZ(9, 0.15, 6)), Box(XYZ(0.2, 0, 16), XYZ(9, 0.15, 18)), ramp(9, 30, 36, 1.5))
		d := track{hz: hz, Source: level.Source{Triangles: course}}.board(t)
		highest, lean := 0.0, 1.0
		watch := func() { highest, lean = max(highest, d.pos().Y), min(lean, d.upright()) }
		d.pedals(1, 0)
		d.EveryFrame(5.5, watch)
		if d.pos().Z < 65 || highest < 2.2 {
			t.Errorf("it has got to %v, and flew %.2f m high", d.pos(), highest)
		}
		for i := range 8 {
			d.pedals(float64(1-i/6*2), float64(i%2*2-1))
			d.EveryFrame(0.5, watch)
		}
		if lean < 0.8 {
			t.Errorf("it tilted by %.0f degrees", geom.Degrees(math.Acos(lean)))
		}
	})
}

func TestAVehiclePushesBackOnWhatItDrivesOver(t *testing.T) {
	t.Parallel()
	d := track{from: physics.State{Pos: XYZ(0, 0.2+rideHeight, 0)}}.park(t)
	raft := put(d.Run, d.crate, XYZ(0, 0.1, 0), physics.Shaped(physics.Box(2, 0.2, 12)), physics.Mass(2*kartMass), physics.Friction(0))
	d.kart.Board(d.Entity(0), 0)
	d.Wait(1)
	d.pedals(1, 0)
	d.Wait(0.6)
	d.want("the raft's recoil", -raft.State().Velocity.Z, d.speed()/2)
}

func TestAPedalRightsAnOverturnedVehicle(t *testing.T) {
	atEachRate(t, func(t *testing.T, hz int) {
		for _, rot := range []geom.Quat{geom.AxisAngle(XYZ(0, 0, 1), math.Pi), geom.AxisAngle(XYZ(0, 0, 1), -math.Pi/2), geom.AxisAngle(XYZ(1, 0, 0), math.Pi/2)} {
			d := track{hz: hz, from: physics.State{Pos: XYZ(0, 1.1, 0), Rot: rot}}.board(t)
			d.sleeps()
			if d.upright() > 0.1 {
				t.Fatal("it got up unaided")
			}
			d.pedals(1, 0)
			d.Wait(3)
			if d.upright() < 0.99 || d.speed() < 5 {
				t.Errorf("from %v it has got to %+v", rot, d.kart.State())
			}
		}
	})
}

func TestAClientPosesAVehiclesWheels(t *testing.T) {
	t.Parallel()
	d := track{Source: level.Source{Triangles: Box(XYZ(0.3, 0, 0.4), XYZ(1, 0.1, 1))}, tune: func(v *physics.Vehicle) { v.TopSpeed = 2 }}.board(t)
	var poser physics.WheelPoser
	pose := func() []physics.WheelPose { return poser.Pose(d.View(0), drawn(d.Run, 0, d.kart)) }
	p := drawn(d.Run, 0, d.kart)
	for i, ground := range []float64{0.1, 0, 0, 0} {
		d.want("a hub's height", p.Pos.Add(p.Rot.Rotate(pose()[i].Pos)).Y, ground+d.Wheels[i].Radius)
	}
	d.pedals(1, -1)
	d.EveryFrame(2, func() { pose() })
	before := pose()[3].Spin
	d.EveryFrame(0.3, func() { pose() })
	wheels := pose()
	d.want("the inner wheel's angle", wheels[0].Steer, math.Atan(1.5/(d.TurnRadius-0.65)))
	d.want("the outer wheel's angle", wheels[1].Steer, math.Atan(1.5/(d.TurnRadius+0.65)))
	d.want("the spin", geom.WrapAngle(wheels[3].Spin-before), 0.3*d.speed()/wheels[3].Radius)
}

func TestABadVehicleIsRefused(t *testing.T) {
	t.Parallel()
	for want, change := range map[string]func(*physics.Vehicle){
		"its number of wheels is 0":  func(v *physics.Vehicle) { *v = physics.Vehicle{} },
		"its number of wheels is 16": func(v *physics.Vehicle) { v.Wheels = slices.Repeat(v.Wheels, 4) },
		"Grip is NaN":                func(v *physics.Vehicle) { v.Grip = math.NaN() },
		"wheel 1's Radius is 0":      func(v *physics.Vehicle) { v.Wheels[1].Radius = 0 },
		"wheel 2 is at":              func(v *physics.Vehicle) { v.Wheels[2].Pos.X = 9 },
		"Handbrake must be":          func(v *physics.Vehicle) { v.Handbrake = 1 << 7 },
		"no wheel is Driven":         func(v *physics.Vehicle) { v.Wheels = slices.Repeat([]physics.Wheel{{Radius: 1}}, 3) },
	} {
		g, v := gait.NewGame("garage", ""), physics.DefaultVehicle()
		change(&v)
		newKart(g, v)
		if err := g.Err(); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), `"kart"`) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAVehiclesTuningIsPartOfTheGamesHash(t *testing.T) {
	t.Parallel()
	hash := func(radius float64) any {
		g, v := gait.NewGame("garage", ""), physics.DefaultVehicle()
		v.Wheels[3].Radius = radius
		newKart(g, v)
		Must(t, g.Err())
		return world.Open((*world.Game)(g)).Hash
	}
	if first := hash(0.3); first != hash(0.3) || first == hash(0.31) {
		t.Error("the hash does not follow the tuning")
	}
}
