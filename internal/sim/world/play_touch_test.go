package world_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/lab/labtest"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
)

// felt is what a step has read.
type felt struct {
	pos             geom.Vec3
	ground, ceiling gait.Touch
	walls           []gait.Touch
}

func feel(s *gait.Step) (f felt) {
	f.pos, f.walls = s.State().Pos, s.Walls()
	f.ground, _ = s.Ground()
	f.ceiling, _ = s.Ceiling()
	return f
}

// playFeeling returns what the player at the origin read after each move. It fails unless the client agreed
// in every step and replay, and each step read before its move what the last one had after its own.
func playFeeling(t *testing.T, s lab.Scenario, l *level.Level, plugins ...gait.Plugin) (all []felt) {
	t.Helper()
	type sum struct{ Of int64 }
	digest := func(f felt) int64 {
		x := f.ground.Normal.Y + 2*f.ceiling.Normal.Y + float64(f.ground.Kind)
		for _, w := range f.walls {
			x += 4*w.Normal.X + 8*w.Normal.Z + float64(w.Kind)
		}
		return int64(math.Round(10 * x))
	}
	after := map[gait.Tick]felt{}
	var player gait.Entity
	g := gait.NewGame("test", "", plugins...)
	trait := gait.NewPredictedTrait(g, "felt", sum{})
	g.EachStep(gait.BeforeMove, "before", func(s *gait.Step) {
		f := feel(s)
		if player == 0 && f.pos == *Origin {
			player = s.Entity()
		}
		trait.Edit(s).Of += digest(f)
		if was, ok := after[s.Now()-1]; ok && s.Entity() == player && was.pos == f.pos && digest(was) != digest(f) {
			t.Errorf("after a move it read %+v, and before the next %+v", was, f)
		}
	})
	g.EachStep(gait.AfterMove, "after", func(s *gait.Step) {
		if f := feel(s); s.Entity() == player {
			after[s.Now()], all = f, append(all, f)
		}
	})
	s.Expect.Corrections = new(0)
	labtest.Run(t, s, lab.Options{Game: g, Level: l})
	return all
}

func same(a, b geom.Vec3) bool { return a.Sub(b).Len() < 0.01 }

var up = XYZ(0, 1, 0)

func TestAStepReadsItsGround(t *testing.T) {
	t.Parallel()
	ice := level.Surface{Slippery: 0.5}
	l := OnWideFloor(t, level.Source{
		Triangles: slices.Concat(Box(XYZ(2, 0, -2), XYZ(4, 0.3, 2)), []level.Triangle{{XYZ(20, 0, -9), XYZ(20, 0, 9), XYZ(40, 15, 0)}}),
		Pieces:    []level.Piece{{Name: "rink", Surface: ice, Triangles: Box(XYZ(6, 0, -2), XYZ(8, 0.1, 2))}},
		Platforms: []level.Platform{{Name: "lift", Triangles: Box(XYZ(10, -4, -2), XYZ(13, 0.1, 2)), Path: BackAndForth(*Origin, XYZ(0, 0.2, 0), 0.1)}},
	})
	s := Solo(BadLink, RunEast(1))
	s.Bodies = []lab.Body{{Shape: "box", Size: &geom.Vec3{X: 2, Y: 0.2, Z: 2}, Pos: XYZ(16, 0.1, 0), Mass: 1000}}
	var met []gait.Touch
	for _, f := range playFeeling(t, s, l, physics.Use) {
		if len(f.walls) > 0 {
			t.Errorf("at %v, a step is a wall: %+v", f.pos, f.walls)
		}
		switch x := f.pos.X; {
		case x < 19 && f.ground != (gait.Touch{}) && !same(f.ground.Normal, up), x > 21 && !same(f.ground.Normal, XYZ(-0.6, 0.8, 0)):
			t.Errorf("at %v the normal is %v", f.pos, f.ground.Normal)
		case f.ground.Name != "" || f.ground.Entity != 0:
			met = append(met, gait.Touch{Kind: f.ground.Kind, Name: f.ground.Name, Surface: f.ground.Surface})
		}
	}
	for _, want := range []gait.Touch{{Kind: gait.LevelTouch, Name: "rink", Surface: ice}, {Kind: gait.PlatformTouch, Name: "lift"}, {Kind: gait.BodyTouch}} {
		if !slices.Contains(met, want) {
			t.Errorf("it never stood on %+v", want)
		}
	}
}

func TestAStepReadsBothWallsOfACornerAndABumpedCeiling(t *testing.T) {
	t.Parallel()
	l := OnWideFloor(t, level.Source{Triangles: slices.Concat(Box(XYZ(3, 0, -9), XYZ(4, 9, 9)), Box(XYZ(-9, 0, 2), XYZ(3, 9, 3)), Box(XYZ(-9, 2.5, -9), XYZ(3, 3, 2)))})
	all := playFeeling(t, Solo(BadLink, lab.Action{Time: 1, Do: "move", Dir: geom.Vec2{X: 1, Y: 1}}, lab.Action{Time: 3, Do: "jump"}, Stop(5)), l)
	last := all[len(all)-1]
	if len(all[0].walls) != 0 || len(last.walls) != 2 || !same(last.walls[0].Normal, XYZ(-1, 0, 0)) || !same(last.walls[1].Normal, XYZ(0, 0, -1)) {
		t.Errorf("it began against %+v, and ended against %+v", all[0].walls, last.walls)
	}
	bumps := slices.DeleteFunc(all, func(f felt) bool { return f.ceiling == gait.Touch{} })
	if len(bumps) == 0 || slices.ContainsFunc(bumps, func(f felt) bool { return f.pos.Y < 0.68 || !same(f.ceiling.Normal, XYZ(0, -1, 0)) }) {
		t.Errorf("its head met %+v", bumps)
	}
}

