package settings

import (
	"fmt"
	"log/slog"
	"reflect"
	"strings"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/server"
	"github.com/gaitnet/gait/server/token"
)

// sameValues compares the plain fields of two structs, unexported ones too: no API tells of a default that was filled in.
func sameValues(t *testing.T, path string, got, want reflect.Value) {
	t.Helper()
	switch kind := got.Kind(); {
	case kind == reflect.Struct:
		for i := range got.NumField() {
			sameValues(t, path+"."+got.Type().Field(i).Name, got.Field(i), want.Field(i))
		}
	case kind <= reflect.Float64 || kind == reflect.String:
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s is %v by the settings' defaults, and %v with none", path, got, want)
		}
	}
}

func made[T any](thing *T, err error) reflect.Value {
	if err != nil {
		panic(err)
	}
	return reflect.ValueOf(thing).Elem()
}

func TestTheDefaultsAreThoseOfARoomAndAServerThatAreGivenNone(t *testing.T) {
	defaults := Defaults(room.Config{})
	bare := room.Config{Game: gait.NewGame("test", ""), Level: level.Flat()}
	set := bare
	defaults.Room.Apply(&set)
	sameValues(t, "room", made(room.New(set)).FieldByName("settings"), made(room.New(bare)).FieldByName("settings"))

	settled := func(c server.Config) reflect.Value {
		// Package ws fills in its own default, which is not kept anywhere to compare.
		c.Room, c.Logger, c.UDP, c.WebTransport, c.WebSocket.Timeout = bare, slog.New(slog.DiscardHandler), nil, nil, 0
		s, err := server.New(c)
		if err == nil {
			t.Cleanup(s.Close)
		}
		return made(s, err).FieldByName("config")
	}
	sameValues(t, "server", settled(defaults.Server("127.0.0.1")), settled(server.Config{}))
	sameValues(t, "save.rooms", reflect.ValueOf(defaults.Save.Rooms), made(server.NewDirStore(t.TempDir())).FieldByName("MaxRooms"))

	key, err := token.ParseKey([]byte(strings.Repeat("k", 64)))
	if err != nil {
		t.Fatal(err)
	}
	verifier := made(token.NewVerifier(token.Rules{Keys: []token.Key{key}}))
	sameValues(t, "auth.max_life", reflect.ValueOf(int64(defaults.Auth.MaxLife)), reflect.ValueOf(verifier.FieldByName("maxLife").Int()))
}
