package physics_test

import (
	"testing"

	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/physics"
)

func TestNeighboursThatDoNotFitInAPacketTakeTurns(t *testing.T) {
	t.Parallel()
	y := newYard(func(y *yard) {
		settings := physics.DefaultSettings()
		settings.Predicted, settings.Radius = 128, 30
		physics.Tune(y.Game, settings)
	})
	r := y.start(t, BadLink, *Origin, XYZ(12, 0, 0))
	far := put(r, y.crate, XYZ(14, 0.5, 0))
	r.Wait(1)
	for i := range 100 {
		at := physics.State{Pos: XYZ(float64(i%10)-5, 4, float64(i/10)-5), Velocity: XYZ(0.1, 0.1, 0.1), Spin: XYZ(1, 2, float64(i%7))}
		_, err := physics.Spawn(r.World(), physics.Box(0.2, 0.3, 0.4), at, physics.GravityScale(0))
		Must(t, err)
	}
	r.Wait(1)
	far.SetVelocity(XYZ(6, 0, 0), XYZ(0, 0, 0))
	north(r, 1)
	r.Wait(0.5)
	halt(r, 1)
	r.Wait(2.5)
	if off := drawn(r, 0, far).Pos.Sub(far.State().Pos).Len(); off > 0.02 {
		t.Errorf("the far crate is drawn %.2f m from where it has stopped", off)
	}
	if off := r.OnScreen(0, r.Entity(1)).Pos.Sub(r.Character(1).Pos).Len(); off > 0.02 {
		t.Errorf("the far player is drawn %.2f m from where it has stopped", off)
	}
}
