package physics_test

import (
	"testing"

	"github.com/gaitnet/gait"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/physics"
)

func TestABodyThatSleepsInsideItsThrowerIsSolidOnceThatHasLeft(t *testing.T) {
	t.Parallel()
	var drop *gait.PredictedCommand[gait.None, gait.None]
	y := newYard(func(y *yard) {
		drop = gait.NewPredictedCommand[gait.None, gait.None](y.Game, "drop")
		drop.Handle(func(s *gait.Step, _ gait.None) error {
			y.crate.Throw(s, physics.State{Pos: XYZ(0, 0.6, 0)})
			return nil
		})
	})
	r := y.start(t, BadLink, *Origin)
	drop.Send(r.View(0), gait.None{})
	r.Wait(2)
	north(r, 0)
	r.Wait(1)
	r.MustDo(lab.Action{Do: "move", Dir: XYZ(0, 0, -1).Ground(), Run: true})
	r.Wait(3)
	pushed := 0
	for b := range y.crate.All(r.World()) {
		if b.State().Pos.Z < -1 {
			pushed++
		}
	}
	if pushed != 1 || len(r.Corrections(0)) != 0 {
		t.Errorf("on its way back it pushed %d crates, with %d corrections", pushed, len(r.Corrections(0)))
	}
}

func TestABodyOnAHeadFallsWhenItsCharacterGoes(t *testing.T) {
	t.Parallel()
	for _, leave := range []lab.Action{{Do: "teleport", To: new(XYZ(20, 0, 0))}, {Do: "leave"}, {Do: "move", Crouch: true}} {
		y := newYard()
		r := y.start(t, BadLink, *Origin)
		crate := put(r, y.crate, XYZ(0, 2.31, 0))
		r.Wait(2)
		before := crate.State().Pos.Y
		r.MustDo(leave)
		r.Wait(2)
		if after := crate.State().Pos.Y; before < 2.2 || after > before-0.3 {
			t.Errorf("%s took it from %.2f m up to %.2f m", leave.Do, before, after)
		}
	}
}
