package solids_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

func TestAJumpClearsARampThatIsAConveyor(t *testing.T) {
	t.Parallel()
	grade := math.Tan(geom.Radians(40))
	for _, c := range []struct {
		authority string
		belt      float64
	}{{"predicted", 4}, {"predicted", -2}, {"owner", 4}} {
		s, scenario := newSite(gait.SolidRules{}), Solo(BadLink, RunEast(2), lab.Action{Time: 4, Do: "jump"})
		scenario.Players[0].Authority = c.authority
		r := Start(t, scenario, s.on(level.Flat()))
		s.add(t, r, gait.Solid{
			Placement: geom.Placement{Pos: XYZ(53, 50*grade, 0), Yaw: math.Pi / 2}, Size: XYZ(8, 100*grade, 100),
			Ramp: true, Surface: level.Surface{Conveyor: XYZ(0, 0, c.belt)},
		})
		r.RunUntil(6)
		rows, clearance := r.Truth(0, 3.9), 0.0
		for _, row := range rows {
			moved := row.Pos.Sub(rows[0].Pos)
			clearance = max(clearance, moved.Y-moved.X*grade)
		}
		if clearance < 0.3 || clearance > 1.3 {
			t.Errorf("%+v: it cleared the ramp by %.2f m", c, clearance)
		}
		r.WantNoCorrection(0)
	}
}
