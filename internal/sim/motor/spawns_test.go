package motor_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

func spawnsOf(c *motor.Controller) []level.Spawn {
	spawns, _ := c.Spawns()
	return spawns
}

// building has thin slabs for its floor and roof, and some partitions each way, with a doorway into every room.
func building(half float64, partitions int) mesh {
	m := join(block(at(-half, -0.3, -half), at(half, 0, half)), block(at(-half-0.5, 4, -half-0.5), at(half+0.5, 4.3, half+0.5)))
	wall := func(across, from, to float64) {
		m = join(m, block(at(across-0.15, 0, from), at(across+0.15, 4, to)), block(at(from, 0, across-0.15), at(to, 4, across+0.15)))
	}
	wall(-half, -half, half)
	wall(half, -half, half)
	room := 2 * half / float64(partitions+1)
	for i := range partitions {
		for along := -half; along < half; along += room {
			wall(-half+float64(i+1)*room, along, along+room/2-1)
			wall(-half+float64(i+1)*room, along+room/2+1, along+room)
		}
	}
	return m
}

// palette is a plain floor, with the loose tiles that a modeller has left beside it.
func palette() mesh {
	m := block(at(-50, -0.5, -6), at(0, 0, 34))
	for i := range 25 {
		corner := at(70+10*float64(i/5), -0.5, 10*float64(i%5))
		m = join(m, block(corner, corner.Add(at(4, 0.5, 4))))
	}
	return m
}

func TestNamedSpawnsAreUsedAsTheyAre(t *testing.T) {
	t.Parallel()
	named := []level.Spawn{{Pos: at(1, 2, 3), Yaw: 1}}
	l, err := level.Bake(level.Source{Triangles: floor(0, 9), Spawns: named})
	if err != nil {
		t.Fatal(err)
	}
	if got := spawnsOf(controller(t, l, 60)); !slices.Equal(got, named) {
		t.Errorf("got %v", got)
	}
}

func TestFoundSpawnsAreOnTheMainFloor(t *testing.T) {
	t.Parallel()
	house := block(at(-6, 0, -6), at(6, 4, 6))
	outdoors := func(p geom.Vec3) bool { return p.Y == 0 && max(math.Abs(p.X), math.Abs(p.Z)) > 6.4 && p.Len() < 40 }
	onFloor := func(p geom.Vec3) bool { return p.Y == 0 && p.Len() < 20 }
	indoors := func(p geom.Vec3) bool { return p.Y == 0 }
	walls := join(block(at(-11, 0, -11), at(-10, 4, 11)), block(at(10, 0, -11), at(11, 4, 11)),
		block(at(-10, 0, -11), at(10, 4, -10)), block(at(-10, 0, 10), at(10, 4, 11)))
	var debris mesh
	for i := range 20 {
		debris = append(debris, level.Triangle{at(500, 0, float64(i)), at(500, 1, float64(i)), at(500, 0, float64(i)+1)})
	}
	for name, c := range map[string]struct {
		mesh  mesh
		least int
		good  func(geom.Vec3) bool
	}{
		"flat":                {level.Flat().Triangles(), 48, onFloor},
		"wound downwards":     {floor(0, 30).flipped(), 48, onFloor},
		"thick slab":          {block(at(-20, -5, -20), at(20, 0, 20)), 48, onFloor},
		"house on a plain":    {join(floor(0, 1000), house), 48, outdoors},
		"house in a yard":     {join(floor(0, 8.5), house), 16, outdoors},
		"hollow room":         {house.flipped(), 9, onFloor},
		"room made of blocks": {join(block(at(-11, -1, -11), at(11, 0, 11)), walls, block(at(-11, 4, -11), at(11, 5, 11))), 24, onFloor},
		"far from the detail": {join(floor(0, 9), debris), 16, onFloor},
		"thin slab":           {block(at(-20, -0.2, -20), at(20, 0, 20)), 48, onFloor},
		"house":               {building(5, 0), 4, onFloor},
		"hut":                 {building(2, 0), 4, onFloor},
		"warehouse":           {building(16, 0), 48, indoors},
		"offices":             {building(16, 3), 48, indoors},
		"beside loose tiles":  {palette(), 48, func(p geom.Vec3) bool { return p.X < 0 }},
		"one small tile":      {floor(0, 0.1), 1, func(p geom.Vec3) bool { return p.Len() < 0.2 }},
	} {
		spawns := spawnsOf(controller(t, c.mesh.bake(t), 60))
		if len(spawns) < c.least || slices.ContainsFunc(spawns, func(s level.Spawn) bool { return !c.good(s.Pos) }) {
			t.Errorf("%s: %d spawns: %v", name, len(spawns), spawns)
		}
	}
	if spawns := spawnsOf(controller(t, debris.bake(t), 60)); len(spawns) != 0 {
		t.Errorf("with no floor: %v", spawns)
	}
}

