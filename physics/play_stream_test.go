package physics_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/physics"
)

func TestAKartIsDrivenOverChunksAndNeverDrawnUnderThoseThatAreMissing(t *testing.T) {
	t.Parallel()
	g, v, county := gait.NewGame("rally", "1"), physics.DefaultVehicle(), testlevels.County()
	v.TopSpeed, v.Coasting = 30, 0.5
	kind, at := newKart(g, v), XYZ(-700, testlevels.Ground(-700, 0)+1, 0)
	s := lab.Scenario{Seconds: 600, Link: BadLink, Players: []lab.Player{{Spawn: new(at.Add(XYZ(0, 0, 3)))}}}
	r := Start(t, s, lab.Options{Game: g, Level: county})
	r.RunUntil(3)
	kart, err := kind.Spawn(r.World(), physics.State{Pos: at, Rot: geom.AxisAngle(XYZ(0, 1, 0), math.Pi/2)})
	Must(t, err)
	if !kart.Board(r.Entity(0), 0) {
		t.Fatal("the player could not board")
	}
	r.Wait(2)
	setLoss := func(loss float64) {
		link := BadLink
		link.ChunkLoss = loss
		r.MustDo(lab.Action{Do: "link", Link: link})
	}
	c, unpredicted := r.Client(0), 0
	drive := func(seconds float64) {
		r.EveryFrame(seconds, func() {
			own, _ := c.Own()
			drawn, _ := r.View(0).Pose(kart.Entity())
			for _, pos := range []geom.Vec3{own.Pos, drawn.Pos} {
				if ground, _ := county.TerrainHeight(pos.X, pos.Z); pos.Y < ground {
					t.Fatalf("at %.2f s the player is drawn at %v and the kart at %v, and the ground is at %g", r.Now(), own.Pos, drawn.Pos, ground)
				}
			}
			if !own.Predicted {
				unpredicted++
			}
		})
	}
	r.MustDo(lab.Action{Do: "face", Yaw: 90})
	r.MustDo(lab.Action{Do: "move", Dir: East})
	began := r.Now()
	drive(12)
	if x := kart.State().Pos.X; x < -550 || unpredicted > 0 {
		t.Fatalf("it got to x = %g, with %d frames that were not predicted", x, unpredicted)
	}
	r.WantNoCorrection(began)

	setLoss(1)
	drive(35)
	if !c.Waiting() || unpredicted == 0 {
		t.Fatalf("it never rolled onto missing ground, and is at %v", kart.State().Pos)
	}
	setLoss(0)
	drive(10)
	began, unpredicted = r.Now(), 0
	drive(2)
	if c.Waiting() || unpredicted > 0 {
		t.Errorf("it has not recovered, at %v", kart.State().Pos)
	}
	r.WantNoCorrection(began)
}
