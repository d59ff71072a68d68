package arena_test

import (
	"cmp"
	"sync"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/examples/arena"
	"github.com/gaitnet/gait/examples/arena/levels"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

var badLink = lab.Link{RTT: 0.15, Jitter: 0.03, Loss: 0.05, Duplicate: 0.01}

var venues = sync.OnceValue(func() map[string]room.Venue {
	all := map[string]room.Venue{}
	for name, plan := range levels.All {
		l, err := level.Bake(plan.Source())
		if err != nil {
			panic(err)
		}
		all[name] = room.Venue{Level: l}
	}
	return all
})

// correction is one that a player got.
type correction struct {
	player int
	client.Correction
}

// match is the arena in the lab.
type match struct {
	*lab.Lab
	*arena.Arena
	t           *testing.T
	corrections []correction
}

// start opens a room, whose options are the lengths of the phases. With no level, it is on the first.
func start(t *testing.T, on *level.Level, s lab.Scenario, lobby, countdown, round, scores string) *match {
	t.Helper()
	m := &match{Arena: arena.New(), t: t}
	s.Seconds, s.Move, s.Room.HideBehindWalls = 600, m.Arena.Room().Move, m.Arena.Room().HideBehindWalls
	s.Room.Options = map[string]string{"lobby": lobby, "countdown": countdown, "round": round, "scores": scores}
	var err error
	m.Lab, err = lab.New(s, lab.Options{
		Game: m.Game, Level: cmp.Or(on, venues()[levels.First].Level), Levels: venues(),
		Bot:          func(n int) func(time.Duration, *client.Client) error { return m.NewBot(n).Play },
		OnCorrection: func(player int, c client.Correction) { m.corrections = append(m.corrections, correction{player, c}) },
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if result := m.Result(); !result.OK {
			t.Error(result.Problems)
		}
	})
	return m
}

func (m *match) world() *gait.Room             { return m.Lab.Room().World() }
func (m *match) view(player int) *gait.View    { return m.Client(player).View() }
func (m *match) entity(player int) gait.Entity { return m.view(player).Self() }
func (m *match) wait(seconds float64)          { m.RunUntil(m.Now() + seconds) }

func (m *match) state(w gait.World) arena.Match {
	state, _ := m.Match.Get(w, gait.TheRoom)
	return state
}

func (m *match) pose(player int) gait.Pose {
	pose, _ := m.world().Pose(m.entity(player))
	return pose
}

func (m *match) health(player int) int {
	health, _ := m.Health.Get(m.world(), m.entity(player))
	return health.Points
}

func (m *match) do(a lab.Action) {
	m.t.Helper()
	if err := m.Do(a); err != nil {
		m.t.Fatal(err)
	}
}

// await runs until the room is in a phase.
func (m *match) await(phase arena.Phase) {
	m.t.Helper()
	for deadline := m.Now() + 30; m.state(m.world()).Phase != phase; m.wait(0.05) {
		if m.Now() > deadline {
			m.t.Fatalf("the match is at %+v, and never got to phase %d", m.state(m.world()), phase)
		}
	}
}

// place stands the first players at some places, and waits until all have seen that.
func (m *match) place(places ...geom.Vec3) {
	for player, pos := range places {
		m.world().Teleport(m.entity(player), pos, 0)
	}
	m.wait(1)
}

// aim is from a player's eye to a height over another's feet.
func (m *match) aim(player, at int, height float64) gait.Aim {
	return gait.AimAt(m.Client(player).Eye(), m.pose(at).Pos.Add(geom.Vec3{Y: height}))
}
