package physics_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load"
	"github.com/gaitnet/gait/physics"
	"github.com/gaitnet/gait/room"
)

// quarry has a hull called Rock 3 m ahead of its spawn, a Crate of that kind, a Ball and a table.
func quarry(t *testing.T) *level.Level {
	read, err := load.LevelFile("../level/load/testdata/bodies.gltf", load.Options{})
	Must(t, err)
	l, err := level.Bake(read.Source)
	Must(t, err)
	return l
}

func strewn(t *testing.T, bodies ...level.Body) *level.Level {
	return OnWideFloor(t, level.Source{Bodies: bodies})
}

func cubeOf(side float64) level.Shape {
	return level.Shape{Kind: level.BoxShape, Size: XYZ(side, side, side)}
}

func named(t *testing.T, r *gait.Room, name string) physics.Body {
	t.Helper()
	b, ok := physics.Named(r, name)
	if !ok {
		t.Fatalf("there is no %q among %q", name, namesIn(r))
	}
	return b
}

func namesIn(r *gait.Room) (names []string) {
	for b := range physics.All(r) {
		names = append(names, b.Name())
	}
	return names
}

// openRoom starts a room, or restores one if there is a checkpoint, and returns its warnings too.
func openRoom(t *testing.T, g *gait.Game, l *level.Level, checkpoint []byte) (r *room.Room, warnings string) {
	t.Helper()
	c := room.Config{Game: g, Level: l, Warn: func(message string) { warnings += message + "\n" }}
	var err error
	if checkpoint == nil {
		r, err = room.New(c)
	} else {
		r, err = room.Restore(c, checkpoint)
	}
	Must(t, err)
	return r, warnings
}

func pushRock(t *testing.T, r *Run) {
	t.Helper()
	from := r.Now()
	north(r, 0)
	r.Wait(1.5)
	halt(r, 0)
	r.Wait(3)
	r.WantNoCorrection(from)
	rock := named(t, r.World(), "Rock")
	seen := drawn(r, 0, rock)
	if pos := rock.State().Pos; pos.Z < 5 || seen.Pos.Sub(pos).Len() > 0.01 || !seen.Predicted {
		t.Errorf("the rock is at %v, and drawn as %+v", pos, seen)
	}
	if shape := seen.Shape(); seen.Name() != "Rock" || shape.Form != physics.HullForm || len(shape.Points) != 8 {
		t.Errorf("it is drawn as %q, a %+v", seen.Name(), shape)
	}
}

func alone(seed int64) lab.Scenario {
	return lab.Scenario{Seconds: 60, Seed: seed, Link: BadLink, Players: []lab.Player{{Spawn: new(geom.Vec3)}}}
}

func TestALonePlayerPushesALevelsHullWithNoCorrection(t *testing.T) {
	t.Parallel()
	for seed := range sweep.Seeds(20) {
		r := Start(t, alone(seed), lab.Options{Game: newYard().Game, Level: quarry(t)})
		r.RunUntil(2)
		pushRock(t, r)
		r.WantNoCorrection(0)
	}
}

func TestAChangeOfLevelMakesItsBodiesAfresh(t *testing.T) {
	t.Parallel()
	first := strewn(t, level.Body{Name: "Box", Pos: XYZ(3, 1, 3), Shape: cubeOf(2)})
	o := lab.Options{Game: newYard().Game, Level: first, Levels: map[string]room.Venue{"quarry": {Level: quarry(t)}}}
	for seed := range sweep.Seeds(20) {
		PlayRecorded(t, alone(seed), o, func(r *Run) {
			r.RunUntil(1.5)
			for range 2 {
				Must(t, r.World().ChangeLevel("quarry"))
				r.EveryFrame(2, func() {
					for p := range physics.Drawn(r.View(0)) {
						if want, ok := map[string]physics.Form{"Box": physics.BoxForm, "Rock": physics.HullForm}[p.Name()]; ok && p.Shape().Form != want {
							t.Fatalf("at %.2f s %q is drawn as a %s", r.Now(), p.Name(), p.Shape().Form)
						}
					}
				})
				names := namesIn(r.World())
				if !slices.Equal(names, []string{"Rock", "Crate", "Ball", "table_rigidbody"}) || named(t, r.World(), "Rock").State().Pos.Z > 3.01 {
					t.Fatalf("seed %d: the bodies are %q, or the rock is not back", seed, names)
				}
				pushRock(t, r)
			}
		})
	}
}

