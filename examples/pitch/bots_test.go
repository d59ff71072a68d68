package pitch_test

import (
	"fmt"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/examples/pitch"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/physics"
)

const frame = 1.0 / 60

// sighting is how one viewer drew one thing in a frame.
type sighting struct {
	pos, velocity geom.Vec3
	cut           uint8
	predicted     bool
}

// screens watches all that six players draw.
type screens struct {
	last [6]map[gait.Entity]sighting
	// jump is the furthest that anything has moved in a frame beyond its speed, and worst says what that was.
	jump  float64
	worst string
	// Of the things seen in each frame, some were predicted.
	seen, predicted int
}

func (s *screens) look(m *match) {
	for viewer := range s.last {
		now, c := map[gait.Entity]sighting{}, m.Client(viewer)
		own, _ := c.Own()
		for _, ch := range append(c.Others(), own) {
			now[ch.Entity] = sighting{ch.Pos, ch.Velocity, ch.Cut, ch.Predicted}
		}
		for b := range physics.Drawn(c.View()) {
			if !b.Sensor() {
				now[b.Entity] = sighting{b.Pos, b.Velocity, b.Cut, b.Predicted}
			}
		}
		for e, is := range now {
			s.seen++
			if is.predicted {
				s.predicted++
			}
			was, known := s.last[viewer][e]
			if jump := is.pos.Sub(was.pos).Len() - frame*max(is.velocity.Len(), was.velocity.Len()); known && is.cut == was.cut && jump > s.jump {
				s.jump, s.worst = jump, fmt.Sprintf("at %.2f s player %d (entity %d) drew entity %d as %+v, after %+v", m.Now(), viewer, own.Entity, e, is, was)
			}
		}
		s.last[viewer] = now
	}
}

// idleness times how long the ball stays within 3 m of one place while it is in play.
type idleness struct {
	place          geom.Vec3
	since, longest float64
}

func (i *idleness) look(m *match) {
	if pos := m.ball().State().Pos; pos.Sub(i.place).Len() > 3 || m.state(m.world()).Phase == pitch.Countdown {
		i.place, i.since = pos, m.Now()
	}
	i.longest = max(i.longest, m.Now()-i.since)
}

func TestSixBotsOnTheBadLink(t *testing.T) {
	inBothModes(t, func(t *testing.T, karts string) {
		seconds, seeds := sweep.Size(6.0, 150), sweep.Size(1, 2)
		var s screens
		var idle idleness
		var sizes [4]float64
		kicks, refused, goals := 0, 0, 0
		for seed := range seeds {
			six := []lab.Player{{Count: 6, Bot: "game", FPS: 1 / frame, Trace: new(false)}}
			m := start(t, lab.Scenario{Seed: int64(seed), Link: badLink, Players: six}, map[string]string{"karts": karts, "length": "1h", "countdown": "2s"})
			m.RunUntil(2)
			m.corrections, s.last, idle.since = nil, [6]map[gait.Entity]sighting{}, 2
			for n := 0.5; n*frame < seconds; n++ {
				m.RunUntil(2 + n*frame)
				s.look(m)
				idle.look(m)
			}
			for err, count := range m.kicks {
				if kicks += count; err != nil {
					refused += count
				}
			}
			for _, size := range m.corrections {
				class := 0
				for class < 3 && size >= [...]float64{0.01, 0.1, 0.5}[class] {
					class++
				}
				sizes[class] += 60 / seconds / 6 / float64(seeds)
			}
			score := m.state(m.world()).Score
			goals += score[pitch.Red] + score[pitch.Blue]
		}
		t.Logf("%d goals; %d of %d kicks refused; the longest jump is %.2f m; %.1f%% is predicted; the ball idled for %.1f s at most",
			goals, refused, kicks, s.jump, 100*float64(s.predicted)/float64(s.seen), idle.longest)
		t.Logf("corrections for each player in a minute, under 1 cm, to 10 cm, to 50 cm and over: %.1f", sizes)
		// A short run has so few kicks that one is over a tenth.
		if kicks < int(seconds/6) || refused > max(kicks/10, 1) {
			t.Error("too few kicks were sent, or too many refused")
		}
		if s.jump > 0.5 {
			t.Error(s.worst)
		}
		if idle.longest > 12 {
			t.Error("the bots got stuck")
		}
	})
}

func TestStandInsScoreAtBothEndsAndNeverGetStuck(t *testing.T) {
	inBothModes(t, func(t *testing.T, karts string) {
		seconds := sweep.Size(45.0, 900)
		m := start(t, lab.Scenario{Seed: 1, Players: []lab.Player{{Join: 3000}}}, map[string]string{"karts": karts})
		var idle idleness
		var goals [2]int
		for was := 0.0; m.Now() < seconds; m.wait(0.1) {
			idle.look(m)
			z := m.ball().State().Pos.Z
			if z == 0 && was > 20 {
				goals[pitch.Red]++
			} else if z == 0 && was < -20 {
				goals[pitch.Blue]++
			}
			was = z
		}
		t.Logf("the goals are %v, and the ball idled for %.1f s at most", goals, idle.longest)
		if min(goals[0], goals[1]) < int(seconds/180) || idle.longest > 12 {
			t.Error("they do not play well enough")
		}
	})
}
