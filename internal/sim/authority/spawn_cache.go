package authority

import (
	"sync"

	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// maxSearches bounds the cache, which starts afresh when it is full.
const maxSearches = 1024

// spawnCache lets a process's rooms share the search for open floor in a level that names no spawn
// points, which is most of the time that a room takes to open.
var spawnCache struct {
	sync.Mutex
	searches map[spawnSearch]func() []level.Spawn
}

// spawnSearch is all that the result depends on.
type spawnSearch struct {
	level    level.Hash
	params   move.Params
	hz       int
	version1 bool
}

// findSpawns returns the level's spawn points, which must not be changed. Only the room that makes a doubtful guess warns of it.
func findSpawns(stage *world.Stage, version1 bool, warn func(string)) []level.Spawn {
	key, l := spawnSearch{stage.Level.Hash(), stage.Params, stage.Hz, version1}, stage.Level
	return searchOnce(key, func() []level.Spawn {
		// It may run on another room's goroutine, so it has a controller of its own.
		controller, _ := motor.NewController(l, key.params, key.hz) // The room has made one like it.
		if version1 {
			controller.UseVersion1()
		}
		spawns, doubt := controller.Spawns()
		if doubt != "" {
			warn(doubt)
		}
		return spawns
	})()
}

func searchOnce(key spawnSearch, search func() []level.Spawn) func() []level.Spawn {
	c := &spawnCache
	c.Lock()
	defer c.Unlock()
	if c.searches[key] == nil {
		if len(c.searches)%maxSearches == 0 {
			c.searches = map[spawnSearch]func() []level.Spawn{}
		}
		c.searches[key] = sync.OnceValue(search)
	}
	return c.searches[key]
}
