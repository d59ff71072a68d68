package lab_test

import (
	"math"
	"testing"
	"time"

	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/lab"
)

func TestTheSeedAloneDecidesARun(t *testing.T) {
	s := lab.Scenario{Seconds: 5, Link: bad, Players: []lab.Player{{Count: 3, Bot: "romp"}}}
	first, again := play(t, s).Result(), play(t, s).Result()
	s.Seed++
	if other := play(t, s).Result(); first.String() != again.String() || first.StateHash == other.StateHash {
		t.Errorf("\n%v\n%v\n%v", first, again, other)
	}
}

func TestTheMeasuresNoticeABadPicture(t *testing.T) {
	hurried := client.DefaultDisplay()
	hurried.Delay, hurried.Extrapolation = time.Millisecond, 20*time.Millisecond
	r := play(t, lab.Scenario{Seconds: 20, Link: awful, Players: []lab.Player{{Count: 3, Bot: "weave", Display: &hurried}}}).Result()
	if r.Frozen < 0.01 || r.Extrapolated < 0.1 || r.HorizontalError.P99 < 0.03 {
		t.Error(r)
	}
}

func TestTheMeasuresFollowFromTheTrace(t *testing.T) {
	s := pair(clean, runEast(0))
	var packets, bytes int
	r := play(t, s, lab.Options{Intercept: func(p *lab.Packet) {
		if p.Way == lab.Down && p.T > 0.2 {
			packets, bytes = packets+1, bytes+len(p.Data)
		}
	}})
	got := r.Result()
	// One of the two moves, so there is one update for every two packets.
	if want := float64(bytes) / float64(packets/2); math.Abs(got.BytesPerUpdate/want-1) > 0.02 {
		t.Errorf("%.2f bytes per update, not %.2f", got.BytesPerUpdate, want)
	}
	if want := len(r.drawn(0, 1, 2)) + len(r.drawn(1, 0, 2)); got.Frames != want || math.Abs(got.Delay.Median-0.15) > 0.002 {
		t.Errorf("%d frames, not %d, at a delay of %g", got.Frames, want, got.Delay.Median)
	}
}

func TestTheLinkDoesWhatItIsTold(t *testing.T) {
	var sent, lost, shortest, longest = 0.0, 0.0, 1.0, 0.0
	s := pair(bad)
	s.Seconds = 100
	r := play(t, s, lab.Options{Intercept: func(p *lab.Packet) {
		if sent++; p.Lost {
			lost++
		}
		shortest, longest = min(shortest, p.Delay), max(longest, p.Delay)
	}})
	if math.Abs(lost/sent-0.05) > 0.01 || math.Abs(shortest-0.045) > 0.001 || math.Abs(longest-0.105) > 0.001 {
		t.Errorf("%.3f were lost, and delays ran from %g to %g", lost/sent, shortest, longest)
	}
	if n := r.Session(0).Stats().Duplicates; n < 15 || n > 45 {
		t.Errorf("%d of 3,000 came twice", n)
	}
}

func TestBotsKeepWithinTheirArea(t *testing.T) {
	r := play(t, lab.Scenario{Seconds: 60, Link: clean, Players: []lab.Player{
		{Bot: "wander", Spawn: origin, Area: 10}, {Bot: "weave", Spawn: origin, Area: 10}, {Bot: "romp", Spawn: origin, Area: 10},
	}})
	for player := range 3 {
		furthest := 0.0
		for _, row := range r.truth(player, 0) {
			furthest = max(furthest, math.Abs(row.Pos.X), math.Abs(row.Pos.Z))
		}
		if furthest > 5 || furthest < 3 {
			t.Errorf("player %d got %.2f m from the middle", player, furthest)
		}
	}
}

func TestAFrameIsFrozenWhenTheCharacterHasSetOffUnseen(t *testing.T) {
	r := play(t, pair(clean, runEast(3.5), lab.Action{Time: 3, Player: 1, Do: "outage", Way: "down", Seconds: 5})).Result()
	if frames := r.Frozen * float64(r.Frames); frames < 260 || frames > 280 {
		t.Errorf("%.0f frames were frozen in 4.5 s", frames)
	}
}
