package room_test

import (
	"testing"

	"github.com/gaitnet/gait/room"
)

func TestAStampSaysWhenACheckpointWasTaken(t *testing.T) {
	c := config()
	r := newRig(t, c)
	r.ticks(3)
	early := r.Checkpoint()
	r.ticks(4)
	for want, checkpoint := range map[room.Stamp][]byte{{Tick: 3}: early, {Tick: 7, HandedOver: true}: r.HandOver()} {
		if got, err := room.StampOf(c, checkpoint); got != want || err != nil {
			t.Errorf("got %+v, want %+v: %v", got, want, err)
		}
	}
	if _, err := room.StampOf(c, early[:len(early)-1]); err == nil {
		t.Error("a damaged checkpoint has a stamp")
	}
}