func TestALevelsBodyIsItsKindWithItsOwnShapeAndNumbers(t *testing.T) {
	t.Parallel()
	var spawned, furnished []string
	y := newYard(func(y *yard) {
		y.crate.OnSpawn(func(_ *gait.Room, b physics.Body) { spawned = append(spawned, b.Name()) })
		y.OnLevel(func(r *gait.Room) { furnished = namesIn(r) })
	})
	r := Start(t, alone(1), lab.Options{Game: y.Game, Level: strewn(t,
		level.Body{Name: "stock", Kind: "crate", Pos: XYZ(3, 2, 0)},
		level.Body{Name: "big", Kind: "Crate", Pos: XYZ(-3, 2, 0), Shape: cubeOf(2), Mass: new(80.0)},
		level.Body{Name: "balloon", Kind: "ball", Pos: XYZ(0, 2, 30), GravityScale: new(0.0)},
		level.Body{Name: "goal", Pos: XYZ(0, 2, -5), Shape: cubeOf(1), Sensor: new(true)},
	)})
	r.RunUntil(3)
	if !slices.Equal(spawned, []string{"stock", "big"}) || len(furnished) != 4 {
		t.Errorf("OnSpawn saw %q, and OnLevel %q", spawned, furnished)
	}
	for name, want := range map[string]struct {
		kind         string
		mass, height float64
	}{"stock": {"crate", 10, 0.5}, "big": {"crate", 80, 1}, "balloon": {"ball", 1, 2}, "goal": {"", 1, 2}} {
		b := named(t, r.World(), name)
		p := drawn(r, 0, b)
		if p.Name() != name || p.Kind() != want.kind || b.Mass() != want.mass || max(p.Pos.Y-want.height, want.height-p.Pos.Y) > 0.02 || p.Sensor() != (name == "goal") {
			t.Errorf("%s is a %q called %q of %g kg at %v, want %+v", name, p.Kind(), p.Name(), b.Mass(), p.Pos, want)
		}
	}
	put(r, y.ball, XYZ(9, 1, 9))
	if _, ok := physics.Named(r.World(), ""); ok {
		t.Error("a body with no name was found")
	}
}

func TestBodiesThatCannotBeSpawnedAreWarnedOf(t *testing.T) {
	t.Parallel()
	flat := level.Shape{Kind: level.HullShape, Points: []geom.Vec3{{}, {X: 1}, {Z: 1}, {X: 1, Z: 1}}}
	l := strewn(t, level.Body{Name: "a", Kind: "barrel", Shape: cubeOf(1)}, level.Body{Name: "b", Kind: "barrel"}, level.Body{Name: "c", Shape: flat})
	r, warnings := openRoom(t, newYard().Game, l, nil)
	if names := namesIn(r.World()); !slices.Equal(names, []string{"a"}) {
		t.Errorf("the bodies are %q", names)
	}
	bare, more := openRoom(t, gait.NewGame("yard", ""), l, nil)
	for _, want := range []string{`kind "barrel", but the game's kinds are ["ball" "crate"`, `"b" was left out`, `"c" was left out: the hull`, "3 bodies are left out, as the game has no physics"} {
		if !strings.Contains(warnings+more, want) {
			t.Errorf("%q lacks %q", warnings+more, want)
		}
	}
	if _, ok := physics.Named(bare.World(), "a"); ok {
		t.Error("a game with no physics has a body")
	}

	// Mending the game is enough, even if the room is then restored.
	mended := newYard(func(y *yard) { physics.NewKind(y.Game, "barrel", physics.Capsule(0.4, 1)) })
	for _, saved := range []*room.Room{r, bare} {
		r, _ := openRoom(t, mended.Game, l, saved.Checkpoint())
		if names := namesIn(r.World()); !slices.Equal(names, []string{"a", "b"}) {
			t.Errorf("once the game has the kind, the bodies are %q", names)
		}
	}
}

