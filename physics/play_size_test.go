package physics_test

import (
	"math"
	"testing"

	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/physics"
)

func TestABodyStopsACharacterAtItsOwnRadius(t *testing.T) {
	t.Parallel()
	for _, radius := range []float64{0.15, 0.9} {
		y := newYard()
		r := Start(t, lab.Scenario{Seconds: 9, Link: BadLink, Players: []lab.Player{{Spawn: Origin, Radius: radius}}}, lab.Options{Game: y.Game})
		r.RunUntil(1.5)
		put(r, y.crate, XYZ(0, 2, 5), physics.Fixed(), physics.Shaped(physics.Box(4, 4, 2)))
		r.Wait(1)
		north(r, 0)
		r.Wait(3)
		if z := r.Character(0).Pos.Z; math.Abs(z+radius-4) > 0.01 {
			t.Errorf("with a radius of %g it stops at %g", radius, z)
		}
		r.WantNoCorrection(2.5)
	}
}

func TestARiderThatHasGrownGetsOutClearOfItsVehicle(t *testing.T) {
	t.Parallel()
	const radius = 1.2
	r, kart := newYard().seatedInKart(t)
	e := r.Entity(0)
	r.World().Ahead(func() { Must(t, r.World().SetParams(e, func(p *move.Params) { p.Resize(radius, 3) })) })
	r.Wait(1)
	if got := r.World().ParamsOf(e).Radius; got != radius || kart.Rider(0) != e {
		t.Fatalf("in its seat it has a radius of %g, and the driver is %d", got, kart.Rider(0))
	}
	kart.Alight(e)
	for range 60 {
		r.Wait(1.0 / 60)
		at := r.Character(0).Pos
		if hits := r.World().Sight(e).Overlap(at.Add(XYZ(0, radius, 0)), radius-0.02); kart.Rider(0) == 0 && len(hits) > 0 {
			t.Fatalf("at %v it is inside the kart: %v", at, hits)
		}
	}
	if kart.Rider(0) != 0 || len(r.World().Sight(e).Overlap(r.Character(0).Pos.Add(XYZ(0, radius, 0)), radius+0.5)) != 1 {
		t.Errorf("it is at %v, and not beside the kart", r.Character(0).Pos)
	}
}