func TestAStepReadsAWallThatItOnlyGlancedOff(t *testing.T) {
	t.Parallel()
	// A dash covers 3 m in a step, so it is well past the post when that ends.
	l := OnWideFloor(t, level.Source{Triangles: Box(XYZ(4, 0, 0.38), XYZ(4.1, 3, 1))})
	dash := func(g *gait.Game) {
		g.EachStep(gait.BeforeMove, "dash", func(s *gait.Step) { s.SetHorizontalVelocity(s.Input().Move.Scale(60)) })
	}
	s := Solo(BadLink, RunEast(2), Stop(3))
	s.Room.TickHz = 20
	glances := slices.DeleteFunc(playFeeling(t, s, l, dash), func(f felt) bool { return len(f.walls) == 0 })
	if len(glances) == 0 || glances[0].pos.X < 5 || !same(glances[0].walls[0].Point.Ground().AtHeight(0), XYZ(4, 0, 0.38)) {
		t.Errorf("it touched %+v", glances)
	}
}

func TestAStepReadsACharacterThatBlocksIt(t *testing.T) {
	t.Parallel()
	s := Pair(BadLink, lab.Action{Time: 2, Do: "move", Dir: geom.Vec2{Y: 1}})
	s.Seconds, s.Room.Blocking = 5, true
	all := playFeeling(t, s, nil)
	if walls := all[len(all)-1].walls; len(walls) != 1 || walls[0].Kind != gait.CharacterTouch || walls[0].Entity == 0 {
		t.Errorf("it is against %+v", walls)
	}
}

func TestRaysAndSweepsSeeADoorAsOfTheirTick(t *testing.T) {
	t.Parallel()
	type count struct{ Blocked int }
	g := gait.NewGame("test", "")
	trait, ball := gait.NewPredictedTrait(g, "rays", count{}), level.Capsule{Feet: XYZ(0, 1, 0), Radius: 0.25}
	var last [2]gait.Touch
	g.EachStep(gait.BeforeMove, "look", func(s *gait.Step) {
		var blocked bool
		last[0], blocked = s.Ray(up, XYZ(10, 1, 0))
		last[1], _ = s.Sweep(ball, XYZ(10, 0, 0))
		if blocked {
			trait.Edit(s).Blocked++
		}
		if _, found := s.Ray(up, XYZ(math.NaN(), 0, 0)); found {
			t.Error("a ray that is not finite found something")
		}
	})
	r := Start(t, Solo(BadLink, lab.Action{Time: 3, Do: "drive", Name: "door", Progress: new(1.0)}), lab.Options{Game: g, Level: DoorLevel(t)})
	r.RunUntil(2)
	ray, _ := r.World().Ray(up, XYZ(10, 1, 0))
	sweep, _ := r.World().Sweep(ball, XYZ(10, 0, 0))
	if last != [2]gait.Touch{ray, sweep} || ray.Kind != gait.PlatformTouch || ray.Name != "door" || !same(ray.Point, XYZ(5, 1, 0)) ||
		math.Abs(ray.Distance-5) > 0.002 || math.Abs(sweep.Distance-4.75) > 0.002 {
		t.Errorf("a step finds %+v, and the room %+v and %+v", last, ray, sweep)
	}
	r.RunUntil(6)
	if _, blocked := r.World().Ray(up, XYZ(10, 1, 0)); blocked || last != [2]gait.Touch{} {
		t.Errorf("with the door open, a step finds %+v", last)
	}
	r.WantNoCorrection(1)
}

func TestTheRoomsRaysSeeEveryBodyAndAStepsThoseInReach(t *testing.T) {
	t.Parallel()
	g := gait.NewGame("test", "", physics.Use)
	var near, far gait.Touch
	g.EachStep(gait.BeforeMove, "look", func(s *gait.Step) {
		near, _ = s.Ray(XYZ(0, 0.5, 0), XYZ(30, 0.5, 0))
		far, _ = s.Ray(XYZ(0, 0.5, 0), XYZ(-30, 0.5, 0))
	})
	s := Solo(BadLink)
	s.Seconds, s.Bodies = 2, []lab.Body{{Shape: "box", Pos: XYZ(3, 0.5, 0)}, {Shape: "box", Pos: XYZ(-20, 0.5, 0)}}
	room, _ := Play(t, s, lab.Options{Game: g}).World().Ray(XYZ(0, 0.5, 0), XYZ(-30, 0.5, 0))
	if near.Kind != gait.BodyTouch || math.Abs(near.Distance-2.5) > 0.01 || far != (gait.Touch{}) || room.Kind != gait.BodyTouch || room.Entity == near.Entity {
		t.Errorf("a step finds %+v and %+v, and the room %+v", near, far, room)
	}
}
