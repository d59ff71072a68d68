package lab_test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

func TestTheLabMeasuresACharacterThatHasBeenHidden(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "hide.toml")
	Must(t, os.WriteFile(path, []byte(`
seconds = 12
link = { rtt = 0.1 }
room = { hide_behind_walls = true }
player = [{ spawn = [40, 0, 0] }, { spawn = [-10, 0, 0] }]
at = [
  { time = 2, player = 0, do = "teleport", to = [50, 0, 0] },
  { time = 3, player = 0, do = "teleport", to = [60, 0, 0] },
  { time = 4, player = 0, do = "move", dir = [0, 1] },
  { time = 6, player = 0, do = "teleport", to = [0, 0, 0] },
]`), 0o600))
	s, err := lab.ReadScenario(path, room.Config{})
	Must(t, err)
	r := Play(t, s, lab.Options{Level: OnWideFloor(t, level.Source{Triangles: Box(XYZ(10, -1, -300), XYZ(14, 60, 300))})})
	drawn := r.Find(2, func(row *lab.Row) bool { return row.Kind == lab.DrawnRow && row.Viewer == 1 && row.Player == 0 })
	truth := r.Find(11, func(row *lab.Row) bool { return row.Kind == lab.TruthRow && row.Player == 0 })
	if first := drawn[0]; first.T < 6 || first.T > 6.12 || first.Pos.X != 0 || first.Cut != truth[0].Cut {
		t.Errorf("it is first drawn as %+v, and its true count of cuts is %d", first, truth[0].Cut)
	}
	if result := r.Result(); result.HorizontalError.Max > 0.05 || result.Frames < 600 || result.Frozen != 0 {
		t.Errorf("the result is %+v", result)
	}
}
