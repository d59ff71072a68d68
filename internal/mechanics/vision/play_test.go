package vision_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/physics"
	"github.com/gaitnet/gait/room"
)

// In these scenes the viewer, player 0, is south of a wall along z = 0. The wall ends at x = 0, and player 1 stands far beyond that end.
var (
	wall     = geom.Box{Min: XYZ(-60, 0, 0), Max: XYZ(0, 6, 0.3)}
	beyond   = XYZ(0, 0, 20)
	deepWest = XYZ(-20, 0, -1.5)
)

func walled(t *testing.T, more level.Source) *level.Level {
	more.Triangles = append(more.Triangles, level.Cuboid(wall)...)
	return OnWideFloor(t, more)
}

func scene(link lab.Link, viewer geom.Vec3, actions ...lab.Action) lab.Scenario {
	return lab.Scenario{Seconds: 100, Link: link, Players: []lab.Player{{Spawn: &viewer}, {Spawn: &beyond}}, At: actions}
}

func hiding(t *testing.T, s lab.Scenario, o lab.Options) *Run {
	s.Room.HideBehindWalls = true
	r := Start(t, s, o)
	r.RunUntil(3)
	return r
}

func draws(r *Run, viewer, other int) bool {
	_, drawn := r.View(viewer).Pose(r.Entity(other))
	return drawn
}

func wantDrawn(r *Run, when string, viewer, other int, want bool) {
	r.T.Helper()
	if got := draws(r, viewer, other); got != want {
		r.T.Errorf("%s, player %d draws player %d: %t, and not %t", when, viewer, other, got, want)
	}
}

func plugin(add gait.Plugin) *gait.Game { return gait.NewGame("scene", "1", add) }

func command(name string, do func(*gait.Step)) gait.Plugin {
	return func(g *gait.Game) {
		gait.NewPredictedCommand[gait.None, gait.None](g, name).Handle(func(s *gait.Step, _ gait.None) error {
			do(s)
			return nil
		})
	}
}

func trigger(at geom.Vec3, enter func(*gait.Step)) gait.Plugin {
	return func(g *gait.Game) {
		g.Trigger("it", gait.Trigger{Boxes: []geom.Box{geom.BoxAt(at).Grow(XYZ(0.5, 0.5, 2))}, Enter: func(s *gait.Step, _ level.Marker) { enter(s) }})
	}
}

// Each case is the first time that anyone in the room does such a thing.
func TestHoweverAViewerGetsThereItSeesAtOnce(t *testing.T) {
	t.Parallel()
	use, run := lab.Action{Time: 4, Do: "command", Name: "it"}, lab.Action{Time: 4, Do: "move", Dir: East, Run: true}
	lift := level.Platform{Triangles: Box(XYZ(-2, 0, -2), XYZ(2, 0.2, 1)), Path: level.Shuttle(deepWest, deepWest.Add(XYZ(0, 14, 0)), 0.7, 4.5)}
	for name, c := range map[string]struct {
		from    geom.Vec3
		add     gait.Plugin
		actions []lab.Action
		source  level.Source
		thin    bool
		owner   bool
	}{
		"running":        {from: deepWest, actions: []lab.Action{run}},
		"a thin client":  {from: deepWest, actions: []lab.Action{run}, thin: true},
		"an owner":       {from: deepWest, actions: []lab.Action{run}, owner: true},
		"a long dash":    {from: XYZ(-16, 0, -1.5), add: command("it", func(s *gait.Step) { s.Impulse(East, 20, 25) }), actions: []lab.Action{use}},
		"a throw":        {from: XYZ(-16, 0, -1.5), add: command("it", func(s *gait.Step) { s.Launch(XYZ(15, 6, 0)) }), actions: []lab.Action{use}},
		"a pad":          {from: deepWest, add: trigger(XYZ(-12, 0, -1.5), func(s *gait.Step) { s.Launch(XYZ(0, 30, 0)) }), actions: []lab.Action{run}},
		"a portal":       {from: deepWest, add: trigger(XYZ(-12, 0, -1.5), func(s *gait.Step) { s.Teleport(XYZ(5, 0, 40), 0) }), actions: []lab.Action{run}},
		"a lift":         {from: deepWest.Add(XYZ(0, 0.3, 0)), source: level.Source{Platforms: []level.Platform{lift}}},
		"a launch":       {from: deepWest, actions: []lab.Action{{Time: 4, Do: "launch", Velocity: XYZ(0, 30, 0)}}},
		"a launch ahead": {from: deepWest, actions: []lab.Action{{Time: 4, Do: "launch", Velocity: XYZ(0, 30, 0), Ahead: true}}},
		"a teleport":     {from: deepWest, actions: []lab.Action{{Time: 4, Do: "teleport", To: new(XYZ(5, 0, 40))}}},
		"stairs":         {from: XYZ(-30, 0, -1.5), actions: []lab.Action{run}, source: level.Source{Triangles: stairs()}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := walled(t, c.source)
			for seed := range sweep.Seeds(20) {
				s := scene(BadLink, c.from, c.actions...)
				s.Seed, s.Players[0].Thin = seed, c.thin
				if c.owner {
					s.Players[0].Authority = "owner"
				}
				w := newTwins(t, s, func() lab.Options {
					if c.add == nil {
						return lab.Options{Level: l}
					}
					return lab.Options{Level: l, Game: plugin(c.add)}
				})
				w.wantPeek(t, byRays)
			}
		})
	}
}

