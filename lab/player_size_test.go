package lab

import (
	"strings"
	"testing"

	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/room"
)

func TestAPlayerHasTheSizeInItsTable(t *testing.T) {
	t.Parallel()
	const file = "seconds = 1\n[[player]]\nradius = 1\nheight = 3\n[[player]]\nheight = 0.9\nauthority = 'owner'\n[[player]]\nradius = 0.2\nthin = true\n[[player]]\n"
	s, err := parseScenario("s.toml", []byte(file), room.Config{})
	if err != nil {
		t.Fatal(err)
	}
	l, err := New(s, Options{})
	if err != nil {
		t.Fatal(err)
	}
	l.RunUntil(1)
	for i, want := range []move.Size{
		{Radius: 1, Height: 3, CrouchHeight: 2}, {Radius: 0.4, Height: 0.9, CrouchHeight: 0.8}, {Radius: 0.2, Height: 1.8, CrouchHeight: 1.2}, move.DefaultParams().Size(),
	} {
		if own, _ := l.Client(i).Own(); own.Size != want {
			t.Errorf("player %d is %v, not %v", i, own.Size, want)
		}
	}
}

func TestABadSizeIsNamedByItsLineAndKey(t *testing.T) {
	t.Parallel()
	for keys, want := range map[string]string{
		"radius = 1":                     "s.toml:3: player[0].radius is 1, which needs a height of at least 2",
		"radius = 1\nheight = 1.5":       "s.toml:4: player[0].height is 1.5, but must be at least twice the radius of 1",
		"height = 0.5":                   "s.toml:3: player[0].height is 0.5, but must be at least twice the radius of 0.4",
		"radius = 0":                     "s.toml:3: player[0].radius is 0",
		"height = nan":                   "s.toml:3: player[0].height",
		"radius = 0.3\nspectator = true": "s.toml:3: player[0].radius does not apply to a spectator",
	} {
		_, err := parseScenario("s.toml", []byte("seconds = 1\n[[player]]\n"+keys), room.Config{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", keys, err, want)
		}
	}
}
