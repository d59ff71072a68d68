package room

import (
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

func TestRoomsShareASearchForSpawnsOnlyIfItWouldBeTheSame(t *testing.T) {
	spawns := func(cache *SpawnCache, radius float64) []level.Spawn {
		params := move.DefaultParams()
		params.Radius = radius
		r, err := New(Config{Game: gait.NewGame("test", ""), Level: level.Flat(), Move: &params, SpawnCache: cache})
		if err != nil {
			t.Fatal(err)
		}
		return r.spawns()
	}
	cache := new(SpawnCache)
	first, wider, again := spawns(cache, 0.3), spawns(cache, 0.4), spawns(cache, 0.3)
	if &first[0] != &again[0] || slices.Equal(first, wider) || !slices.Equal(wider, spawns(nil, 0.4)) {
		t.Errorf("the rooms have %v, %v and %v", first, wider, again)
	}
}