func stairs() (all []level.Triangle) {
	for i := range 25 {
		all = append(all, Box(XYZ(-24+float64(float64(i)*0.3), 0, -4), XYZ(-10, float64(i+1)*0.3, 0))...)
	}
	return all
}

// wantPeek checks that player 1 is hidden from player 0 after 3.5 s, comes into its sight within 5 s more, and is not late.
func (w *twins) wantPeek(t *testing.T, sees func(*client.Client, client.Character) bool) {
	t.Helper()
	w.play(t, 3.5, sees)
	viewer, seen := w.hiding.Client(0), false
	if len(viewer.Others()) > 0 {
		t.Fatal("it was not hidden to begin with")
	}
	for range 50 {
		w.play(t, 0.1, sees)
		seen = seen || slices.ContainsFunc(viewer.Others(), func(other client.Character) bool { return sees(viewer, other) })
	}
	if !seen || w.late > 0 {
		t.Errorf("it came into sight: %t, and %d frames were late", seen, w.late)
	}
}

func TestAFilterThatCastsARayIsLate(t *testing.T) {
	t.Parallel()
	l, filters := walled(t, level.Source{}), false
	w := newTwins(t, scene(BadLink, deepWest, lab.Action{Time: 1, Do: "move", Dir: East, Run: true}), func() lab.Options {
		on := filters
		filters = true
		return lab.Options{Level: l, Game: plugin(func(g *gait.Game) {
			g.Relevant(func(w gait.World, viewer, subject gait.Entity) bool {
				from, _ := w.Pose(viewer)
				to, _ := w.Pose(subject)
				return !on || inSight(l, from.Pos.Add(XYZ(0, HeadHeight, 0)), to)
			})
		})}
	})
	w.quiet = true
	w.play(t, 6, byRays)
	if w.late < 10 {
		t.Errorf("only %d frames were late, so the other tests prove little", w.late)
	}
}

