package courtyard_test

import (
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/examples/courtyard"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
	"github.com/gaitnet/gait/room"
)

func (m match) bodies(kind *physics.Kind) []physics.Body {
	return slices.Collect(kind.All(m.Room().World()))
}

func (m match) drawn(kind *physics.Kind) []physics.Picture {
	return slices.Collect(kind.Drawn(m.view(0)))
}

func TestAKickMovesTheBallBeforeTheRoomKnows(t *testing.T) {
	t.Parallel()
	m := solo(t, 1.5, 0, 5.3)
	bounces, from := 0, m.drawn(m.Toys.Ball)[0].Pos
	m.Toys.Bounces.Listen(m.view(0), func(physics.Impact) { bounces++ })
	kick := m.Toys.Kick.Send(m.view(0), gait.None{})
	m.wait(0.05)
	if seen, truth := m.drawn(m.Toys.Ball)[0], m.bodies(m.Toys.Ball)[0].State(); seen.Pos.Sub(from).Len() < 0.1 || !truth.Asleep {
		t.Errorf("the ball is drawn at %v, and the room has it as %+v", seen.Pos, truth)
	}
	if _, err := await(m, kick); err != nil {
		t.Fatal(err)
	}
	m.wait(1)
	if _, err := await(m, m.Toys.Kick.Send(m.view(0), gait.None{})); !errors.Is(err, courtyard.NothingNear) || bounces == 0 {
		t.Errorf("after %d bounces, a kick at nothing gave %v", bounces, err)
	}
	m.wantCorrections(t)
}

func TestACrateIsCarriedAndThrown(t *testing.T) {
	t.Parallel()
	m := solo(t, 3.8, 0, 5.4)
	carry := func() {
		t.Helper()
		if _, err := await(m, m.Toys.Carry.Send(m.view(0), gait.None{})); err != nil {
			t.Fatal(err)
		}
	}
	carry()
	held := slices.IndexFunc(m.bodies(m.Toys.Crate), func(b physics.Body) bool { return b.Holder() == m.entity(0) })
	if held < 0 {
		t.Fatal("no crate is held")
	}
	m.do(t, walk(-1, 0))
	m.wait(1)
	m.do(t, walk(0, 0))
	m.wait(0.5)
	crate := m.bodies(m.Toys.Crate)[held]
	carried := crate.State().Pos
	carry()
	m.wait(1)
	if carried.X > 2 || carried.Y < 0.8 || crate.Holder() != 0 || crate.State().Pos.Sub(carried).Ground().Len() < 1.5 {
		t.Errorf("it was carried to %v, and thrown to %v", carried, crate.State().Pos)
	}
	m.wantCorrections(t)
}

func TestAGrenadeLeavesAtOnceAndScattersTheCrates(t *testing.T) {
	t.Parallel()
	m := solo(t, 0, 0, -12)
	blasts := 0
	m.Grenade.Blast.Listen(m.view(0), func(courtyard.Blast) { blasts++ })
	m.Grenade.Throw.Send(m.view(0), gait.None{})
	m.wait(0.05)
	if len(m.drawn(m.Grenade.Kind)) != 1 || len(m.bodies(m.Grenade.Kind)) != 0 {
		t.Fatal("the grenade is not drawn before the room has it")
	}
	m.wait(1.5)
	if err := m.bodies(m.Grenade.Kind)[0].Teleport(physics.State{Pos: geom.Vec3{X: 5.6, Y: 0.2, Z: 6.6}}); err != nil {
		t.Fatal(err)
	}
	m.wait(2)
	for _, crate := range m.bodies(m.Toys.Crate) {
		if at := crate.State().Pos; at.X > 3.4 || blasts != 1 || len(m.drawn(m.Grenade.Kind)) != 0 {
			t.Errorf("after %d blasts, a crate is at %v", blasts, at)
		}
	}
}

func TestABallThatLeavesComesBack(t *testing.T) {
	t.Parallel()
	m := solo(t, 0, 0, -12)
	home := m.bodies(m.Toys.Ball)[0].State().Pos
	for name, to := range map[string]geom.Vec3{"over the houses": {X: 30, Y: 9}, "on the tower": {Y: 12, Z: 20.5}} {
		if err := m.bodies(m.Toys.Ball)[0].Teleport(physics.State{Pos: to}); err != nil {
			t.Fatal(err)
		}
		m.wait(8)
		if balls := m.drawn(m.Toys.Ball); len(balls) != 1 || balls[0].Pos.Sub(home).Len() > 0.05 {
			t.Errorf("%s: the balls are %+v", name, balls)
		}
	}
}

func TestTheToysAreOutOfTheWayOfTheGuardAndTheSpawns(t *testing.T) {
	t.Parallel()
	m := solo(t, 0, 0, -12)
	world := m.Room().World()
	guard, _ := only(t, m.Patrols, world)
	posts := map[int]bool{}
	for rounds := 0; len(posts) < 6 || rounds < 160; rounds++ {
		m.wait(0.25)
		patrol, _ := m.Patrols.Get(world, guard)
		pose, _ := world.Pose(guard)
		posts[patrol.Post] = true
		for b := range physics.All(world) {
			if at := b.State(); !at.Asleep || at.Pos.Sub(pose.Pos).Len() < 1.5 || rounds > 400 {
				t.Fatalf("the guard is at %v, and a toy is %+v", pose.Pos, at)
			}
		}
	}
	for _, spawn := range world.Level().Spawns() {
		for b := range physics.All(world) {
			way, ahead := b.State().Pos.Sub(spawn.Pos).Ground(), geom.Heading(spawn.Yaw)
			if aside := way.Sub(ahead.Scale(geom.Clamp(way.Dot(ahead), 0, 8))); aside.Len() < 1.5 {
				t.Errorf("a toy at %v is in the way from %v", b.State().Pos, spawn.Pos)
			}
		}
	}
}

func toysAfterASecond(r *room.Room) int {
	for i := range 62 {
		r.Tick(time.Duration(i) * time.Second / 60)
	}
	return len(slices.Collect(physics.All(r.World())))
}

func TestAnotherLevelHasOnlyItsOwnBodies(t *testing.T) {
	t.Parallel()
	floor := level.Cuboid(geom.Box{Min: geom.Vec3{X: -9, Y: -1, Z: -9}, Max: geom.Vec3{X: 9, Z: 9}})
	l, err := level.Bake(level.Source{Triangles: floor, Bodies: []level.Body{{Kind: "crate", Pos: geom.Vec3{X: 3, Y: 1}}}})
	if err != nil {
		t.Fatal(err)
	}
	for want, l := range []*level.Level{level.Flat(), l} {
		r, err := room.New(room.Config{Game: courtyard.Game(), Level: l})
		if err != nil {
			t.Fatal(err)
		}
		if got := toysAfterASecond(r); got != want {
			t.Errorf("it has %d bodies, want %d", got, want)
		}
	}
}

// The file is from the first release, whose courtyard had no physics. Its chest was given 77 coins.
func TestAReleasedCheckpointRestoresAndGetsTheToys(t *testing.T) {
	t.Parallel()
	options, bakeErr := baked()
	saved, readErr := os.ReadFile("testdata/released.checkpoint")
	c := courtyard.New()
	r, err := room.Restore(room.Config{Game: c.Game, Level: options.Level}, saved)
	if err := errors.Join(bakeErr, readErr, err); err != nil {
		t.Fatal(err)
	}
	if _, chest := only(t, c.Chests.Chests, r.World()); chest.Coins != 77 || toysAfterASecond(r) != 4 {
		t.Errorf("the chest is %+v, or the toys have not come", chest)
	}
}
