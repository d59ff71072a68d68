package server_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/dial"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/server"
)

func TestAPanicInGameCodeEndsTheRoomAlone(t *testing.T) {
	game := gait.NewGame("test", "")
	trip := gait.NewCommand[gait.None, gait.None](game, "trip")
	trip.Handle(func(*gait.Room, gait.Call[gait.None]) (gait.None, error) { panic("a bug in the game") })
	s, err := server.New(server.Config{Room: room.Config{Game: game, Level: level.Flat()}})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	conn, err := dial.JoinVia(t.Context(), s.Connect, client.Config{Game: game, Level: level.Flat()})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()

	trip.Send(conn.Client().View(), gait.None{})
	for frames := 0; err == nil && frames < 6000; frames++ {
		time.Sleep(5 * time.Millisecond)
		err = conn.Frame()
	}
	health := httptest.NewRecorder()
	s.ServeHTTP(health, httptest.NewRequest(http.MethodGet, "/healthz", nil))
	if err == nil || !strings.Contains(err.Error(), "the room has crashed") || health.Code != http.StatusServiceUnavailable {
		t.Errorf("the player got %v, and the health check %d", err, health.Code)
	}
}