func TestADriverSeesAtOnceAndIsSeenAtOnce(t *testing.T) {
	t.Parallel()
	l, start := walled(t, level.Source{}), XYZ(-35, 0.6, -2.5)
	for seed := range sweep.Seeds(20) {
		s := scene(BadLink, XYZ(-35, 0, -4), lab.Action{Time: 1.5, Do: "command", Name: "board"}, lab.Action{Time: 1, Do: "face", Yaw: 90}, lab.Action{Time: 3.5, Do: "move", Dir: East})
		s.Seed = seed
		w := newTwins(t, s, func() lab.Options {
			return lab.Options{Level: l, Game: plugin(func(g *gait.Game) {
				kart := physics.NewKind(g, "kart", physics.Box(1.3, 0.4, 2.1), physics.Mass(200))
				kart.Seats(geom.Vec3{Z: 0.2})
				kart.Vehicle(physics.DefaultVehicle())
				g.OnStart(func(r *gait.Room) {
					_, _ = kart.Spawn(r, physics.State{Pos: start, Rot: geom.AxisAngle(XYZ(0, 1, 0), math.Pi/2)})
				})
				command("board", func(s *gait.Step) {
					if b, near := kart.Nearest(s, 3); near {
						b.Board(s.Entity(), 0)
					}
				})(g)
			})}
		})
		w.wantPeek(t, byRays)
		if own, _ := w.hiding.Client(0).Own(); own.Pos.X < 20 {
			t.Errorf("it drove only to %v", own.Pos)
		}
	}
}

// gate is a gap of 4 m in a long wall, between the two players.
var gate = geom.Box{Min: XYZ(-2, 0, 0), Max: XYZ(2, 6, 0.3)}

func gated(t *testing.T, source level.Source) *level.Level {
	source.Triangles = slices.Concat(Box(XYZ(-60, 0, 0), XYZ(-2, 6, 0.3)), Box(XYZ(2, 0, 0), XYZ(60, 6, 0.3)))
	return OnWideFloor(t, source)
}

func TestWhatClosesAGapHidesUntilItIsAboutToOpen(t *testing.T) {
	t.Parallel()
	door := level.Platform{Name: "gate", Driven: true, Triangles: level.Cuboid(gate), Path: geom.Curve{{}, {Time: 0.1, Placement: geom.Placement{Pos: XYZ(0, -6.1, 0)}}}}
	build := lab.Action{Time: 0.5, Do: "build", Name: "gate", Min: &gate.Min, Max: &gate.Max}
	for name, c := range map[string]struct {
		source  level.Source
		actions []lab.Action
	}{
		"a door":        {level.Source{Platforms: []level.Platform{door}}, []lab.Action{{Time: 4, Do: "drive", Name: "gate", Progress: new(1.0)}}},
		"a solid":       {level.Source{}, []lab.Action{build, {Time: 4, Do: "remove", Name: "gate"}}},
		"a solid ahead": {level.Source{}, []lab.Action{build, {Time: 4, Do: "remove", Name: "gate", Ahead: true}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := gated(t, c.source)
			for seed := range sweep.Seeds(20) {
				s := scene(BadLink, XYZ(0, 0, -5), c.actions...)
				s.Seed = seed
				var solids *gait.Solids
				w := newTwins(t, s, func() lab.Options {
					return lab.Options{Level: l, Game: plugin(func(g *gait.Game) { solids = gait.NewSolids(g, gait.SolidRules{}) })}
				})
				w.wantPeek(t, func(viewer *client.Client, _ client.Character) bool {
					if doors := viewer.Platforms(); len(doors) > 0 {
						return doors[0].Pos.Y < -3
					}
					return viewer.View().Now() > 120 && len(slices.Collect(solids.All(viewer.View()))) == 0
				})
			}
		})
	}
}

func TestADoorThatShutsHidesAgain(t *testing.T) {
	t.Parallel()
	door := level.Platform{Name: "gate", Driven: true, Triangles: level.Cuboid(gate), Path: geom.Curve{{}, {Time: 3, Placement: geom.Placement{Pos: XYZ(0, -6.1, 0)}}}}
	r := hiding(t, scene(CleanLink, XYZ(0, 0, -5)), lab.Options{Level: gated(t, level.Source{Platforms: []level.Platform{door}})})
	r.MustDo(lab.Action{Do: "drive", Name: "gate", Progress: new(1.0)})
	r.Wait(0.2)
	r.EveryFrame(6, func() { wantDrawn(r, "with the door open", 0, 1, true) })
	r.MustDo(lab.Action{Do: "drive", Name: "gate", Progress: new(0.0)})
	r.EveryFrame(3.2, func() { wantDrawn(r, "as the door shuts", 0, 1, true) })
	r.Wait(2)
	wantDrawn(r, "with the door shut", 0, 1, false)
}

