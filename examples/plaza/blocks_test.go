package plaza_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/examples/plaza"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
)

// openGround has nothing for some metres towards +Z, which players face.
var openGround = geom.Vec3{X: 12.5, Z: 0.5}

func (v *visit) blocks(w gait.World) []gait.Solid { return slices.Collect(v.Blocks.All(w)) }

func (v *visit) build(player int, want error) {
	v.t.Helper()
	v.want(v.Build.Send(v.view(player), plaza.Dye{Hue: 120}), want)
}

func TestAnotherPlayerClimbsABlock(t *testing.T) {
	t.Parallel()
	v := meet(t, openGround, openGround.Add(geom.Vec3{Z: 2}))
	v.Build.Send(v.view(0), plaza.Dye{Hue: 120})
	v.wait(0.05)
	if len(v.blocks(v.view(0))) != 1 || len(v.blocks(v.world())) != 0 {
		t.Fatal("its builder does not see it before the room does")
	}
	v.wait(1)
	seen := v.blocks(v.view(1))
	if len(seen) != 1 || seen[0].Data != 120 {
		t.Fatalf("the other sees %+v", seen)
	}

	before := v.Result().Corrections
	must(t, v.Do(lab.Action{Do: "move", Player: 1, Dir: geom.Vec2{Y: -0.5}}))
	must(t, v.Do(lab.Action{Do: "jump", Player: 1}))
	v.wait(0.7)
	must(t, v.Do(lab.Action{Do: "move", Player: 1}))
	v.wait(1)
	if at := where(v.world(), v.entity(1)); math.Abs(at.Y-seen[0].Pos.Y-0.5) > 0.01 || v.Result().Corrections != before {
		t.Errorf("it is at %v after %d corrections, and the block at %v", at, v.Result().Corrections-before, seen[0].Pos)
	}
}

func TestBlocksStackAsHighAsAPlayerReachesAndAnyoneKnocksThemDown(t *testing.T) {
	t.Parallel()
	v := meet(t, openGround, openGround.Add(geom.Vec3{Z: 2}))
	must(t, v.Do(lab.Action{Do: "face", Player: 1, Yaw: 180}))
	v.build(0, nil)
	v.build(0, nil)
	v.build(0, plaza.NoRoom)
	v.want(v.Knock.Send(v.view(1), none), nil)
	if left := v.blocks(v.view(0)); len(left) != 1 || left[0].Pos.Y > 1 {
		t.Errorf("%+v is left", left)
	}
	v.want(v.Knock.Send(v.view(1), none), nil)
	v.want(v.Knock.Send(v.view(1), none), plaza.NoBlock)
}

func TestBlocksGoWithTheirBuilder(t *testing.T) {
	t.Parallel()
	v := meet(t, openGround, openGround.Add(geom.Vec3{X: 2}))
	v.build(0, nil)
	v.build(1, nil)
	must(t, v.Do(lab.Action{Do: "leave"}))
	v.wait(2)
	if left := v.blocks(v.view(1)); len(left) != 1 || left[0].Builder != v.entity(1) {
		t.Errorf("%+v is left", left)
	}
}

func TestABlockCanBeKnockedDownBeforeTheRoomHasIt(t *testing.T) {
	t.Parallel()
	v := meet(t, openGround)
	v.Build.Send(v.view(0), plaza.Dye{})
	v.wait(0.07)
	v.want(v.Knock.Send(v.view(0), none), nil)
	if left := v.blocks(v.world()); len(left) != 0 {
		t.Errorf("%+v is left", left)
	}
}
