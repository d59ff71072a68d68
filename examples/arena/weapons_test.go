package arena_test

import (
	"errors"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
)

// face turns a player to an aim, and returns that.
func (m *match) face(player int, aim gait.Aim) gait.Aim {
	m.t.Helper()
	m.do(lab.Action{Do: "face", Player: player, Yaw: geom.Degrees(aim.Yaw), Pitch: geom.Degrees(aim.Pitch)})
	m.wait(0.02)
	return aim
}

func TestAFighterWhoFacesAwayHurtsNobody(t *testing.T) {
	t.Parallel()
	m := duel(t)
	aim, refused := m.aim(0, 1, 1.6), 0
	m.face(0, gait.Aim{Yaw: aim.Yaw + 3})
	m.wait(0.5)
	count := func(err error) {
		if errors.Is(err, gait.NotLooking) {
			refused++
		}
	}
	m.Rifle.Fire(m.view(0), aim).Then(func(_ gait.Shot, err error) { count(err) })
	m.Rocket.Fire(m.view(0), aim).Then(func(_ gait.None, err error) { count(err) })
	m.wait(2)
	if refused != 2 || m.health(1) != 100 {
		t.Errorf("%d shots were refused, and the victim has %d points", refused, m.health(1))
	}
}