func TestPartsAndSolidsHideUnlessTheyCanBeSeenThrough(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		part, kind string
		oneWay     bool
		drawn      bool
	}{{part: "brick"}, {part: "glass.001", drawn: true}, {part: "glassworks"}, {kind: "brick"}, {kind: "glass", drawn: true}, {part: "brick", oneWay: true, drawn: true}} {
		var source level.Source
		if c.part != "" {
			source.Pieces = []level.Piece{{Name: c.part, Triangles: level.Cuboid(gate), Surface: level.Surface{OneWay: c.oneWay}}}
		}
		var solids *gait.Solids
		r := hiding(t, scene(CleanLink, XYZ(0, 0, -5)), lab.Options{Level: gated(t, source), Game: plugin(func(g *gait.Game) {
			solids = gait.NewSolids(g, gait.SolidRules{})
			g.Vision(gait.Vision{SeeThrough: []string{"glass"}})
		})})
		// It takes all 24 of these to close the gap.
		for i := 0; c.kind != "" && i < 24; i++ {
			corner := gate.Min.Add(XYZ(float64(i%4), float64(i/4), 0))
			block := gait.BoxSolid(geom.Box{Min: corner, Max: corner.Add(XYZ(1, 1, 1))})
			block.Kind = c.kind
			_, err := solids.Add(r.World(), block)
			Must(t, err)
		}
		r.Wait(3)
		wantDrawn(r, fmt.Sprintf("with %+v", c), 0, 1, c.drawn)
		if c.part != "" {
			Must(t, solids.RemovePart(r.World(), c.part))
			r.Wait(0.15)
			wantDrawn(r, "with the part removed", 0, 1, true)
		}
	}
}

func TestAWallHidesNothingFromItsBuilderWhoCanDemolishItAtOnce(t *testing.T) {
	t.Parallel()
	r := hiding(t, scene(CleanLink, XYZ(0, 0, -5), lab.Action{Time: 0.8, Do: "command", Name: "build"}), lab.Options{
		Level: gated(t, level.Source{}),
		Game: plugin(func(g *gait.Game) {
			solids := gait.NewSolids(g, gait.SolidRules{})
			gait.NewPredictedCommand[gait.None, gait.None](g, "build", gait.Builds()).Handle(func(s *gait.Step, _ gait.None) error {
				_, err := solids.Build(s, gait.BoxSolid(gate))
				return err
			})
		}),
	})
	r.Wait(1)
	wantDrawn(r, "behind its own wall", 0, 1, true)
	wantDrawn(r, "behind another's wall", 1, 0, false)
}

func TestACameraSeesRoundCorners(t *testing.T) {
	t.Parallel()
	for reach, want := range map[float64]bool{0: false, 1: false, 4: true} {
		game := plugin(func(g *gait.Game) { g.Vision(gait.Vision{CameraReach: reach}) })
		r := hiding(t, scene(CleanLink, XYZ(-5, 0, -1.5)), lab.Options{Level: walled(t, level.Source{}), Game: game})
		wantDrawn(r, fmt.Sprintf("with a reach of %g m", reach), 0, 1, want)
	}
}

func TestADashIsAllowedForUnlessTheGameSaysNotTo(t *testing.T) {
	t.Parallel()
	aimed := func(g *gait.Game) {
		gait.NewPredictedCommand[Count, gait.None](g, "it").Handle(func(*gait.Step, Count) error { return nil })
	}
	try := func(plugins ...gait.Plugin) *Run {
		return hiding(t, scene(CleanLink, XYZ(-3.5, 0, -1.5)), lab.Options{Level: walled(t, level.Source{}), Game: gait.NewGame("scene", "1", plugins...)})
	}
	dash := func(g *gait.Game) { addDash(g) }
	wantDrawn(try(command("wave", func(*gait.Step) {})), "with a command that moves nobody", 0, 1, false)
	wantDrawn(try(dash), "with a dash", 0, 1, true)
	wantDrawn(try(dash, func(g *gait.Game) { g.Vision(gait.Vision{LateDashes: true}) }), "with late dashes", 0, 1, false)

	wantDrawn(try(func(g *gait.Game) { g.Vision(gait.Vision{Dash: 3}) }), "with a declared dash", 0, 1, true)
	wantDrawn(try(func(g *gait.Game) { g.Vision(gait.Vision{Leap: 4}) }), "with a declared leap", 0, 1, true)

	r := try(aimed)
	wantDrawn(r, "with a command that might be a dash", 0, 1, true)
	r.MustDo(lab.Action{Do: "command", Name: "it", Payload: map[string]any{"n": 3}})
	r.Wait(1)
	wantDrawn(r, "once that has been used", 0, 1, false)
}

