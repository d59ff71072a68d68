package load

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

// Options says how to read a file. The zero value suits one that follows glTF: metres, Y up, right-handed.
//
// A pattern matches the whole name of a glTF node, or of an OBJ object or group, ignoring case. In it * stands
// for any text and ? for any one character. An unnamed node uses its mesh's name, unless its parent has a name.
type Options struct {
	// Scale is the metres in one of the file's units. 0 means 1.
	Scale float64
	// Up is the file's vertical axis.
	Up Axis
	// LeftHanded mirrors the file's X axis.
	LeftHanded bool

	// Solid, if not empty, makes only the nodes that match a pattern solid,
	// with their descendants. It can make a navmesh or a spawn's mesh solid.
	// It has no effect on bodies.
	Solid []string
	// NotSolid leaves out the nodes that match a pattern, with their
	// descendants. It wins over Solid.
	NotSolid []string
	// Spawns, if not empty, has the patterns for spawn points, in place of the
	// usual names: spawn, spawn_red, PlayerStart, info_player_start and the like.
	Spawns []string
	// Markers, if not empty, makes markers of only the nodes that match a
	// pattern, in place of every named node.
	Markers []string
	// NoAnimations reads animated nodes at rest, and not as platforms.
	NoAnimations bool

	// Terrain is for a heightmap.
	Terrain Terrain

	// MaxTriangles bounds the level, and with it the memory and time that a
	// small file can demand. 0 means [level.MaxTriangles], the most there can be.
	// A terrain may have 16 cells for each.
	MaxTriangles int
}

// Axis is a direction that can be up in a file.
type Axis int

// The vertical axes. With Z up, a file's (x, y, z) becomes (x, z, -y).
const (
	Y Axis = iota
	Z
)

// MarshalText returns "y" or "z".
func (a Axis) MarshalText() ([]byte, error) {
	if a == Z {
		return []byte("z"), nil
	}
	return []byte("y"), nil
}

// UnmarshalText accepts "y" or "z", in either case.
func (a *Axis) UnmarshalText(text []byte) error {
	switch strings.TrimPrefix(strings.ToLower(string(text)), "+") {
	case "y":
		*a = Y
	case "z":
		*a = Z
	default:
		return fmt.Errorf("the up axis must be y or z, not %q", text)
	}
	return nil
}

// complete checks the options and fills in their defaults.
func (o Options) complete() (Options, error) {
	switch {
	case !geom.Finite(o.Scale) || o.Scale < 0:
		return o, fmt.Errorf("the level's scale must be a positive number, not %v", o.Scale)
	case o.Up != Y && o.Up != Z:
		return o, fmt.Errorf("the level's up axis must be load.Y or load.Z, not %d", o.Up)
	case o.MaxTriangles < 0:
		return o, fmt.Errorf("the level's triangle limit must be positive, not %d", o.MaxTriangles)
	}
	o.Scale = cmp.Or(o.Scale, 1)
	o.MaxTriangles = min(cmp.Or(o.MaxTriangles, level.MaxTriangles), level.MaxTriangles)
	return o, nil
}

// toWorld takes the file's units and axes to Gait's.
func (o Options) toWorld() scene.Affine {
	a := scene.Affine{X: geom.Vec3{X: o.Scale}, Y: geom.Vec3{Y: o.Scale}, Z: geom.Vec3{Z: o.Scale}}
	if o.Up == Z {
		a.Y, a.Z = geom.Vec3{Z: -o.Scale}, a.Y
	}
	if o.LeftHanded {
		a.X.X = -o.Scale
	}
	return a
}
