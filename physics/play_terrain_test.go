package physics_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
)

// downs is rolling ground 10 m up, with seams between its tiles at x = 0 and z = 0.
func downs(t *testing.T, height func(x, z float64) float64) level.Source {
	h, err := level.NewHeightfield(geom.Box{Min: XYZ(-64, 5, -64), Max: XYZ(64, 15, 192)}, 1, height)
	Must(t, err)
	return level.Source{Terrain: h}
}

func TestAVehicleDrivesOverTerrain(t *testing.T) {
	t.Parallel()
	height := func(_, z float64) float64 { return 11 - math.Cos(z/12) }
	d := track{Source: downs(t, height), from: physics.State{Pos: XYZ(0, 10+rideHeight, 0)}}.board(t)
	d.pedals(1, 0)
	d.until("crossed two tiles", func() bool {
		if over := d.pos().Y - height(0, d.pos().Z); math.Abs(over-rideHeight) > 0.2 || d.upright() < 0.98 {
			t.Fatalf("it is %.2f m over the ground: %+v", over, d.kart.State())
		}
		return d.pos().Z > 80
	})
}