func TestADashUpARampCanEndInAGreatJump(t *testing.T) {
	t.Parallel()
	ramp := []level.Triangle{{XYZ(-21, 0, -4), XYZ(-21, 0, 0), XYZ(-20, 0.8, 0)}, {XYZ(-21, 0, -4), XYZ(-20, 0.8, 0), XYZ(-20, 0.8, -4)}}
	for _, triangles := range [][]level.Triangle{nil, ramp} {
		r := hiding(t, scene(BadLink, XYZ(-22, 0, -1.5)), lab.Options{Level: walled(t, level.Source{Triangles: triangles}), Game: plugin(func(g *gait.Game) { addDash(g) })})
		wantDrawn(r, fmt.Sprintf("with %d triangles of ramp", len(triangles)), 0, 1, triangles != nil)
	}
}

func TestASystemsStuntIsLearntFromItsFirstUse(t *testing.T) {
	t.Parallel()
	game := plugin(func(g *gait.Game) {
		g.EachStep(gait.BeforeMove, "blink", func(s *gait.Step) {
			if s.Input().Buttons&move.Crouch != 0 && s.State().Pos.Z > 10 && s.State().Pos.Z < 21 {
				s.Teleport(s.State().Pos.Add(XYZ(0, 0, 8)), 0)
			}
		})
	})
	r := hiding(t, scene(CleanLink, XYZ(-8, 0, -1.5)), lab.Options{Level: walled(t, level.Source{}), Game: game})
	wantDrawn(r, "before any blink", 0, 1, false)
	r.MustDo(lab.Action{Player: 1, Do: "move", Crouch: true})
	r.Wait(1)
	wantDrawn(r, "a blink away from the corner", 0, 1, true)
}

func TestTheRoomsOwnShovesTeachItNothing(t *testing.T) {
	t.Parallel()
	r := hiding(t, scene(CleanLink, XYZ(-3.5, 0, -1.5)), lab.Options{Level: walled(t, level.Source{})})
	for _, ahead := range []bool{false, true} {
		r.MustDo(lab.Action{Player: 1, Do: "launch", Velocity: XYZ(0, 8, 6), Ahead: ahead})
		r.Wait(3)
		r.MustDo(lab.Action{Player: 1, Do: "impulse", Dir: geom.Vec2{Y: 1}, Distance: 8, Speed: 30, Ahead: ahead})
		r.Wait(2)
	}
	wantDrawn(r, "afterwards", 0, 1, false)
}

func TestSightIsSharedWithMatesAndSpectators(t *testing.T) {
	t.Parallel()
	const viewer, enemy, scout, fan, neutral, hermit = 0, 1, 2, 3, 4, 5
	s := scene(CleanLink, deepWest)
	s.Players = append(s.Players, lab.Player{Spawn: new(XYZ(-20, 0, 10))}, lab.Player{Spectator: true, Count: 2}, lab.Player{Spawn: new(XYZ(50, -20, 0))})
	var team []gait.Entity
	cellar := level.Source{Triangles: Box(XYZ(40, -21, -10), XYZ(60, -20, 10))}
	r := hiding(t, s, lab.Options{Level: walled(t, cellar), Game: plugin(func(g *gait.Game) {
		g.Vision(gait.Vision{Shares: func(_ gait.World, a, b gait.Entity) bool { return slices.Contains(team, a) && slices.Contains(team, b) }})
	})})
	wantDrawn(r, "alone", viewer, enemy, false)
	wantDrawn(r, "alone", viewer, scout, false)

	team = []gait.Entity{r.Entity(viewer), r.Entity(scout), r.Entity(fan)}
	r.Wait(1)
	for _, member := range []int{viewer, fan} {
		wantDrawn(r, "in the team", member, scout, true)
		wantDrawn(r, "in the team", member, enemy, true)
		wantDrawn(r, "in the team", member, hermit, false)
	}
	wantDrawn(r, "outside the team", enemy, viewer, false)
	wantDrawn(r, "with nobody's sight", neutral, hermit, true)
}