func TestFoundSpawnsAreWellInsideTheBounds(t *testing.T) {
	t.Parallel()
	bounds := geom.Box{Min: at(200, -1, 200), Max: at(220, 9, 220)}
	spawns := spawnsOf(controller(t, level.Flat(), 60, func(p *move.Params) { p.Bounds = bounds }))
	inner := bounds.Grow(at(-1, 0, -1))
	if len(spawns) < 24 || slices.ContainsFunc(spawns, func(s level.Spawn) bool { return !inner.Contains(s.Pos) }) {
		t.Errorf("%d spawns: %v", len(spawns), spawns)
	}
}

func TestFoundSpawnsOnRealLevelsAreFreeApartAndTogether(t *testing.T) {
	t.Parallel()
	testlevels.Each(t, func(t *testing.T, l *level.Level) {
		c, reference := controller(t, l, 60), newReference(l)
		spawns := spawnsOf(c)
		least, spacing := 48, 2.9
		if l.Bounds().Size().X < 10 {
			least, spacing = 8, 1.4
		}
		if len(spawns) < least || !slices.Equal(spawns, spawnsOf(c)) {
			t.Fatalf("%d spawns, or not the same twice", len(spawns))
		}
		for i, spawn := range spawns {
			s := c.Place(spawn.Pos, 0)
			for range 60 {
				c.Step(&s, move.Input{})
			}
			if !s.Grounded || s.Crouched || s.Pos.Sub(spawn.Pos).Len() > 0.002 || reference.sunk(s) > 0.002 {
				t.Errorf("spawn %v leads to %+v", spawn, s)
			}
			for _, other := range spawns[:i] {
				if d := other.Pos.Sub(spawn.Pos).Len(); d < spacing || d > 60 {
					t.Errorf("%v and %v are %.1f m apart", spawn, other, d)
				}
			}
		}
	})
}

func TestAGuessThatIsInDoubtSaysWhy(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		mesh mesh
		want string
	}{
		"a plain floor":       {floor(0, 30), ""},
		"offices":             {building(16, 3), ""},
		"beside loose tiles":  {palette(), "most of its triangles are away"},
		"two islands":         {join(block(at(-22, -1, -10), at(-2, 0, 10)), block(at(2, -1, -10), at(20, 0, 10))), "another floor"},
		"a box with room in":  {block(at(-10, 0, -10), at(10, 4, 10)), "may be a roof"},
		"one tile of a metre": {floor(0, 0.5), "room for few"},
	} {
		if _, doubt := controller(t, c.mesh.bake(t), 60).Spawns(); !strings.Contains(doubt, c.want) || c.want == "" && doubt != "" {
			t.Errorf("%s: %q", name, doubt)
		}
	}
}

func TestARecordingOfVersion1GetsTheSpawnsThatItHad(t *testing.T) {
	t.Parallel()
	old := func(m mesh) []level.Spawn {
		c := controller(t, m.bake(t), 60)
		c.UseVersion1()
		return spawnsOf(c)
	}
	if spawns := old(building(16, 3)); len(spawns) != 1 || spawns[0].Pos.Y < 4 {
		t.Errorf("the offices had one, on the roof, and have %v", spawns)
	}
	if spawns := old(palette()); len(spawns) != 16 || spawns[15].Pos.X < 70 {
		t.Errorf("the loose tiles had 16, and have %v", spawns)
	}
}

func TestSpawnsAreFoundOnTerrainAndOnParts(t *testing.T) {
	t.Parallel()
	area := geom.Box{Min: at(0, 0, 0), Max: at(300, 400, 300)}
	peak, err := level.NewHeightfield(area, 2, func(x, z float64) float64 { return max(0, 300-3*math.Hypot(x-150, z-150)) })
	if err != nil {
		t.Fatal(err)
	}
	for name, src := range map[string]level.Source{
		"a plain round a steep peak": {Terrain: peak},
		"ice":                        {Pieces: []level.Piece{{Triangles: floor(0, 30), Surface: level.Surface{Slippery: 1}}}},
	} {
		l, err := level.Bake(src)
		if err != nil {
			t.Fatal(err)
		}
		spawns := spawnsOf(controller(t, l, 60))
		if len(spawns) != 48 || slices.ContainsFunc(spawns, func(s level.Spawn) bool { return s.Pos.Y > 3 }) {
			t.Errorf("%s: %v", name, spawns)
		}
	}
}
