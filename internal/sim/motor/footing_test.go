package motor_test

import (
	"math"
	"strconv"
	"testing"

	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

func TestIceIsSlowToStartAndToStopOn(t *testing.T) {
	eachHost(t, floor(0, 200), floor(0, 100), level.Surface{Slippery: 1}, func(t *testing.T, hz int, src level.Source) {
		for acceleration, grip := range map[float64]float64{0: 5, 40: 1 / (0.2 + 0.025)} {
			v := visit(t, hz, src, at(0, 0, 0), func(p *move.Params) { p.Acceleration = acceleration })
			v.hold(0.5, toward(0, move.Run))
			v.expect("the speed", v.Vel.X, grip/2, 0.01)
			v.hold(2, toward(0, move.Run))
			v.expect("the top speed", v.Vel.X, 6, 0)
			from := v.Pos.X
			v.hold(2, move.Input{})
			v.expect("the skid", v.Pos.X-from, 18/grip, 0.16)
			v.expect("the last speed", v.Vel.Len(), 0, 0)
		}
	})
}

func TestAConveyorCarriesAndIsInherited(t *testing.T) {
	eachHost(t, floor(0, 200), block(at(-20, -1, -1), at(20, 0, 1)), level.Surface{Conveyor: at(2, 0, 0)}, func(t *testing.T, hz int, src level.Source) {
		v := visit(t, hz, src, at(0, 0, 0), noInertia)
		v.hold(1, move.Input{})
		v.expect("the place after standing", v.Pos.X, 2, 0.01)
		if v.Locomotion != move.Idle {
			t.Errorf("it is drawn as %v", v.Locomotion)
		}
		v.hold(1, toward(180, 0))
		v.expect("the place after walking against it", v.Pos.X, 1, 0.02)

		v = visit(t, hz, src, at(0, 0, 0))
		v.hold(2, jumping)
		v.expect("the place after a jump", v.Pos.X, 4, 0.02)
		v.hold(10, move.Input{})
		v.expect("the place after its end", v.Pos.X, 20.1, 0.1)
		v.expect("the speed", v.Vel.Len(), 0, 0)
	})
}

func TestAConveyorTurnsWithItsPlatformAndStopsAtAWall(t *testing.T) {
	deck := solid(at(-9, -1, -9), at(9, 0, 9), level.Shuttle(at(0, 0, 0), at(0, 2, 0), 2, 0))
	deck.Surface.Conveyor = at(0, 0, 2)
	for i := range deck.Path {
		deck.Path[i].Yaw = math.Pi / 2
	}
	v := visit(t, 60, level.Source{Triangles: block(at(5, -5, -9), at(6, 9, 9)), Platforms: []level.Platform{deck}}, at(0, 0, 0))
	v.hold(1, move.Input{})
	v.expect("the distance from where it should be", v.Pos.Sub(at(2, 1, 0)).Len(), 0, 0.01)
	v.hold(3, move.Input{})
	v.expect("the place", v.Pos.X, 4.6, 0.002)
}

func TestAnEscalatorCarriesUpItsSlope(t *testing.T) {
	eachHost(t, floor(0, 50), profile(0, 0, 10, 5), level.Surface{Conveyor: at(2, 1, 0)}, func(t *testing.T, hz int, src level.Source) {
		v := visit(t, hz, src, at(1, 0.55, 0))
		v.hold(2, move.Input{}, func() { v.expect("the height over it", v.Pos.Y-v.Pos.X/2, 0.047, 0.003) })
		v.expect("the place", v.Pos.X, 5, float64(hz)/4096) // half a grid step a tick
	})
}

// BenchmarkStepAmongParts runs in a circle through a field of posts 4 m apart.
func BenchmarkStepAmongParts(b *testing.B) {
	for _, side := range []int{0, 10, 100} {
		src := level.Source{Triangles: floor(0, 500)}
		for i := range side * side {
			corner := at(float64(4*(i%side-side/2)), 0, float64(4*(i/side-side/2)))
			src.Pieces = append(src.Pieces, level.Piece{Triangles: block(corner, corner.Add(at(0.5, 2, 0.5)))})
		}
		l, err := level.Bake(src)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(strconv.Itoa(side*side), func(b *testing.B) {
			c := controller(b, l, 60)
			s := c.Place(at(2, 0, 2), 0)
			for tick := int64(0); b.Loop(); tick++ {
				c.SetTick(tick)
				c.Step(&s, toward(float64(tick%360), move.Run))
			}
		})
	}
}
