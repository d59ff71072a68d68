// Package match is a game with two levels and a rocket that kills, for the tests of those in the browser.
package match

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

// Room returns the settings of a room. Its command "climb" changes to the roof, and a rocket kills its own shooter where it ends.
func Room() room.Config {
	g := gait.NewGame("match", "1")
	gait.NewProjectile(g, "rocket", gait.Ballistics{Speed: 5, OnHit: func(r *gait.Room, shooter gait.Entity, _ gait.Hit) { r.Kill(shooter) }})
	gait.NewCommand[gait.None, gait.None](g, "climb").Handle(func(r *gait.Room, _ gait.Call[gait.None]) (gait.None, error) {
		return gait.None{}, r.ChangeLevel("roof")
	})
	roof, err := level.Bake(level.Source{
		Triangles: level.Cuboid(geom.Box{Min: geom.Vec3{X: -9, Z: -9}, Max: geom.Vec3{X: 9, Y: 5, Z: 9}}),
		Spawns:    []level.Spawn{{Pos: geom.Vec3{Y: 5}}},
	})
	if err != nil {
		panic(err)
	}
	return room.Config{Game: g, Levels: map[string]room.Venue{"roof": {Level: roof}}}
}
