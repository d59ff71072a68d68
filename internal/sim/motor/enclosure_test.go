package motor_test

import (
	"math/rand/v2"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

func TestPutFindsTheNearestPlaceOutsideASolid(t *testing.T) {
	t.Parallel()
	ground, cube, crate := floor(0, 30), block(at(-2, 0, -2), at(2, 4, 2)), block(at(-0.75, 0, -0.75), at(0.75, 1.5, 0.75))
	hall := block(at(-9, 0, -9), at(9, 5, 9))
	plateau, err := level.NewHeightfield(geom.Box{Min: at(-9, 0, -9), Max: at(9, 9, 9)}, 1, func(_, _ float64) float64 { return 7 })
	if err != nil {
		t.Fatal(err)
	}
	still := []geom.Key{{}, {Time: 1}}
	for name, c := range map[string]struct {
		level     level.Source
		pos, want geom.Vec3
	}{
		"1 cm inside":        {level.Source{Triangles: join(ground, cube)}, at(1.99, 0, 0), at(2.4, 0, 0)},
		"on the face":        {level.Source{Triangles: join(ground, cube)}, at(2, 0, 0), at(2.4, 0, 0)},
		"well inside":        {level.Source{Triangles: join(ground, cube)}, at(0.3, 0, -0.9), at(0.3, 0, -2.4)},
		"under the top":      {level.Source{Triangles: join(ground, cube)}, at(0, 2.1, 0), at(0, 4, 0)},
		"in a crate":         {level.Source{Triangles: join(ground, crate)}, at(0.2, 0, 0), at(1.15, 0, 0)},
		"with no bottom":     {level.Source{Triangles: join(ground, cube[2:])}, at(1, 0, 0), at(2.4, 0, 0)},
		"under another":      {level.Source{Triangles: join(ground, block(at(-2, 4, -2), at(2, 8, 2)), cube)}, at(1, 0, 0), at(2.4, 0, 0)},
		"beside another":     {level.Source{Triangles: join(ground, block(at(2, 0, -2), at(6, 4, 2)), cube)}, at(1.5, 0, 0.5), at(1.5, 0, 2.4)},
		"against a wall":     {level.Source{Triangles: join(ground, cube, block(at(2, 0, -9), at(2.2, 9, 9)))}, at(1.5, 0, 0.5), at(1.5, 0, 2.4)},
		"at a cliff":         {level.Source{Triangles: join(profile(-30, 0, 2, 0), cube)}, at(1.5, 0, 0.5), at(1.5, 0, 2.4)},
		"in a tower":         {level.Source{Triangles: join(floor(0, 99), block(at(-40, 0, -40), at(40, 90, 40)))}, at(20, 0, 0), at(40.4, 0, 0)},
		"in a hollow room":   {level.Source{Triangles: join(hall.flipped(), crate)}, at(0.2, 0, 0), at(1.15, 0, 0)},
		"in a plain room":    {level.Source{Triangles: join(hall, crate)}, at(0.2, 0, 0), at(1.15, 0, 0)},
		"and with a spawn":   {level.Source{Triangles: join(hall, crate), Spawns: []level.Spawn{{Pos: at(5, 0, 5)}}}, at(0.2, 0, 0), at(1.15, 0, 0)},
		"a misplaced spawn":  {level.Source{Triangles: join(ground, cube), Spawns: []level.Spawn{{Pos: at(1.99, 0, 0)}}}, at(1.99, 0, 0), at(2.4, 0, 0)},
		"a spawn in a crate": {level.Source{Triangles: join(ground, crate), Spawns: []level.Spawn{{Pos: at(0.2, 0, 0)}}}, at(0.2, 0, 0), at(1.15, 0, 0)},
		"in a part":          {level.Source{Triangles: ground, Pieces: []level.Piece{{Name: "cube", Triangles: cube}}}, at(1, 0, 0), at(2.4, 0, 0)},
		"under terrain":      {level.Source{Terrain: plateau}, at(1, 0, 0), at(1, 7, 0)},
		"but not in a cave":  {level.Source{Terrain: plateau, Triangles: floor(0, 3)}, at(1, 0, 0), at(1, 0, 0)},
		"nor a one-way part": {level.Source{Triangles: ground, Pieces: []level.Piece{{Triangles: cube, Surface: level.Surface{OneWay: true}}}}, at(1, 0, 0), at(1, 0, 0)},
		"in a platform":      {level.Source{Triangles: ground, Platforms: []level.Platform{{Triangles: cube, Path: still}}}, at(1, 0, 0), at(2.4, 0, 0)},
	} {
		l, err := level.Bake(c.level)
		if err != nil {
			t.Fatal(err)
		}
		placer := controller(t, l, 60)
		placer.SetTick(0)
		if s := placer.Put(c.pos, 1); s.Pos.Sub(c.want).Len() > 0.02 || !s.Grounded || s.Crouched || s.Yaw != 1 || !placer.Fits(s) {
			t.Errorf("%s: it is at %v, and not %v: %+v", name, s.Pos, c.want, s)
		}
	}
}

func TestTheInsideOfARoomIsAPlaceToBe(t *testing.T) {
	t.Parallel()
	ground, box := floor(0, 50), block(at(-5, 0, -5), at(5, 3, 5))
	slabs := join(block(at(-6, 0, -6), at(-5, 3, 6)), block(at(5, 0, -6), at(6, 3, 6)), block(at(-5, 0, -6), at(5, 3, -5)), block(at(-5, 0, 5), at(5, 3, 6)))
	// Its last side has a doorway, far from the place.
	shell := join(box[:10], quad(at(5, 0, -5), at(-3, 0, -5), at(-3, 3, -5), at(5, 3, -5)), quad(at(-4, 0, -5), at(-5, 0, -5), at(-5, 3, -5), at(-4, 3, -5)))
	for name, source := range map[string]level.Source{
		"facing inwards":       {Triangles: join(ground, box.flipped())},
		"facing both ways":     {Triangles: join(ground, box, box.flipped())},
		"of slabs":             {Triangles: join(ground, slabs, block(at(-6, 3, -6), at(6, 4, 6)))},
		"under a sheet":        {Triangles: join(ground, slabs, floor(3, 6))},
		"with thick walls":     {Triangles: join(ground, box.flipped(), block(at(-6, -1, -6), at(6, 4, 6)))},
		"with a doorway":       {Triangles: join(ground, shell)},
		"the whole level":      {Triangles: box},
		"with a spawn point":   {Triangles: join(ground, box), Spawns: []level.Spawn{{Pos: at(20, 0, 0)}, {Pos: at(-2, 0, 0)}}},
		"a platform's, hollow": {Triangles: ground, Platforms: []level.Platform{{Triangles: box.flipped(), Path: []geom.Key{{}, {Time: 1}}}}},
	} {
		l, err := level.Bake(source)
		if err != nil {
			t.Fatal(err)
		}
		placer := controller(t, l, 60)
		placer.SetTick(0)
		if s := placer.Put(at(3, 0, 3), 0); s.Pos != at(3, 0, 3) || !s.Grounded {
			t.Errorf("%s: %+v", name, s)
		}
	}
}

func TestPutLeavesAloneWhereverACharacterWalksOnARealLevel(t *testing.T) {
	t.Parallel()
	testlevels.Each(t, func(t *testing.T, l *level.Level) {
		c, random := controller(t, l, 60), rand.New(rand.NewPCG(3, 4))
		for _, spawn := range spawnsOf(c) {
			s := c.Place(spawn.Pos, 0)
			for range 10 {
				in := move.Input{Move: geom.Heading(7 * random.Float64()), Buttons: move.Run}
				for range 40 {
					c.Step(&s, in)
				}
				if got := c.Put(s.Pos, 0); got != c.Place(s.Pos, 0) {
					t.Fatalf("from %v to %v", s.Pos, got.Pos)
				}
			}
		}
	})
}
