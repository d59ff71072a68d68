package contact_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

func TestAPredictedRiderIsDrawnStillOnItsPlatform(t *testing.T) {
	t.Parallel()
	// The watcher comes near, so that the rider is blended in, and then goes away.
	s := blocking(BadLink, 8, XYZ(2, 0.2, 0), XYZ(40, 0, 0))
	s.At = []lab.Action{{Time: 3, Player: 1, Do: "teleport", To: new(XYZ(6, 0, 0))}, run(1, 5, 1)}
	r := Play(t, s, lab.Options{Level: DeckLevel(t, level.Spin(geom.Vec3{}, 3))})
	predicted := 0
	for _, row := range r.Drawn(1, 0, 2) {
		if off := row.Local.Sub(r.Character(0).Local).Len(); row.Platform != 1 || off > WireRounding {
			t.Fatalf("it is drawn %.3f m off: %s", off, row.AppendJSON(nil))
		} else if row.Predicted {
			predicted++
		}
	}
	if predicted < 60 {
		t.Errorf("it was predicted in %d frames", predicted)
	}
}

func TestAPredictedOtherFacesTheWayThatItsPathCame(t *testing.T) {
	t.Parallel()
	s := blocking(BadLink, 5, XYZ(0, 0, 0), XYZ(1, 0, 3))
	s.Room.AllowMoveTo, s.At = true, []lab.Action{{Time: 2, Do: "move_to", To: new(XYZ(2, 0, 0))}}
	for _, row := range Play(t, s).Drawn(1, 0, 4) {
		if !row.Predicted || math.Abs(row.Yaw-90) > 1 {
			t.Fatalf("%s", row.AppendJSON(nil))
		}
	}
}
