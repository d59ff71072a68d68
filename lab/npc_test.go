package lab_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// watching is a room with one player, off to the side.
func watching(t *testing.T, link lab.Link, o lab.Options) *run {
	r := start(t, lab.Scenario{Seconds: 100, Link: link, Players: []lab.Player{{Spawn: &geom.Vec3{Z: 15}}}}, o)
	r.RunUntil(2)
	return r
}

func (r *run) newNPC(pos geom.Vec3) gait.Entity {
	r.t.Helper()
	e, err := r.world().SpawnNPC(pos, 0)
	must(r.t, err)
	return e
}

func (r *run) newProp(pos geom.Vec3) gait.Entity {
	e := r.spawn()
	r.world().SetPose(e, gait.Pose{Pos: pos})
	return e
}

// wantSeenAt checks where the room has an entity, and that player 0 draws it there.
func (r *run) wantSeenAt(e gait.Entity, want geom.Vec3, within float64) {
	r.t.Helper()
	pose, _ := r.world().Pose(e)
	if drawn := r.onScreen(0, e).Pos; !(pose.Pos.Sub(want).Len() <= within) || drawn.Sub(pose.Pos).Len() > rounding {
		r.t.Errorf("at %g s entity %d is at %v and drawn at %v, not %v", r.Now(), e, pose.Pos, drawn, want)
	}
}

func TestASteeredNPCWalksCollidesAndGlidesOnScreen(t *testing.T) {
	r := watching(t, bad, walled(t))
	npc := r.newNPC(xyz(0, 2, 0))
	r.world().Steer(npc, gait.Input{Move: east, Yaw: 1, Buttons: move.Run})
	r.world().Steer(npc, gait.Input{Yaw: math.NaN()})
	r.wait(1)
	last := r.onScreen(0, npc)
	r.everyFrame(0.5, func() {
		now := r.onScreen(0, npc)
		if math.Abs(now.Pos.X-last.Pos.X-0.1) > 0.02 || now.Kind != gait.NPC || now.Locomotion == move.Idle || math.Abs(now.Yaw-1) > 0.01 {
			t.Fatalf("it is drawn as %+v, after %v", now, last.Pos)
		}
		last = now
	})
	r.wait(2)
	r.wantSeenAt(npc, xyz(9.6, 0, 0), 0.01)
}

func TestAPropStaysWhereItIsSetGlidesAndCuts(t *testing.T) {
	r := watching(t, bad, lab.Options{})
	prop := r.newProp(xyz(0, 5, 0))
	r.wait(1)
	r.wantSeenAt(prop, xyz(0, 5, 0), 0)
	x, last := 0.0, r.onScreen(0, prop)
	r.everyFrame(1, func() {
		x += 0.05
		r.world().SetPose(prop, gait.Pose{Pos: xyz(x, 5, 0), Yaw: 2})
		now := r.onScreen(0, prop)
		if now.Pos.Sub(last.Pos).Len() > 0.11 || now.Kind != gait.Prop || now.Cut != last.Cut {
			t.Fatalf("it is drawn as %+v, after %v", now, last.Pos)
		}
		last = now
	})
	r.wait(1)
	r.wantSeenAt(prop, xyz(3, 5, 0), 0.001)
	r.world().Teleport(prop, xyz(4, 5, 0), 1)
	r.everyFrame(1, func() {
		if x := r.onScreen(0, prop).Pos.X; x != 3 && x != 4 {
			t.Fatalf("it slides through %g", x)
		}
	})
	r.world().Impulse(prop, east, 1, 10)
	if r.wait(1); math.Abs(r.onScreen(0, prop).Yaw-1) > 0.01 {
		t.Errorf("it faces %g", r.onScreen(0, prop).Yaw)
	}
}

func TestNPCsAndPropsAreShovedAndLaunched(t *testing.T) {
	r := watching(t, clean, walled(t))
	w := r.world()
	all := []gait.Entity{r.newNPC(*origin), r.newProp(*origin), r.newNPC(*origin), r.newProp(xyz(0, 2, 0))}
	w.SetPose(all[2], gait.Pose{})
	for _, step := range []struct {
		shove   func(gait.Entity)
		x, high float64
	}{
		{func(e gait.Entity) { w.Impulse(e, east, 3, 10) }, 3, 2},
		{func(e gait.Entity) { w.Impulse(e, east, 30, 50) }, 9.6, 2},
		{func(e gait.Entity) { w.Launch(e, xyz(0, 5, 0)) }, 9.6, 0},
	} {
		for _, e := range all {
			step.shove(e)
		}
		r.wait(0.5)
		if pose, _ := w.Pose(all[1]); (pose.Pos.Y > 1) != (step.high == 0) {
			t.Errorf("half a second on, the prop is at %v", pose.Pos)
		}
		r.wait(2)
		for _, e := range all[:3] {
			r.wantSeenAt(e, xyz(step.x, 0, 0), 0.002)
		}
		r.wantSeenAt(all[3], xyz(step.x, step.high, 0), 0.002)
	}
}

func TestNPCsAndPropsRidePlatforms(t *testing.T) {
	for name, path := range deckPaths {
		r := watching(t, bad, lab.Options{Level: deckOn(t, path)})
		deck, _ := r.world().Platform("deck")
		place := xyz(2, 0.2, 1)
		npc, prop, shoved := r.newNPC(deck.World(place)), r.newProp(deck.World(place)), r.newProp(deck.World(place))
		r.world().Steer(prop, gait.Input{})
		r.world().Impulse(shoved, east, 0.5, 5)
		r.wait(1)
		places := map[gait.Entity]geom.Vec3{npc: place, prop: place, shoved: place.Add(deck.Unrotate(xyz(0.5, 0, 0)))}
		r.everyFrame(8, func() {
			for e, place := range places {
				if at := r.onDeck(0, e); at.Sub(place).Len() > 0.02 {
					t.Fatalf("%s: at %.2f s entity %d is drawn at %v on it", name, r.Now(), e, at)
				}
			}
		})
	}
}

