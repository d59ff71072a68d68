package lab

import (
	"context"
	"reflect"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/room"
)

// leftOut has the fields of a game's room.Config that a lab does not take, and why.
var leftOut = map[string]string{
	"Level": "the scenario's", "Seed": "the scenario's", "StartTick": "the scenario's",
	"Paths.Mesh": "it is for the game's level", "Paths.AllowMoveTo": "the scenario asks for a navmesh itself",
	"Workers": "one goroutine", "Go": "virtual time", "Epoch": "the lab moves the room", "CheckDeterminism": "the lab has its own",
}

func TestEveryFieldOfAGamesConfigIsCarriedOrLeftOutOnPurpose(t *testing.T) {
	called := map[string]bool{}
	g := gait.NewGame("test", "")
	game := room.Config{
		Game: g, Levels: map[string]room.Venue{"other": {Level: level.Flat()}}, Name: "hall", Options: map[string]string{"a": "b"},
		Move: new(move.DefaultParams()), Inputs: new(room.DefaultInputRules()), Replication: new(room.DefaultReplication()),
		ViewRadius: 50, Blocking: true, HideBehindWalls: true, SpectatorDelay: time.Second, Paths: room.PathRules{ArrivalRadius: 0.1, Budget: 7, Rate: 3}, TickHz: 30, SnapshotHz: 10,
		Seats: 5, Spectators: 6, Grace: time.Second, Entities: 9000, MaxRewind: time.Millisecond,
		Jobs: []gait.Work{gait.NewJob[struct{}, struct{}](g, "job").Work(func(context.Context, struct{}) (struct{}, error) { return struct{}{}, nil })},
		Spawn: func(*room.Session) (level.Spawn, bool) {
			called["Spawn"] = true
			return level.Spawn{Pos: geom.Vec3{X: 12}}, true
		},
		WatchesLive: func(gait.Identity) bool {
			called["WatchesLive"] = true
			return true
		},
		OnMove:     func(room.Character) { called["OnMove"] = true },
		OnTransfer: func(room.Transfer) { called["OnTransfer"] = true },
		Warn:       func(string) { called["Warn"] = true },
	}
	s, err := parseScenario("s.toml", []byte("seconds = 1\n[[player]]"), game)
	if err != nil {
		t.Fatal(err)
	}
	l, err := New(s, Options{Unchecked: true})
	if err != nil {
		t.Fatal(err)
	}
	l.RunUntil(1)
	l.config.OnTransfer(room.Transfer{})
	l.config.Warn("")
	l.config.WatchesLive(gait.Identity{})
	if own, _ := l.Client(0).Own(); own.Pos.X != 12 {
		t.Errorf("the player has spawned at %v", own.Pos)
	}

	var compare func(prefix string, want, got reflect.Value)
	compare = func(prefix string, want, got reflect.Value) {
		for field, value := range want.Fields() {
			name, carried := prefix+field.Name, got.FieldByIndex(field.Index)
			switch {
			case leftOut[name] != "":
			case value.IsZero():
				t.Errorf("%s is new: give it a value in this test, or a reason in leftOut", name)
			case value.Kind() == reflect.Struct:
				compare(name+".", value, carried)
			case value.Kind() == reflect.Func && !called[name], value.Kind() != reflect.Func && !reflect.DeepEqual(value.Interface(), carried.Interface()):
				t.Errorf("the lab drops %s", name)
			}
		}
	}
	compare("", reflect.ValueOf(game), reflect.ValueOf(l.config))
}

func TestAScenarioMayHaveMorePlayersThanItsGameSeats(t *testing.T) {
	const crowd = "seconds = 6\nplayer = [{count = 2}, {count = 2, spectator = true}]\n"
	for limit, wantOK := range map[string]bool{"": true, "room.seats = 1": false, "room.spectators = 1": false} {
		s, err := parseScenario("s.toml", []byte(crowd+limit), room.Config{Seats: 1, Spectators: 1})
		if err != nil {
			t.Fatal(err)
		}
		l, err := New(s, Options{Unchecked: true})
		if err != nil {
			t.Fatal(err)
		}
		l.RunUntil(6)
		if r := l.Result(); r.OK != wantOK {
			t.Errorf("with %q, OK is %t: %v", limit, r.OK, r.Problems)
		}
	}
}
