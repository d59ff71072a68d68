package load_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load"
)

func TestUnitsAndAxesAreConverted(t *testing.T) {
	const text = "v 1 2 3\nv 0 0 0\nv 4 0 0\nf 1 2 3\n"
	for _, c := range []struct {
		opts load.Options
		want level.Triangle
	}{
		{load.Options{Scale: 0.5}, level.Triangle{at(0.5, 1, 1.5), {}, at(2, 0, 0)}},
		{load.Options{Up: load.Z}, level.Triangle{at(1, 3, -2), {}, at(4, 0, 0)}},
		{load.Options{LeftHanded: true}, level.Triangle{at(-1, 2, 3), at(-4, 0, 0), {}}},
		{load.Options{Scale: 2, Up: load.Z, LeftHanded: true}, level.Triangle{at(-2, 6, -4), at(-8, 0, 0), {}}},
	} {
		wantTriangles(t, mustRead(t, "a.obj", text, c.opts), c.want)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for _, opts := range []load.Options{{Scale: -1}, {Scale: math.NaN()}, {Scale: math.Inf(1)}, {Up: 2}, {MaxTriangles: -1}} {
		_, err := read("a.obj", wedgeOBJ, opts)
		wantError(t, err, "must be")
	}
}

func TestUnlikelySizeSuggestsAScale(t *testing.T) {
	wantWarnings(t, mustRead(t, "a.obj", wedgeOBJ, load.Options{Scale: 0.1}), "only 0.2 m across")
	wantWarnings(t, mustRead(t, "a.obj", wedgeOBJ, load.Options{Scale: 40_000}), "reaches 80 km")
}

func TestEveryTriangleIsSolidDegenerateOrSkipped(t *testing.T) {
	r := mustRead(t, "a.obj", wedgeOBJ+"f 1 1 2\nf 1 2 1\no navmesh\nv 0 9 0\nf 1 2 3 4\n", load.Options{})
	wantTriangles(t, r, wedge)
	skipped := []load.Skipped{{Name: "navmesh", Reason: "navmesh", Triangles: 2}}
	if r.Triangles != 5 || r.Degenerate != 2 || !slices.Equal(r.Skipped, skipped) || r.Bounds.Max != at(1, 9, 2) {
		t.Errorf("result is %+v", r)
	}
}

func skippedIn(r *load.Result) (skipped []string) {
	for _, s := range r.Skipped {
		skipped = append(skipped, s.Name+": "+s.Reason)
	}
	return skipped
}

func TestPatternsChooseSolidNodesWithTheirDescendants(t *testing.T) {
	village := doc{roots: "0,3,5", nodes: `
		{"name":"House","mesh":0,"children":[1,2]}, {"name":"Door/Front [1]","mesh":0}, {"name":"NavMesh.001","mesh":0},
		{"name":"Trees","children":[4]}, {"name":"Oak","mesh":0},
		{"name":"Flag","mesh":0,"skin":0}`}.String()
	const navmesh, flag = "NavMesh.001: navmesh", "Flag: skinned"
	for _, c := range []struct {
		opts load.Options
		want []string
	}{
		{load.Options{}, []string{navmesh, flag}},
		{load.Options{NotSolid: []string{"trees"}}, []string{navmesh, "Oak: excluded", flag}},
		{load.Options{NotSolid: []string{"*o*t [?]"}}, []string{"Door/Front [1]: excluded", navmesh, flag}},
		{load.Options{Solid: []string{"House"}}, []string{navmesh, "Oak: not included", "Flag: not included"}},
		{load.Options{Solid: []string{"*"}, NotSolid: []string{"Trees"}}, []string{"Oak: excluded", flag}},
	} {
		r := mustRead(t, "a.gltf", village, c.opts)
		if got := skippedIn(r); !slices.Equal(got, c.want) || len(r.Source.Triangles) != 5-len(c.want) {
			t.Errorf("%+v: %d solid, and skipped %q, want %q", c.opts, len(r.Source.Triangles), got, c.want)
		}
		wantWarnings(t, r)
	}
	wantWarnings(t, mustRead(t, "a.gltf", village, load.Options{NotSolid: []string{"Tree"}}), `no node is named "Tree"`)
	_, err := read("a.gltf", village, load.Options{Solid: []string{"Hose"}})
	wantError(t, err, `nothing is solid: left out "House" (not included)`, `no node is named "Hose"`)
}

func TestPatternsChooseOBJObjectsAndGroups(t *testing.T) {
	text := wedgeOBJ + "o Hall #big\ng roof glass\nf 1 2 3\ng floor\nf 1 2 3\ng roof glass\nf 1 2 3\no Wall#2\nf 1 2 3\n"
	for pattern, solid := range map[string]int{"hall": 2, "glass": 3, "roof glass": 3, "floor": 4, "Wall#2": 4} {
		if r := mustRead(t, "a.obj", text, load.Options{NotSolid: []string{pattern}}); len(r.Source.Triangles) != solid {
			t.Errorf("without %q, %d triangles are solid, want %d", pattern, len(r.Source.Triangles), solid)
		}
	}
}

func TestLoneNavmeshIsSolid(t *testing.T) {
	d := doc{meshes: `{"name":"nav_mesh","primitives":[{"attributes":{"POSITION":0}}]}`}
	r := mustRead(t, "a.gltf", d.String(), load.Options{})
	wantTriangles(t, r, wedge)
	wantWarnings(t, r, "the navmesh is solid")
}

// withMarkers adds nodes, of which the first is a root, to the wedge.
func withMarkers(nodes string) string {
	return doc{roots: "0,1", nodes: `{"mesh":0},` + nodes}.String()
}

func wantSpawns(t *testing.T, r *load.Result, want ...level.Spawn) {
	t.Helper()
	if len(r.SpawnNames) != len(want) || !slices.EqualFunc(r.Source.Spawns, want, func(a, b level.Spawn) bool {
		return near(a.Pos, b.Pos, 1e-9) && math.Abs(geom.WrapAngle(a.Yaw-b.Yaw)) < 1e-9
	}) {
		t.Errorf("spawns are %v named %q, want %v", r.Source.Spawns, r.SpawnNames, want)
	}
}

func TestSpawnsAreKnownByName(t *testing.T) {
	for want, names := range [][]string{
		{"Spawner", "Spawns", "SpawnPoints", "enemy_spawn", "despawn", "Player", "start", "playerStartled"},
		{
			"spawn", "Spawn.001", "SPAWN2", "spawn_red", "SpawnBlue", "spawnpoint", "Spawn Point (3)", "Respawn",
			"PlayerStart", "player_start_2", "PlayerSpawn", "info_player_start", "info_player_deathmatch",
		},
	} {
		for _, name := range names {
			r := mustRead(t, "a.gltf", withMarkers(fmt.Sprintf(`{"name":%q}`, name)), load.Options{})
			if len(r.Source.Spawns) != want {
				t.Errorf("%q gave %d spawns, want %d", name, len(r.Source.Spawns), want)
			}
		}
	}
	text := withMarkers(`{"name":"spawn","children":[2]},{"name":"Entry7","translation":[1,2,3]}`)
	wantSpawns(t, mustRead(t, "a.gltf", text, load.Options{Spawns: []string{"entry*"}}), level.Spawn{Pos: at(1, 2, 3)})
}

func TestSpawnTakesItsNodesPlaceAndFacing(t *testing.T) {
	const quarter = math.Pi / 2
	for _, c := range []struct {
		nodes string
		opts  load.Options
		want  level.Spawn
	}{
		{`{"name":"spawn","translation":[1,2,3],"rotation":[0,1,0,1]}`, load.Options{}, level.Spawn{Pos: at(1, 2, 3), Yaw: quarter}},
		{`{"name":"spawn","translation":[1,2,3],"rotation":[0,1,0,1]}`, load.Options{Scale: 2, LeftHanded: true}, level.Spawn{Pos: at(-2, 4, 6), Yaw: -quarter}},
		{`{"name":"spawn","translation":[1,2,3],"rotation":[0,0,1,1]}`, load.Options{Up: load.Z}, level.Spawn{Pos: at(1, 3, -2), Yaw: quarter}},
		{`{"rotation":[-1,0,0,1],"children":[2]},{"name":"spawn","translation":[1,2,3],"rotation":[0,0,1,1]}`, load.Options{}, level.Spawn{Pos: at(1, 3, -2), Yaw: quarter}},
		{`{"name":"spawn_team_red","rotation":[0,1,0,0],"children":[2]},{"name":"spawn","translation":[1,2,3]}`, load.Options{}, level.Spawn{Pos: at(-1, 2, -3), Yaw: math.Pi}},
		{`{"name":"spawn","scale":[0,0,0]}`, load.Options{}, level.Spawn{}},
	} {
		wantSpawns(t, mustRead(t, "a.gltf", withMarkers(c.nodes), c.opts), c.want)
	}
}

func TestSpawnsMeshIsNotSolid(t *testing.T) {
	r := mustRead(t, "a.gltf", withMarkers(`{"name":"spawn","mesh":0,"translation":[0,4,0],"children":[2]},{"name":"Arrow","mesh":0}`), load.Options{})
	wantTriangles(t, r, wedge)
	wantSpawns(t, r, level.Spawn{Pos: at(0, 4, 0)})
}

func TestMarkerFarFromItsOriginSpawnsUnderItsMesh(t *testing.T) {
	r := mustRead(t, "a.gltf", withMarkers(`{"name":"spawn","children":[2]},{"mesh":0,"translation":[10,1,0]}`), load.Options{})
	wantSpawns(t, r, level.Spawn{Pos: at(10.5, 1, 1)})
}

func TestSceneryNamedLikeASpawnStaysSolid(t *testing.T) {
	r := mustRead(t, "a.gltf", withMarkers(`{"name":"spawn_room","mesh":0,"scale":[9,9,9]}`), load.Options{})
	wantSpawns(t, r)
	wantWarnings(t, r, `nodes[1]: "spawn_room" is named like a spawn`)
	if len(r.Skipped) > 0 {
		t.Errorf("skipped %v", r.Skipped)
	}
}

func TestOBJSpawnIsUnderItsGeometry(t *testing.T) {
	text := wedgeOBJ + "o Spawn_Cube\nv 0 0 0\nv 2 0 0\nv 0 2 1\nf -1 -2 -3\no spawn.001\nv 7 8 9\no spawn.002\n"
	r := mustRead(t, "a.obj", text, load.Options{})
	wantTriangles(t, r, wedge)
	wantSpawns(t, r, level.Spawn{Pos: at(1, 0, 0.5)}, level.Spawn{Pos: at(7, 8, 9)})
	wantWarnings(t, r, `line 12: spawn "spawn.002" was left out`)
}
