package pitch_test

import (
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/examples/pitch"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
)

var badLink = lab.Link{RTT: 0.15, Jitter: 0.03, Loss: 0.05, Duplicate: 0.01}

// match is the pitch in the lab.
type match struct {
	*lab.Lab
	*pitch.Pitch
	t *testing.T
	// kicks counts the results of the bots' kicks, and corrections holds the sizes of everyone's.
	kicks       map[error]int
	corrections []float64
}

func inBothModes(t *testing.T, test func(t *testing.T, karts string)) {
	t.Parallel()
	for name, karts := range map[string]string{"on foot": "false", "in karts": "true"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, karts)
		})
	}
}

func start(t *testing.T, s lab.Scenario, options map[string]string) *match {
	t.Helper()
	m := &match{Pitch: pitch.New(), t: t, kicks: map[error]int{}}
	config := m.Pitch.Room()
	s.Seconds, s.Move, s.Room = 3600, config.Move, lab.Room{Blocking: config.Blocking, SnapshotHz: config.SnapshotHz, Seats: config.Seats, Spectators: 1, Options: options}
	ground, err := level.Bake(pitch.Level())
	m.must(err)
	m.Lab, err = lab.New(s, lab.Options{
		Game: m.Game, Level: ground, Unchecked: s.Seed != 0, // one seed is enough for the determinism check
		Bot: func(int) func(time.Duration, *client.Client) error {
			bot := m.NewBot()
			bot.OnKick = func(kick *gait.Pending[gait.None]) { kick.Then(func(_ gait.None, err error) { m.kicks[err]++ }) }
			return bot.Play
		},
		OnCorrection: func(_ int, c client.Correction) {
			if c.Cause != client.CauseTeleport { // a kick-off is no error
				m.corrections = append(m.corrections, c.Error)
			}
		},
	})
	m.must(err)
	t.Cleanup(func() {
		if result := m.Result(); !result.OK {
			t.Error(result.Problems)
		}
	})
	return m
}

func (m *match) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *match) world() *gait.Room          { return m.Lab.Room().World() }
func (m *match) view(player int) *gait.View { return m.Client(player).View() }
func (m *match) wait(seconds float64)       { m.RunUntil(m.Now() + seconds) }
func (m *match) ball() physics.Body         { return slices.Collect(m.Ball.All(m.world()))[0] }

func (m *match) state(w gait.World) pitch.Match {
	state, _ := m.Match.Get(w, gait.TheRoom)
	return state
}

// await runs until the room is in a phase.
func (m *match) await(phase pitch.Phase) {
	m.t.Helper()
	for deadline := m.Now() + 10; m.state(m.world()).Phase != phase; m.wait(0.01) {
		if m.Now() > deadline {
			m.t.Fatalf("the match is at %+v, and never got to phase %d", m.state(m.world()), phase)
		}
	}
}
