package physics_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/physics"
)

func TestEachBounceIsHeardOnceByTheRoomByWhoPredictsItAndByWhoDoesNot(t *testing.T) {
	t.Parallel()
	var impacts *physics.Impacts
	heard := make([][]float64, 3)
	y := newYard(func(y *yard) {
		impacts = y.ball.Impacts()
		y.ball.OnContact(func(_ *gait.Room, c physics.Contact) {
			if c.Other != 0 || c.Normal.Y < 0.99 || math.Abs(c.Point.Y) > 0.01 {
				t.Errorf("the room heard of %+v", c)
			}
			heard[2] = append(heard[2], math.Round(c.Speed*10))
		})
	})
	r := y.start(t, lab.Link{RTT: 0.15, Jitter: 0.03}, *Origin, XYZ(35, 0, 35))
	var when [2]float64
	for viewer := range 2 {
		impacts.Listen(r.View(viewer), func(i physics.Impact) {
			if len(heard[viewer]) == 0 {
				when[viewer] = r.Now()
			}
			heard[viewer] = append(heard[viewer], math.Round(i.Speed*10))
		})
	}
	ball := put(r, y.ball, XYZ(3, 5.5, 0), physics.Damping(0, 0))
	r.Wait(6)
	near := func(a, b float64) bool { return math.Abs(a-b) <= 1 }
	if len(heard[2]) < 3 || len(heard[2]) > 5 || !near(heard[2][0], 99) || !slices.EqualFunc(heard[0], heard[2], near) || !slices.EqualFunc(heard[1], heard[2], near) || !ball.State().Asleep {
		t.Errorf("in dm/s, the near player heard %v, the far one %v and the room %v", heard[0], heard[1], heard[2])
	}
	if when[1]-when[0] < 0.15 {
		t.Errorf("the near player heard the first at %.2f s, and the far one at %.2f s", when[0], when[1])
	}
}

func TestReplaysDoNotRepeatAContact(t *testing.T) {
	t.Parallel()
	var impacts *physics.Impacts
	inRoom, heard := 0, 0
	y := newYard(func(y *yard) {
		impacts = y.ball.Impacts()
		y.ball.OnContact(func(*gait.Room, physics.Contact) { inRoom++ })
	})
	s := lab.Scenario{Seconds: 12, Link: BadLink, Room: lab.Room{Blocking: true}, Players: []lab.Player{{Spawn: Origin}, {Spawn: new(XYZ(-5, 0, 0)), Bot: "weave", Area: 4}}}
	r := Start(t, s, lab.Options{Game: y.Game})
	r.RunUntil(2)
	impacts.Listen(r.View(0), func(physics.Impact) { heard++ })
	put(r, y.ball, XYZ(4, 5, 0), physics.Bounce(0.9), physics.Damping(0, 0))
	r.RunUntil(10)
	if inRoom < 5 || heard < inRoom || heard > inRoom+1 {
		t.Errorf("the room had %d contacts, and the player heard %d", inRoom, heard)
	}
}

func TestASensorReportsEachEntryOnceAndStopsNothing(t *testing.T) {
	t.Parallel()
	var goal *physics.Kind
	entries := map[gait.Entity]int{}
	y := newYard(func(y *yard) {
		goal = physics.NewKind(y.Game, "goal", physics.Box(30, 4, 0.2), physics.Sensor())
		goal.OnContact(func(_ *gait.Room, c physics.Contact) { entries[c.Other]++ })
	})
	r := y.start(t, CleanLink, XYZ(-5, 0, -5))
	put(r, goal, XYZ(0, 2, 0))
	bullet := put(r, y.ball, XYZ(-10, 1, -20), physics.Bounce(0))
	bullet.SetVelocity(XYZ(0, 0, 150), geom.Vec3{})
	// These come to rest inside it, and there are more of them than one body can keep track of.
	want := map[gait.Entity]int{bullet.Entity(): 1, r.Entity(0): 2}
	for i := range 20 {
		want[put(r, y.grenade, XYZ(float64(i)/2, 5, 0)).Entity()] = 1
	}
	north(r, 0)
	r.Wait(2)
	r.MustDo(lab.Action{Do: "move", Dir: geom.Vec2{Y: -1}, Run: true})
	r.Wait(4)
	for e, count := range want {
		if entries[e] != count {
			t.Errorf("entity %d entered %d times, not %d", e, entries[e], count)
		}
	}
	if len(entries) != len(want) || bullet.State().Pos.Z < 30 {
		t.Errorf("the entries were %v, and the fast ball is at %v", entries, bullet.State().Pos)
	}
}

func TestOneWhoIsTeleportedOutOfASensorCanEnterAgain(t *testing.T) {
	t.Parallel()
	var pit *physics.Kind
	entries := 0
	y := newYard(func(y *yard) {
		pit = physics.NewKind(y.Game, "pit", physics.Box(2, 2, 2), physics.Sensor())
		pit.OnContact(func(r *gait.Room, c physics.Contact) {
			entries++
			r.Teleport(c.Other, XYZ(0, 0, -12), 0)
		})
	})
	r := y.start(t, CleanLink, XYZ(0, 0, -12))
	put(r, pit, XYZ(0, 1, 0))
	north(r, 0)
	r.Wait(6.5)
	if entries != 3 {
		t.Errorf("it entered %d times", entries)
	}
}

func TestLayersSayWhatMeets(t *testing.T) {
	t.Parallel()
	y := newYard()
	r := y.start(t, CleanLink, XYZ(0, 0, -5))
	ghost := put(r, y.crate, XYZ(0, 0.5, 0), physics.Mass(1000), physics.Layer(3), physics.Ignores(physics.Characters))
	through, onTop := put(r, y.grenade, XYZ(0.3, 2, 0), physics.Ignores(3, physics.Characters)), put(r, y.grenade, XYZ(-0.3, 2, 0), physics.Ignores(4, physics.Characters))
	north(r, 0)
	r.Wait(3)
	if r.Character(0).Pos.Z < 10 || ghost.State().Pos.Ground().Len() > 0.01 || through.State().Pos.Y > 0.11 || onTop.State().Pos.Y < 1.09 {
		t.Errorf("the player is at %v, the crate at %v, and the balls at %v and %v", r.Character(0).Pos, ghost.State().Pos, through.State().Pos, onTop.State().Pos)
	}
}
