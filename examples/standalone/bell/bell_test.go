package bell_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"

	"example.com/standalone/bell"
)

// onABadLink returns a game of two, in which the first player sends commands a second apart.
func onABadLink(t *testing.T, game *bell.Game, commands ...string) *lab.Lab {
	t.Helper()
	field, err := level.Bake(bell.Level())
	if err != nil {
		t.Fatal(err)
	}
	scenario := lab.Scenario{
		Seconds: 10,
		Link:    lab.Link{RTT: 0.15, Jitter: 0.02, Loss: 0.05},
		Players: []lab.Player{{Count: 2}},
	}
	for i, name := range commands {
		scenario.At = append(scenario.At, lab.Action{Time: float64(2 + i), Do: "command", Name: name})
	}
	l, err := lab.New(scenario, lab.Options{Game: game.Game, Level: field})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestBoostsRunOutAndAreNeverCorrected(t *testing.T) {
	l := onABadLink(t, bell.New(), "boost", "boost", "boost", "boost")
	l.RunUntil(10)
	result := l.Result()
	if want := map[string]int{"accepted": 3, string(bell.Spent): 1}; !maps.Equal(result.Results, want) {
		t.Errorf("the results are %v, want %v", result.Results, want)
	}
	if !result.OK || result.Corrections != 0 {
		t.Errorf("there were corrections or problems:\n%v", result)
	}
	if own, _ := l.Client(0).Own(); own.Pos.Z < 11 || own.Pos.Z > 14 {
		t.Errorf("three boosts of 6 m led from z = -6 to %v", own.Pos)
	}
}

func TestTheBellRingsOnlyFromNearbyAndRefillsTheBoosts(t *testing.T) {
	game := bell.New()
	l := onABadLink(t, game, "ring", "boost", "ring")
	l.RunUntil(1.5)
	ringer, listener := l.Client(0).View(), l.Client(1).View()
	var heard []bell.Peal
	game.Rung.Listen(listener, func(p bell.Peal) { heard = append(heard, p) })
	l.RunUntil(10)

	if got, want := l.Result().Results, map[string]int{string(bell.TooFar): 1, "accepted": 2}; !maps.Equal(got, want) {
		t.Errorf("the results are %v, want %v", got, want)
	}
	if want := []bell.Peal{{By: ringer.Self()}}; !slices.Equal(heard, want) {
		t.Errorf("the other player heard %v, want %v", heard, want)
	}
	if boosts, _ := game.Boosts.Get(ringer, ringer.Self()); boosts.Left != 3 {
		t.Errorf("%d boosts are left, want 3", boosts.Left)
	}
}
