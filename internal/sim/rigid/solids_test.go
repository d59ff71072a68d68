package rigid

import (
	"math"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// withPart has a floor at -9, and a part whose top is at 0.
func withPart(hz int, thickness float64, s level.Surface) *stage {
	part := level.Piece{Triangles: level.Cuboid(geom.Box{Min: v(-20, -thickness, -20), Max: v(20, 0, 20)}), Surface: s}
	return newStage(hz, must(level.Bake(level.Source{Triangles: floor(-9, 50), Pieces: []level.Piece{part}})))
}

func TestABodyGoesUpThroughAOneWaySolidAndRestsOnIt(t *testing.T) {
	t.Parallel()
	for _, hz := range []int{20, 60} {
		for _, thickness := range []float64{0.05, 1.5} {
			for _, shape := range []*Shape{ball(0.25), box(0.5, 0.5, 0.5)} {
				s := withPart(hz, thickness, level.Surface{OneWay: true})
				through, short, inside, fast := s.add(shape, v(0, -3, 0)), s.add(shape, v(3, -3, 3.1)), s.add(shape, v(6, -0.6, 0)), s.add(shape, v(9, 8, 0))
				through.Vel.Y, short.Vel.Y, fast.Vel.Y = 10, math.Sqrt(2*gravity*3.1), -60
				s.run(5)
				near(t, "the height of one thrown through", through.Pos.Y, 0.25, 0.006)
				near(t, "the height of one thrown down", fast.Pos.Y, 0.25, 0.006)
				near(t, "the height of one that fell short", short.Pos.Y, -8.75, 0.006)
				near(t, "the height of one that began inside", inside.Pos.Y, -8.75, 0.006)
				near(t, "how far the short one was knocked aside", short.Pos.Sub(v(3, 0, 3.1)).Ground().Len(), 0, 0.01)
			}
		}
	}
}

func TestAConveyorWakesAndCarriesABody(t *testing.T) {
	t.Parallel()
	s := withPart(60, 1, level.Surface{Conveyor: v(2, 0, 0)})
	b := s.add(box(0.5, 0.5, 0.5), v(0, 0.25, 0))
	b.Sleep()
	s.run(4)
	near(t, "its speed", b.Vel.Sub(v(2, 0, 0)).Len(), 0, 0.002)
	near(t, "its place", b.Pos.X, 8-2/(b.Friction*gravity), 0.05)
}

func TestABodySlidesFurtherOnIce(t *testing.T) {
	t.Parallel()
	for _, slippery := range []float64{0, 1} {
		s := withPart(60, 1, level.Surface{Slippery: slippery})
		b := s.add(box(0.5, 0.5, 0.5), v(0, 0.25, 0))
		b.Vel.X = 1
		s.run(5)
		want := 1 / (2 * b.Friction * gravity * (1 - 0.95*slippery))
		near(t, "its slide", b.Pos.X, want, 0.01+want/34) // a tick of braking on ice is only 17 steps of speed
	}
}

func TestABodyRidesATiltingPlatformUntilItSlides(t *testing.T) {
	t.Parallel()
	deck := level.Cuboid(geom.Box{Min: v(-3, -0.2, -3), Max: v(3, 0, 3)})
	path := geom.Curve{{Placement: geom.Placement{Yaw: 1}}, {Time: 6, Placement: geom.Placement{Yaw: 2}, Tilt: geom.Tilt{Z: 1.2}}}
	for _, hz := range tickRates {
		s := newStage(hz, bake(floor(-9, 50), level.Platform{Triangles: deck, Path: path, Driven: true}))
		b := s.add(box(0.5, 0.2, 0.5), path.At(0).World(v(2, 0.1, 0)))
		s.settle(t, 1)
		s.world.Platforms.AddDrive(s.world.Platforms.PlanDrive(1, 1, s.tick))
		s.run(1.5) // to 17°, which friction holds
		on, _ := s.world.Platforms.Find(1, s.tick)
		near(t, "its slip", on.Local(b.Pos).Sub(v(2, 0.1, 0)).Len(), 0, 0.04)
		near(t, "its height on the deck", on.Local(b.Pos).Y, 0.1, 0.006)
		s.run(8)
		near(t, "its height in the end", b.Pos.Y, -8.8, 0.11)
	}
}
