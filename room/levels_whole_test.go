package room_test

import (
	"strings"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

func TestARoomRefusesAManifestWithoutItsChunks(t *testing.T) {
	t.Parallel()
	manifest := level.NewPartial(testlevels.County()).Level()
	for _, c := range []room.Config{{Level: manifest}, {Level: level.Flat(), Levels: map[string]room.Venue{"far": {Level: manifest}}}} {
		c.Game = gait.NewGame("test", "1")
		if _, err := room.New(c); err == nil || !strings.Contains(err.Error(), "without its chunks") {
			t.Errorf("got %v", err)
		}
	}
}
