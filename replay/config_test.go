package replay

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/room"
)

// notInHeader has the fields of room.Config that a replay does without, or gets elsewhere.
var notInHeader = map[string]string{
	"Level": "a part", "Levels": "parts", "Paths.Mesh": "a part", "StartTick": "the first checkpoint",
	"Seats": "frames say who joined", "Spectators": "frames say who joined", "Spawn": "frames have its answers",
	"Jobs": "frames have their results", "Go": "frames have their results", "ViewRadius": "frames say who saw what",
	"Replication": "nothing is sent", "Workers": "nothing is sent", "Epoch": "nothing is sent",
	"SpectatorDelay": "nothing is sent", "WatchesLive": "nothing is sent",
	"OnTransfer": "only watches", "OnMove": "only watches", "CheckDeterminism": "only watches", "Warn": "only watches",
}

func TestEveryFieldOfAConfigIsRecordedOrLeftOutOnPurpose(t *testing.T) {
	recorded := room.Config{
		Game: gait.NewGame("test", ""), Name: "hall", Options: map[string]string{"a": "b"}, Seed: 5,
		Move: new(move.DefaultParams()), Inputs: new(room.DefaultInputRules()), TickHz: 30, SnapshotHz: 10,
		Paths: room.PathRules{AllowMoveTo: true, ArrivalRadius: 0.1, Budget: 7, Rate: 3}, Grace: time.Second, Entities: 9000, MaxRewind: time.Millisecond,
		Blocking: true, HideBehindWalls: true,
	}
	var h header
	text, err := json.Marshal(headerOf(&recorded))
	if err != nil || json.Unmarshal(text, &h) != nil {
		t.Fatalf("%s: %v", text, err)
	}
	played, err := h.config(recorded.Game)
	if err != nil {
		t.Fatal(err)
	}
	var compare func(prefix string, want, got reflect.Value)
	compare = func(prefix string, want, got reflect.Value) {
		for field, value := range want.Fields() {
			name, carried := prefix+field.Name, got.FieldByIndex(field.Index)
			switch {
			case notInHeader[name] != "":
			case value.IsZero():
				t.Errorf("%s is new: give it a value in this test, or a reason in notInHeader", name)
			case value.Kind() == reflect.Struct:
				compare(name+".", value, carried)
			case !reflect.DeepEqual(value.Interface(), carried.Interface()):
				t.Errorf("a recording drops %s", name)
			}
		}
	}
	compare("", reflect.ValueOf(recorded), reflect.ValueOf(played))
}
