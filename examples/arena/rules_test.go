package arena_test

import (
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/examples/arena"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

// duel is a long round on a flat floor. Player 0 faces an enemy, player 1, and its teammate stands aside.
func duel(t *testing.T) *match {
	m := start(t, level.Flat(), lab.Scenario{Link: badLink, Players: []lab.Player{{}, {Join: 0.5}, {Join: 1}}}, "2s", "1s", "5m", "1s")
	m.await(arena.Round)
	m.place(geom.Vec3{}, geom.Vec3{Z: 10}, geom.Vec3{X: 10})
	return m
}

func TestAHeadshotHurtsMostAndTheDeadComeBackAfterADelay(t *testing.T) {
	t.Parallel()
	m := duel(t)
	var left []int
	for _, shot := range []gait.Aim{m.aim(0, 2, 1.6), m.aim(0, 1, 1), m.aim(0, 1, 1.6), m.aim(0, 1, 1.6)} {
		m.Rifle.Fire(m.view(0), m.face(0, shot))
		m.wait(0.5)
		left = append(left, m.health(1))
	}
	if !slices.Equal(left, []int{100, 83, 33, 0}) || m.health(2) != 100 || m.state(m.world()).Score != [2]int{1, 0} {
		t.Errorf("the enemy had %v, the teammate has %d, and the match is %+v", left, m.health(2), m.state(m.world()))
	}
	m.wait(2.2)
	if !m.pose(1).Dead {
		t.Error("it is back too soon")
	}
	if killer, _ := m.Fighters.Get(m.view(1), m.entity(0)); killer.Kills != 1 {
		t.Errorf("the killer is %+v", killer)
	}
	m.wait(0.8)
	if m.pose(1).Dead || m.health(1) != 100 {
		t.Errorf("it is %+v, with %d health", m.pose(1), m.health(1))
	}
}

func TestABlastThrowsEnemiesAndItsShooterButNoTeammate(t *testing.T) {
	t.Parallel()
	m := duel(t)
	places := []geom.Vec3{{}, {X: 1, Z: 4}, {X: -1, Z: 4}}
	m.place(places...)
	m.Rocket.Fire(m.view(0), m.face(0, gait.AimAt(m.Client(0).Eye(), geom.Vec3{Z: 3})))
	m.wait(2)
	if shooter, enemy := m.pose(0).Pos, m.pose(1).Pos; shooter.Z > -1 || enemy.X < 3 || enemy.Z < 6 || m.pose(2).Pos.Sub(places[2]).Len() > 0.01 {
		t.Errorf("they are at %v, %v and %v", shooter, enemy, m.pose(2).Pos)
	}
	if m.health(0) < 80 || m.health(0) == 100 || m.health(1) > 50 || m.health(2) != 100 {
		t.Errorf("they have %d, %d and %d health", m.health(0), m.health(1), m.health(2))
	}
}

func TestAnEmptyMagazineReloadsAndRocketsRunOutWithNoCorrection(t *testing.T) {
	t.Parallel()
	m := duel(t)
	m.corrections = nil
	var bullets, rockets int
	for i := range 20 {
		m.Rifle.Fire(m.view(0), m.face(0, gait.Aim{Pitch: 1})).OrUndo(func() { bullets++ })
		if i%5 == 0 {
			m.Rocket.Fire(m.view(0), m.face(0, gait.Aim{Pitch: 1})).OrUndo(func() { rockets++ })
		}
		m.wait(0.2)
	}
	m.wait(1)
	if ammo, _ := m.Ammo.Get(m.view(0), m.entity(0)); bullets != 4 || rockets != 2 || ammo.Bullets != 16 || len(m.corrections) > 0 {
		t.Errorf("%d bullets and %d rockets were refused, leaving %+v, with corrections %v", bullets, rockets, ammo, m.corrections)
	}
}

func TestAPickupGoesToOneWhoNeedsItAndComesBack(t *testing.T) {
	t.Parallel()
	m := start(t, nil, lab.Scenario{Link: badLink, Players: []lab.Player{{}}}, "1s", "1s", "1s", "1s")
	m.wait(1)
	medikit, _ := m.world().Level().Marker("medikit")
	rockets, _ := m.world().Level().Marker("rockets")
	m.place(medikit.Pos)
	var left []int
	for _, seconds := range []float64{0.1, 7, 1} {
		m.Health.Edit(m.world(), m.entity(0), func(h *arena.Health) { h.Points = 10 })
		m.wait(seconds)
		left = append(left, m.health(0))
	}
	m.place(rockets.Pos)
	if ammo, _ := m.Ammo.Get(m.view(0), m.entity(0)); !slices.Equal(left, []int{60, 10, 60}) || ammo.Rockets != 5 {
		t.Errorf("it had %v health, and has %+v", left, ammo)
	}
}

func TestEveryPadLandsSomewhereWithNoCorrection(t *testing.T) {
	t.Parallel()
	for name, venue := range venues() {
		m := start(t, venue.Level, lab.Scenario{Link: badLink, Players: []lab.Player{{}}}, "1s", "1s", "1s", "1s")
		m.wait(1)
		for _, pad := range venue.Level.Markers() {
			if !pad.Is("pad") {
				continue
			}
			velocity, _ := pad.Vec3("velocity")
			for _, steering := range []geom.Vec2{{}, pad.Rotate(velocity).Ground()} {
				m.corrections = nil
				m.world().Teleport(m.entity(0), pad.Pos, 0)
				m.do(lab.Action{Do: "move", Dir: steering})
				m.wait(1.3)
				m.do(lab.Action{Do: "move"})
				m.wait(1.5)
				if to := m.pose(0).Pos; to.Y < 0 || to.Y < 2 && to.Sub(pad.Pos).Len() < 10 || len(m.corrections) != 1 {
					t.Errorf("%s: steering %v, the pad at %v threw it to %v, with corrections %v", name, steering, pad.Pos, to, m.corrections)
				}
			}
		}
	}
}

func TestAFallScoresForTheOtherTeamAndIsCreditedToTheLastToHurt(t *testing.T) {
	t.Parallel()
	m := start(t, venues()["skyway"].Level, lab.Scenario{Players: []lab.Player{{}, {Join: 0.5}}}, "1s", "1s", "1m", "1s")
	m.await(arena.Round)
	for fall := range 2 {
		m.place(geom.Vec3{Z: -33}, geom.Vec3{X: 5, Z: -33})
		if fall == 1 {
			m.Rifle.Fire(m.view(1), m.face(1, m.aim(1, 0, 1)))
			m.wait(0.5)
		}
		m.place(geom.Vec3{Z: -15})
		m.wait(1)
		if enemy, _ := m.Fighters.Get(m.world(), m.entity(1)); !m.pose(0).Dead || enemy.Kills != fall || m.state(m.world()).Score != [2]int{0, fall + 1} {
			t.Errorf("after fall %d its enemy is %+v, in %+v", fall, enemy, m.state(m.world()))
		}
		m.wait(3)
	}
}

func TestThoseWhoStandInsideEachOtherAreParted(t *testing.T) {
	t.Parallel()
	m := duel(t)
	m.place(geom.Vec3{}, geom.Vec3{})
	m.wait(2)
	if m.pose(0).Pos.Sub(m.pose(1).Pos).Len() < 0.75 {
		t.Errorf("they are at %v and %v", m.pose(0).Pos, m.pose(1).Pos)
	}
}
