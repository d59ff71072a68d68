package physics_test

import (
	"fmt"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/physics"
)

// A boat has no wheels: the game's own forces float it and drive it, and its driver predicts them.
func ExampleKind_Forces_boat() {
	const water, draught, drag = 3, 0.3, 0.5 // the water's height, and how deep the boat sits, in metres; a rate per second

	g := gait.NewGame("lake", "1")
	boat := physics.NewKind(g, "boat", physics.Box(2, 0.8, 4), physics.Mass(400), physics.Damping(drag, 2))
	boat.Seats(geom.Vec3{Z: -1}, geom.Vec3{Z: 1})
	boat.Forces(func(f physics.Forces) {
		// Each corner floats a quarter of the weight at the draught, so the boat rights itself.
		for _, corner := range [...]geom.Vec3{{X: 1, Y: -0.4, Z: 2}, {X: -1, Y: -0.4, Z: 2}, {X: 1, Y: -0.4, Z: -2}, {X: -1, Y: -0.4, Z: -2}} {
			if at := f.World(corner); at.Y < water {
				lift := f.Gravity()*min(water-at.Y, 0.8)/draught - float64(3*f.VelocityAt(at).Y)
				f.PushAt(geom.Vec3{Y: lift * f.Mass() / 4}, at)
			}
		}
		// The keel resists going sideways, and the outboard motor swivels.
		s := f.State()
		left := s.Rot.Rotate(geom.Vec3{X: 1})
		f.Push(left.Scale(-3 * f.Mass() * s.Velocity.Dot(left)))
		if pedals, driven := f.Driver(); driven {
			thrust := geom.Heading(0.4 * pedals.Steer).Scale(1600 * pedals.Throttle).AtHeight(0)
			f.PushAt(s.Rot.Rotate(thrust), f.World(geom.Vec3{Z: -2}))
		}
	})
	var hull physics.Body
	g.OnSpawn(func(r *gait.Room, _ gait.Entity) {
		hull, _ = boat.Spawn(r, physics.State{Pos: geom.Vec3{Y: water}})
	})

	// Try it on a link with a round trip of 150 ms, which loses one packet in twenty.
	run, err := lab.New(lab.Scenario{
		Seconds: 30, Link: lab.Link{RTT: 0.15, Jitter: 0.03, Loss: 0.05}, Players: []lab.Player{{Spawn: &geom.Vec3{}}},
		At: []lab.Action{{Time: 3, Do: "move", Dir: geom.Vec2{Y: 1}}},
	}, lab.Options{Game: g})
	if err != nil {
		panic(err)
	}
	run.RunUntil(1)
	hull.Board(run.Client(0).View().Self(), 0)
	run.RunUntil(3)
	before := run.Client(0).Stats().Corrections
	run.RunUntil(15)
	fmt.Printf("it sits %.1f m deep, and makes %.0f m/s\n", water-(hull.State().Pos.Y-0.4), hull.State().Velocity.Z) // 1,600 N / 400 kg / 0.5
	fmt.Println("corrections under way:", run.Client(0).Stats().Corrections-before)
	// Output:
	// it sits 0.3 m deep, and makes 8 m/s
	// corrections under way: 0
}
