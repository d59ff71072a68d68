package physics_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
)

const (
	gravity    = 9.81
	kartMass   = 200
	rideHeight = 0.45
)

func newKart(g *gait.Game, v physics.Vehicle) *physics.Kind {
	k := physics.NewKind(g, "kart", physics.Box(1.3, 0.4, 2.1), physics.Mass(kartMass), physics.Friction(0.3))
	k.Seats(XYZ(0, 0, -0.2))
	k.Vehicle(v)
	return k
}

// track says what a test drive has. Its zero value is the default kart, standing at the origin of a wide floor.
type track struct {
	level.Source
	hz   int
	from physics.State
	// load presses the kart down, in newtons.
	load float64
	tune func(*physics.Vehicle)
}

// drive is a kart, and a player who starts beside it.
type drive struct {
	*Run
	*yard
	physics.Vehicle
	kart physics.Body
}

func (tr track) park(t *testing.T) *drive {
	d := &drive{yard: newYard(), Vehicle: physics.DefaultVehicle()}
	if tr.tune != nil {
		tr.tune(&d.Vehicle)
	}
	kind := newKart(d.Game, d.Vehicle)
	kind.Forces(func(f physics.Forces) { f.Push(XYZ(0, -tr.load, 0)) })
	if tr.from.Pos == (geom.Vec3{}) {
		tr.from.Pos.Y = rideHeight
	}
	s := lab.Scenario{Seconds: 600, Room: lab.Room{TickHz: tr.hz}, Players: []lab.Player{{Spawn: new(tr.from.Pos.Add(XYZ(-2, 0, 0))), Trace: new(false)}}}
	d.Run = Start(t, s, lab.Options{Game: d.Game, Level: OnWideFloor(t, tr.Source), Unchecked: true})
	d.RunUntil(0.5)
	var err error
	d.kart, err = kind.Spawn(d.World(), tr.from)
	Must(t, err)
	return d
}

func (tr track) board(t *testing.T) *drive {
	d := tr.park(t)
	if !d.kart.Board(d.Entity(0), 0) {
		t.Fatal("the player could not board")
	}
	d.Wait(1)
	return d
}

// pedals holds the keys of a driver who looks north.
func (d *drive) pedals(throttle, steer float64) {
	d.MustDo(lab.Action{Do: "face"})
	d.MustDo(lab.Action{Do: "move", Dir: geom.Vec2{X: -steer, Y: throttle}})
}

func (d *drive) pos() geom.Vec3                 { return d.kart.State().Pos }
func (d *drive) axis(local geom.Vec3) geom.Vec3 { return d.kart.State().Rot.Rotate(local) }
func (d *drive) upright() float64               { return d.axis(XYZ(0, 1, 0)).Y }
func (d *drive) speed() float64                 { return d.kart.State().Velocity.Dot(d.axis(XYZ(0, 0, 1))) }

// slip is how fast the rear axle goes sideways.
func (d *drive) slip() float64 {
	s := d.kart.State()
	return math.Abs(s.Velocity.Add(s.Spin.Cross(d.axis(XYZ(0, 0, -0.75)))).Dot(d.axis(XYZ(1, 0, 0))))
}

func (d *drive) until(what string, done func() bool) {
	d.T.Helper()
	for deadline := d.Now() + 10; !done(); d.Wait(0.004) {
		if d.Now() > deadline {
			d.T.Fatalf("it never %s: %+v", what, d.kart.State())
		}
	}
}

func (d *drive) sleeps() {
	d.T.Helper()
	d.until("slept", func() bool { return d.kart.State().Asleep })
}

// want checks a figure to within 5%.
func (d *drive) want(what string, got, want float64) {
	d.T.Helper()
	d.T.Logf("%s: %.3f, against %.3f", what, got, want)
	if !(math.Abs(got-want) <= 0.05*math.Abs(want)) {
		d.T.Errorf("%s is %.3f, want %.3f", what, got, want)
	}
}

// ramp rises northwards.
func ramp(half, from, to, height float64) []level.Triangle {
	a, b, c, d := XYZ(-half, 0, from), XYZ(half, 0, from), XYZ(half, height, to), XYZ(-half, height, to)
	return []level.Triangle{{a, c, b}, {a, d, c}}
}
