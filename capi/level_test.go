//go:build cgo

package capi

import (
	"math"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/server"
)

func TestPiecesAndTiltsReachTheCaller(t *testing.T) {
	t.Parallel()
	slab := level.Cuboid(geom.Box{Min: geom.Vec3{X: -9, Y: -1, Z: -9}, Max: geom.Vec3{X: 9, Z: 9}})
	l, err := level.Bake(level.Source{
		Spawns:    []level.Spawn{{}},
		Pieces:    []level.Piece{{Name: "rink", Triangles: slab, Surface: level.Surface{Slippery: 1}}, {Name: "tile", Prefab: true, Triangles: slab[:2]}},
		Platforms: []level.Platform{{Triangles: slab, Path: geom.Curve{{Placement: geom.Placement{Pos: geom.Vec3{Y: 50}}, Tilt: geom.Tilt{X: 1}}}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	var config server.Config
	config.Room.Game, config.Room.Level = gait.NewGame("test", "1"), l
	c := start(t, config.Room.Game, cOptions{server: text(serve(t, config))})
	c.await(statePlaying)

	var pieces [2]cPiece
	if n := c.must(gaitgo_pieces(c.handle, &pieces[0], 2, sizeOf(&pieces[0]))); n != 2 || pieces[0].slippery != 1 || bool(pieces[0].prefab || !pieces[1].prefab) {
		t.Errorf("%d pieces: %+v", n, pieces)
	}
	if n, name := c.must(gaitgo_piece_triangles(c.handle, 1, nil, 0)), c.text(textPieceName); n != 2 || name != "rink" {
		t.Errorf("the prefab has %d triangles, and the part is called %q", n, name)
	}
	var rotation cQuat
	if n := c.must(gaitgo_platform_rotations(c.handle, &rotation, 1)); n != 1 || math.Abs(float64(rotation.x)-math.Sin(0.5)) > 1e-9 {
		t.Errorf("%d rotations, of which the first is %+v", n, rotation)
	}
}
