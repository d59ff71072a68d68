// Package courtyard is the game that gait play runs.
//
// Its level is made from triangles in Go: a square 40 m across, with a fountain
// in the middle, an arcade down either side and a terrace at the far (+Z) end.
package courtyard

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// Client is the import path of the game's main package for the browser.
const Client = "github.com/gaitnet/gait/examples/courtyard/wasm"

// Level returns what is solid in the courtyard, its platforms and markers, and where players appear.
func Level() level.Source {
	source := build().Source
	for _, spawn := range namedSpawns {
		source.Spawns = append(source.Spawns, level.Spawn{Pos: spawn.pos, Yaw: geom.Radians(spawn.degrees)})
	}
	return source
}

// Scenery returns the courtyard as it is drawn: triangles by the name of their
// material, ornaments included. The room never sees it.
func Scenery() map[string][]level.Triangle { return build().drawn }

// namedSpawns stand between the gate and the fountain, so that players start in sight of each other.
var namedSpawns = []struct {
	name    string
	pos     geom.Vec3
	degrees float64
}{
	{"gate", v(0, 0, -12), 0},
	{"east of the gate", v(3, 0, -11), -10},
	{"west of the gate", v(-3, 0, -11), 10},
	{"east of the path", v(1.5, 0, -8), -5},
	{"west of the path", v(-1.5, 0, -8), 5},
	{"east plaza", v(5, 0, -8), -20},
	{"west plaza", v(-5, 0, -8), 20},
	{"east corner", v(6, 0, -12), -20},
	{"west corner", v(-6, 0, -12), 20},
	{"east of the fountain", v(4, 0, -5), -15},
	{"west of the fountain", v(-4, 0, -5), 15},
	{"fountain", v(0, 0, -5.5), 0},
}

func build() *model {
	m := &model{drawn: map[string][]level.Triangle{}}
	p := pen{model: m}
	houses(p)
	arcades(p)
	terrace(p)
	fountain(p)
	obstacles(p)
	furniture(p)
	rides(p)
	places(p)
	garden(p)
	countryside(p)
	return m
}
