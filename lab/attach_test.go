package lab_test

import (
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
)

func (r *run) prop(at geom.Vec3, yaw float64) gait.Entity {
	e, err := r.world().Spawn()
	must(r.t, err)
	r.world().SetPose(e, gait.Pose{Pos: at, Yaw: yaw})
	return e
}

// wantOn checks for a while that every screen, and the room, has an entity on its mount.
func (r *run) wantOn(e gait.Entity, m gait.Mount, seconds float64) {
	r.t.Helper()
	for end := r.Now() + seconds; r.Now() < end; r.wait(0.013) {
		for i, w := range []gait.World{r.view(0), r.view(1), r.world()} {
			child, _ := w.Pose(e)
			parent, ok := w.Pose(m.Parent)
			if want := (geom.Frame{Pos: parent.Pos, Yaw: parent.Yaw}).World(m.Offset); !ok || child.Pos.Sub(want).Len() > 0.001 {
				r.t.Fatalf("at %.2f s, end %d has entity %d at %v, not %v", r.Now(), i, e, child.Pos, want)
			}
		}
	}
}

func TestACarriedThingIsInItsCarriersHandsOnEveryScreen(t *testing.T) {
	g := gait.NewGame("test", "")
	carried := gait.NewAttachment(g, "carried")
	s := pair(bad)
	s.Players[0].Bot = "romp"
	recorded(t, s, lab.Options{Game: g}, func(r *run) {
		r.RunUntil(2)
		crate, hands := r.prop(geom.Vec3{X: 3}, 0), gait.Mount{Parent: r.entity(0), Offset: geom.Vec3{Y: 1, Z: 0.5}}
		must(t, carried.Attach(r.world(), crate, hands))
		r.wait(1)
		r.wantOn(crate, hands, 6)
		r.wantNoCorrection(0)

		held, _ := r.world().Pose(crate)
		r.Session(0).Kick("")
		r.wait(1)
		_, attached := carried.Get(r.view(1), crate)
		if left, _ := r.view(1).Pose(crate); attached || left.Pos.Sub(held.Pos).Len() > rounding {
			t.Errorf("once its carrier had left it was at %v, not %v; attached: %t", left.Pos, held.Pos, attached)
		}
		r.do(lab.Action{Do: "leave"})
	})
}

func TestASitterRidesItsSeatWithOneCorrectionAndGetsOffByMoving(t *testing.T) {
	g := gait.NewGame("test", "")
	sitting, carried := gait.NewAttachment(g, "sitting"), gait.NewAttachment(g, "carried")
	r := start(t, pair(bad, runEast(1), stop(3)), lab.Options{Game: g})
	r.RunUntil(2)
	w := r.world()
	cart, _ := w.SpawnNPC(geom.Vec3{Z: -5}, 0)
	w.Steer(cart, gait.Input{Move: east, Yaw: 1})
	seat, cup := gait.Mount{Parent: cart, Offset: geom.Vec3{X: 1, Y: 0.5}, Loose: true}, r.prop(geom.Vec3{}, 0)
	hand := gait.Mount{Parent: r.entity(0), Offset: geom.Vec3{Y: 1, Z: 0.3}}
	must(t, sitting.Attach(w, r.entity(0), seat))
	must(t, carried.Attach(w, cup, hand))
	if sitting.Attach(w, cart, gait.Mount{Parent: cup}) == nil || sitting.Attach(w, cup, gait.Mount{Parent: gait.TheRoom}) == nil {
		t.Error("a loop, or a parent with no pose, was accepted")
	}
	r.wait(1)
	r.wantOn(r.entity(0), seat, 3)
	r.wantReasons("Attach or Detach")
	r.do(lab.Action{Do: "migrate"})
	r.wait(2)
	r.wantOn(cup, hand, 1)

	at := r.character(0).Pos
	r.do(lab.Action{Do: "move", Dir: geom.Vec2{Y: 1}})
	r.wait(2)
	if c := r.character(0); len(sitting.On(r.world(), cart)) != 0 || !c.Grounded || c.Pos.Z < at.Z+4 || c.Pos.X < at.X {
		t.Errorf("it sat at %v, and is now %+v", at, c)
	}
	r.wantOn(cup, hand, 1)
}
