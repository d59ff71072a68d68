package physics_test

import (
	"math"
	"testing"

	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
)

func TestAForceThatEqualsABodysWeightHoldsItStill(t *testing.T) {
	atEachRate(t, func(t *testing.T, hz int) {
		y := newYard()
		drone := physics.NewKind(y.Game, "drone", physics.Sphere(0.5))
		drone.Forces(func(f physics.Forces) { f.Push(XYZ(0, f.Mass()*f.Gravity(), 0)) })
		r := Start(t, lab.Scenario{Seconds: 60, Room: lab.Room{TickHz: hz}, Players: []lab.Player{{}}}, lab.Options{Game: y.Game, Level: level.Flat()})
		b := put(r, drone, XYZ(0, 3, 3))
		r.Wait(10)
		if pos := b.State().Pos; math.Abs(pos.Y-3) > 0.01 {
			t.Errorf("from 3 m up it has gone to %v", pos)
		}
	})
}

func TestABodyFarAboveItsOriginHasNotFallenOut(t *testing.T) {
	t.Parallel()
	y := newYard()
	kind := physics.NewKind(y.Game, "offset", physics.Compound(physics.Part{Shape: physics.Box(1, 1, 1), Pos: XYZ(0, 60, 0)}))
	r := y.start(t, CleanLink, XYZ(-9, 0, 0))
	b := put(r, kind, XYZ(0, -58, 0))
	r.Wait(3)
	if _, there := physics.Find(r.World(), b.Entity()); !there {
		t.Error("it lay on the floor, and was despawned")
	}
}
