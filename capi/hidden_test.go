//go:build cgo

package capi

import (
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/server"
)

// walledRoom hides whatever is east of a wall at x = 20 from those who spawn at the origin.
func walledRoom(t *testing.T) server.Config {
	t.Helper()
	var config server.Config
	walled, err := level.Bake(level.Source{
		Spawns: []level.Spawn{{}},
		Triangles: slices.Concat(
			level.Cuboid(geom.Box{Min: geom.Vec3{X: -99, Y: -1, Z: -99}, Max: geom.Vec3{X: 99, Z: 99}}),
			level.Cuboid(geom.Box{Min: geom.Vec3{X: 20, Y: -1, Z: -99}, Max: geom.Vec3{X: 24, Y: 50, Z: 99}}),
		),
	})
	if err != nil {
		t.Fatal(err)
	}
	config.Room.Level, config.Room.HideBehindWalls = walled, true
	return config
}

func TestACharacterBehindAWallIsListedAsHidden(t *testing.T) {
	config := walledRoom(t)
	config.Room.Game = gait.NewGame("test", "1", func(g *gait.Game) {
		g.OnStart(func(r *gait.Room) {
			_, _ = r.SpawnNPC(geom.Vec3{X: 5}, 0)
			_, _ = r.SpawnNPC(geom.Vec3{X: 50}, 0)
		})
	})
	c := start(t, config.Room.Game, cOptions{server: text(serve(t, config))})
	c.await(statePlaying)
	var hidden [4]i64
	var others [4]cCharacter
	c.until("one is hidden and one is drawn", func() bool {
		return c.must(gaitgo_hidden(c.handle, &hidden[0], 4)) == 1 && c.must(gaitgo_others(c.handle, &others[0], 4, sizeOf(&others[0]))) == 1
	})
	if others[0].position.x != 5 || hidden[0] != others[0].entity+1 {
		t.Errorf("%d is hidden, and %+v is drawn", hidden[0], others[0])
	}
}