func TestAnNPCTakesAPlayersSteps(t *testing.T) {
	g := gait.NewGame("test", "")
	flight := addFlight(g)
	g.Trigger("portal", portalAt5)
	r := watching(t, clean, lab.Options{Game: g})
	npc, prop := r.newNPC(*origin), r.newProp(xyz(5, 0, 0))
	flight.Steer(r.world(), npc, wings{On: true})
	r.world().SetSpeed(npc, 2)
	r.world().Steer(npc, gait.Input{Move: east})
	r.wait(1)
	if c := r.onScreen(0, npc); c.Mode != "fly" || c.Pos.X < 100 {
		t.Errorf("it is drawn as %+v", c)
	}
	r.wantSeenAt(prop, xyz(5, 0, 0), 0)
}

func TestShotsHitAnNPCAsDrawnAndPassThroughAProp(t *testing.T) {
	g := gait.NewGame("test", "")
	gun := gait.NewHitscan(g, "gun", gait.Weapon{})
	r := watching(t, lab.Link{RTT: 0.2}, lab.Options{Game: g})
	npc, hits := r.newNPC(xyz(-6, 0, 0)), []gait.Entity{}
	r.newProp(xyz(0, 0, 14.5))
	r.world().Steer(npc, gait.Input{Move: east, Buttons: move.Run})
	r.wait(0.6)
	for _, aside := range []float64{-0.42, -0.38, 0.38, 0.42} {
		to := r.onScreen(0, npc).Pos.Add(xyz(0, chest, 0)).Sub(r.view(0).Sight().Eye())
		aim := gait.Aim{Yaw: to.Ground().Yaw() + math.Asin(aside/to.Ground().Len()), Pitch: math.Atan2(to.Y, to.Ground().Len())}
		gun.Fire(r.view(0), aim).Then(func(s gait.Shot, _ error) { hits = append(hits, s.Hit.Entity) })
		r.wait(0.21)
	}
	if r.wait(1); !slices.Equal(hits, []gait.Entity{0, npc, npc, 0}) {
		t.Errorf("the shots hit %v", hits)
	}
}

func TestNPCsMayComeAndGoInsideHooks(t *testing.T) {
	g, crushed := gait.NewGame("test", ""), 0
	var doomed []gait.Entity
	g.Trigger("pit", gait.Trigger{Boxes: across(5, 6), Outcome: func(r *gait.Room, _ gait.Entity, _ level.Marker) {
		for _, e := range doomed {
			r.Despawn(e)
		}
		_, err := r.SpawnNPC(xyz(-20, 0, 0), 0)
		must(t, err)
	}})
	g.Trigger("also", gait.Trigger{Boxes: across(5, 6), Outcome: func(*gait.Room, gait.Entity, level.Marker) { t.Error("an outcome ran for one that had gone") }})
	g.OnCrush(func(r *gait.Room, e gait.Entity, _ string) { r.Despawn(e) })
	g.OnCrush(func(*gait.Room, gait.Entity, string) { crushed++ })
	press := level.Platform{Triangles: boxFrom(xyz(-2, 0, -2), xyz(2, 2, 2)), Path: steadily(xyz(-20, 9, 0), xyz(-20, 0, 0), 8)}
	r := watching(t, clean, lab.Options{Game: g, Level: onWideFloor(t, level.Source{Platforms: []level.Platform{press}})})
	for range 3 {
		doomed = append(doomed, r.newNPC(*origin))
		r.world().Steer(doomed[len(doomed)-1], gait.Input{Move: east})
	}
	r.wait(3)
	if others := r.Client(0).Others(); len(others) != 1 || others[0].Pos.X != -20 {
		t.Errorf("after the pit: %+v", others)
	}
	if r.wait(4); len(r.Client(0).Others()) != 0 || crushed != 0 {
		t.Errorf("after the press: %+v, and %d later hooks", r.Client(0).Others(), crushed)
	}
}

func TestAnNPCOrAPropThatFallsOutGoesHome(t *testing.T) {
	r := watching(t, clean, lab.Options{Level: onWideFloor(t, level.Source{})})
	home := xyz(299, 0, 0)
	all := []gait.Entity{r.newNPC(home), r.newProp(home)}
	for _, e := range all {
		r.world().Impulse(e, east, 3, 10)
	}
	r.wait(1.5)
	if !slices.ContainsFunc(r.Client(0).Others(), func(c client.Character) bool { return c.Pos.Y < -2 }) {
		t.Error("nobody fell")
	}
	r.wait(3)
	for _, e := range all {
		r.wantSeenAt(e, home, 0)
	}
}

func TestAPlayerSeesAPropThatItOwns(t *testing.T) {
	g, trait := shod()
	r := watching(t, clean, lab.Options{Game: g})
	pet, err := r.world().SpawnFor(r.entity(0))
	must(t, err)
	trait.Grant(r.world(), pet, func(*boots) { t.Error("it has a character's trait") })
	r.world().SetPose(pet, gait.Pose{Pos: xyz(1, 2, 3)})
	r.wait(1)
	r.wantSeenAt(pet, xyz(1, 2, 3), 0)
}