func TestARevealLastsForItsTimeEvenIfTheRoomMoves(t *testing.T) {
	t.Parallel()
	s := scene(CleanLink, deepWest)
	s.Room.HideBehindWalls = true
	PlayRecorded(t, s, lab.Options{Level: walled(t, level.Source{}), Game: plugin(func(*gait.Game) {})}, func(r *Run) {
		r.RunUntil(3)
		r.World().Reveal(r.Entity(1), gait.Everyone, time.Minute)
		r.Wait(0.15)
		wantDrawn(r, "revealed", 0, 1, true)
		wantDrawn(r, "the other way", 1, 0, false)
		r.World().Reveal(r.Entity(1), gait.Everyone, 0)
		r.Wait(0.4)
		wantDrawn(r, "once that is ended", 0, 1, false)
	})

	r := hiding(t, s, lab.Options{Level: walled(t, level.Source{})})
	r.World().Reveal(r.Entity(1), gait.Only(r.Entity(0)), 5*time.Second)
	r.MustDo(lab.Action{Do: "migrate"})
	r.Wait(4)
	wantDrawn(r, "after the move", 0, 1, true)
	r.Wait(3)
	wantDrawn(r, "once it is over", 0, 1, false)
}

func TestNobodySeesWhereACharacterInSightIsTeleportedTo(t *testing.T) {
	t.Parallel()
	r := hiding(t, scene(CleanLink, XYZ(-20, 0, 10)), lab.Options{Level: walled(t, level.Source{})})
	wantDrawn(r, "at first", 0, 1, true)
	r.MustDo(lab.Action{Player: 1, Do: "teleport", To: &deepWest})
	r.EveryFrame(1, func() {
		for _, other := range r.Client(0).Others() {
			if other.Latest.Pos.Z < 0 {
				t.Fatalf("it was sent at %v", other.Latest.Pos)
			}
		}
	})
}

func TestTheWallsAreThoseOfTheNewLevel(t *testing.T) {
	t.Parallel()
	spawns := level.Source{Spawns: []level.Spawn{{Pos: deepWest}, {Pos: beyond}}}
	levels := map[string]room.Venue{"walled": {Level: walled(t, spawns)}, "open": {Level: OnWideFloor(t, spawns)}}
	r := hiding(t, scene(CleanLink, deepWest), lab.Options{Level: levels["walled"].Level, Levels: levels})
	for _, name := range []string{"open", "walled"} {
		Must(t, r.World().ChangeLevel(name))
		r.Wait(2)
		wantDrawn(r, "on "+name, 0, 1, name == "open")
	}
}

func TestVisionRefusesWhatCannotBe(t *testing.T) {
	t.Parallel()
	for _, v := range []gait.Vision{{CameraReach: -1}, {CameraReach: math.NaN()}, {Dash: 101}, {Leap: math.Inf(1)}, {SeeThrough: []string{""}}} {
		if err := plugin(func(g *gait.Game) { g.Vision(v) }).Err(); err == nil || !strings.Contains(err.Error(), "Vision") {
			t.Errorf("%+v gave %v", v, err)
		}
	}
	declare := func(g *gait.Game) { g.Vision(gait.Vision{}) }
	if gait.NewGame("twice", "1", declare, declare).Err() == nil {
		t.Error("a second one replaced the first in silence")
	}
}
