package arena_test

import (
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/examples/arena"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

// walled has a long wall from x = -3 to 3, and rockets to the east of it.
func walled(t *testing.T) *level.Level {
	l, err := level.Bake(level.Source{
		Spawns:  []level.Spawn{{Pos: geom.Vec3{X: -15}}},
		Markers: []level.Marker{{Name: "rockets", Placement: geom.Placement{Pos: geom.Vec3{X: 13, Z: 9}}}},
		Triangles: append(
			level.Cuboid(geom.Box{Min: geom.Vec3{X: -60, Y: -1, Z: -60}, Max: geom.Vec3{X: 60, Z: 60}}),
			level.Cuboid(geom.Box{Min: geom.Vec3{X: -3, Y: -1, Z: -90}, Max: geom.Vec3{X: 3, Y: 40, Z: 90}})...),
	})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestAnEnemyBehindAWallIsKnownAndHeardButNotPlaced(t *testing.T) {
	t.Parallel()
	// Players 0 and 2 are red.
	m := start(t, walled(t), lab.Scenario{Players: []lab.Player{{}, {Join: 0.2}, {Join: 0.4}}}, "1h", "1s", "1m", "1s")
	m.wait(2)
	west, east := geom.Vec3{X: -15}, geom.Vec3{X: 13, Z: 1}
	m.place(west, east, geom.Vec3{X: -15, Z: 5})
	m.wait(2)
	sees := func() (enemy, pickup bool) {
		_, enemy = m.view(0).Pose(m.entity(1))
		for range m.Pickups.All(m.view(0)) {
			pickup = true
		}
		return enemy, pickup
	}
	var heard []gait.Sound
	m.Rifle.Hear(m.view(0), func(s gait.Sound, _ gait.Shot) { heard = append(heard, s) })
	m.Rifle.Fire(m.view(1), gait.Aim{})
	m.wait(0.5)
	_, listed := m.Fighters.Get(m.view(0), m.entity(1))
	if enemy, pickup := sees(); enemy || pickup || !listed {
		t.Errorf("it sees the enemy: %t, and the pickup: %t, and has its score: %t", enemy, pickup, listed)
	}
	if want := (gait.Sound{On: m.entity(1), Pos: geom.Vec3{X: 12, Z: 4}, Cell: 8}); len(heard) != 1 || heard[0] != want {
		t.Errorf("it heard %+v", heard)
	}

	m.place(west, east, geom.Vec3{X: 25})
	if enemy, pickup := sees(); !enemy || !pickup {
		t.Errorf("through its teammate it sees the enemy: %t, and the pickup: %t", enemy, pickup)
	}

	m.place(west, east, geom.Vec3{X: -15, Z: 5})
	m.wait(2)
	m.Health.Edit(m.world(), m.entity(0), func(h *arena.Health) { h.HurtBy = m.entity(1) })
	m.world().Teleport(m.entity(0), geom.Vec3{X: -70, Y: -5}, 0)
	for deadline := m.Now() + 5; !m.pose(0).Dead && m.Now() < deadline; {
		m.wait(0.05)
	}
	m.wait(1)
	shown, _ := sees()
	m.wait(4)
	if still, _ := sees(); !shown || still {
		t.Errorf("its killer is shown: %t, and still after the respawn: %t", shown, still)
	}
}