func TestARestoreKeepsALevelsBodiesAndFollowsItsEdits(t *testing.T) {
	t.Parallel()
	crate := func(name string, x float64) level.Body {
		return level.Body{Name: name, Kind: "crate", Pos: XYZ(x, 0.5, 5)}
	}
	bodies := []level.Body{crate("cut", 0), crate("kept", 2), crate("moved", 4), crate("smashed", 6), crate("rekinded", 8), crate("", 10)}
	y, l := newYard(), strewn(t, bodies...)
	r, _ := openRoom(t, y.Game, l, nil)
	was := map[string]gait.Entity{}
	for b := range physics.All(r.World()) {
		was[b.Name()] = b.Entity()
		Must(t, b.Teleport(physics.State{Pos: b.State().Pos.Add(XYZ(0, 0, 10))}))
	}
	r.World().Despawn(was["smashed"])
	saved := r.Checkpoint()

	same, warnings := openRoom(t, y.Game, l, saved)
	if !slices.Equal(same.Checkpoint(), saved) || warnings != "" {
		t.Errorf("on the same level the room has changed: it has %q, and warns %q", namesIn(same.World()), warnings)
	}

	bodies[0], bodies[2].Pos.X, bodies[4].Kind = crate("added", -2), -4, "ball"
	bodies[1].Mass, bodies[1].Shape = new(33.0), cubeOf(0.5)
	slices.Reverse(bodies)
	l = strewn(t, bodies...)
	for range 2 { // the second restore is on a level that has not been edited since
		r, _ = openRoom(t, y.Game, l, saved)
		saved = r.Checkpoint()
		want := map[string]geom.Vec3{"kept": XYZ(2, 0.5, 15), "": XYZ(10, 0.5, 15), "moved": XYZ(-4, 0.5, 5), "rekinded": XYZ(8, 0.5, 5), "added": XYZ(-2, 0.5, 5)}
		for b := range physics.All(r.World()) {
			name := b.Name()
			if b.State().Pos != want[name] || (b.Entity() == was[name]) == (name == "rekinded" || name == "added") || b.Is(y.ball) != (name == "rekinded") {
				t.Errorf("%q is entity %d at %v, and was %d", name, b.Entity(), b.State().Pos, was[name])
			}
		}
		if names := namesIn(r.World()); len(names) != len(want) || named(t, r.World(), "kept").Mass() != 33 {
			t.Errorf("the bodies are %q, or the new mass is not taken", names)
		}
	}
}

func TestALevelsHullIsStillPredictedAfterItsRoomMoves(t *testing.T) {
	t.Parallel()
	r := Start(t, alone(1), lab.Options{Game: newYard().Game, Level: quarry(t)})
	r.RunUntil(2)
	r.MustDo(lab.Action{Do: "migrate"})
	r.Wait(3)
	pushRock(t, r)
	if names := namesIn(r.World()); len(names) != 4 {
		t.Errorf("the bodies are %q", names)
	}
}

// The snapshots that follow a lost message tell of bodies whose shapes the client does not have yet.
func TestAFixedBodyIsSolidThoughItCameBeforeItsLevel(t *testing.T) {
	t.Parallel()
	wall := level.Body{Name: "wall", Pos: XYZ(0, 2, 5), Shape: cubeOf(4), Fixed: new(true)}
	next := OnWideFloor(t, level.Source{Spawns: []level.Spawn{{}}, Bodies: []level.Body{wall}})
	for seed := range sweep.Seeds(20) {
		r := Start(t, alone(seed), lab.Options{Game: newYard().Game, Level: strewn(t), Levels: map[string]room.Venue{"next": {Level: next}}})
		r.RunUntil(1.5)
		Must(t, r.World().ChangeLevel("next"))
		r.MustDo(lab.Action{Do: "outage", Seconds: 0.3})
		r.RunUntil(3)
		north(r, 0)
		r.RunUntil(4.5)
		r.WantNoCorrection(3)
		if z, seen := r.Character(0).Pos.Z, drawn(r, 0, named(t, r.World(), "wall")); z < 2 || z > 3 || seen.Shape().Form != physics.BoxForm {
			t.Errorf("seed %d: the player stops at %.2f, before a %s", seed, z, seen.Shape().Form)
		}
	}
}
