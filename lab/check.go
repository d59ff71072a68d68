package lab

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/gaitnet/gait/internal/tools/tomlfile"
)

// check returns the first fault in a scenario. A zero value means the default, unless
// written reports that the file gives that key.
func (s *Scenario) check(written func(key string) bool) error {
	if err := tomlfile.Check(s, "", written); err != nil {
		return err
	}
	switch {
	case s.Seconds == 0:
		return tomlfile.BadKey("seconds", "is required")
	case s.Room.SnapshotHz > cmp.Or(s.Room.TickHz, defaultTickHz):
		return tomlfile.BadKey("room.snapshot_hz", "is %d, but cannot be above the tick rate", s.Room.SnapshotHz)
	}
	players := s.players()
	for i, p := range s.Players {
		if p.Thin && p.Authority == "owner" {
			return tomlfile.BadKey(tomlfile.Join(tomlfile.Element("player", i), "thin"), `cannot go with the authority "owner": a thin client sends no poses`)
		}
		if err := p.checkSize(tomlfile.Element("player", i), s.Move); err != nil {
			return err
		}
	}
	if players > maxPlayers {
		return tomlfile.BadKey("player", "adds up to %d players, but %d is the most", players, maxPlayers)
	}
	for i := range s.Bodies {
		if err := s.Bodies[i].check(tomlfile.Element("body", i)); err != nil {
			return err
		}
	}
	for i, a := range s.At {
		if err := a.check(tomlfile.Element("at", i), players, written); err != nil {
			return err
		}
	}
	return cmp.Or(s.Expect.check(), s.Sweep.check(written))
}

func (s *Scenario) players() (count int) {
	for _, p := range s.Players {
		count += max(p.Count, 1)
	}
	return count
}

// actionKeys lists the keys that each action takes. A ! marks a required one.
var actionKeys = map[string]string{
	"move":      "player dir run crouch",
	"face":      "player yaw pitch",
	"jump":      "player hold",
	"teleport":  "player to! yaw",
	"move_to":   "player to! run closest",
	"controls":  "player name! payload",
	"impulse":   "player dir distance speed ahead",
	"launch":    "player velocity ahead",
	"speed":     "player factor! ahead",
	"drive":     "name! progress!",
	"build":     "name! min! max! ahead",
	"remove":    "name! ahead",
	"outage":    "player seconds! way",
	"freeze":    "player seconds!",
	"stall":     "seconds!",
	"migrate":   "seconds",
	"crash":     "after seconds",
	"fps":       "player fps!",
	"link":      "player rtt jitter loss duplicate reliable bandwidth chunk_rate chunk_delay chunk_loss",
	"warp":      "player by!",
	"command":   "player name! payload target",
	"reconnect": "player after",
	"leave":     "player",

	"push":         "body! impulse!",
	"set_velocity": "body! velocity spin",
	"place":        "body! to! yaw velocity spin",
	"despawn":      "body!",
}

func (a Action) check(path string, players int, written func(string) bool) error {
	if a.Do == "" {
		return tomlfile.BadKey(tomlfile.Join(path, "do"), "is required")
	}
	takes := strings.Fields("time do " + actionKeys[a.Do])
	for _, k := range tomlfile.Fields(reflect.TypeOf(a)) {
		key := tomlfile.Join(path, k.Key)
		given := written(key) || !reflect.ValueOf(a).FieldByIndex(k.Index).IsZero()
		switch needed := slices.Contains(takes, k.Key+"!"); {
		case needed && !given:
			return tomlfile.BadKey(key, "is required by %q", a.Do)
		case given && !needed && !slices.Contains(takes, k.Key):
			return tomlfile.BadKey(key, "does not apply to %q, which takes: %s", a.Do, strings.ReplaceAll(actionKeys[a.Do], "!", ""))
		}
	}
	if slices.Contains(takes, "player") && a.Player >= players {
		return tomlfile.BadKey(tomlfile.Join(path, "player"), "is %d, but the scenario has %d players, numbered from 0", a.Player, players)
	}
	return cmp.Or(a.checkBody(path), a.checkSolid(path))
}
