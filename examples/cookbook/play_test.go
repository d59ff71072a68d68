package cookbook_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/examples/cookbook"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/lab/labtest"
	"github.com/gaitnet/gait/level"
)

// path is where the room had the player after each step.
type path []lab.Row

// play runs 8 s on the bad link. It fails if the player is corrected, or the recipe is not deterministic.
func play(t *testing.T, recipe gait.Plugin, l *level.Level, actions ...lab.Action) (p path) {
	t.Helper()
	s := Solo(BadLink, actions...)
	s.Seconds, s.Expect.Corrections = 8, new(0)
	labtest.Run(t, s, lab.Options{Game: gait.NewGame("cookbook", "1", recipe), Level: l, Trace: func(row lab.Row) {
		if row.Kind == lab.TruthRow {
			p = append(p, row)
		}
	}})
	return p
}

func plain(*gait.Game) {}

func jump(at float64) lab.Action { return lab.Action{Time: at, Do: "jump"} }

func boxes(t *testing.T, all ...[]level.Triangle) *level.Level {
	return OnWideFloor(t, level.Source{Triangles: slices.Concat(all...)})
}

func (p path) end() geom.Vec3 { return p[len(p)-1].Pos }

func (p path) top() (y float64) {
	for _, row := range p {
		y = max(y, row.Pos.Y)
	}
	return y
}

// fastest is the highest speed over the ground.
func (p path) fastest() (speed float64) {
	for i := 1; i < len(p); i++ {
		speed = max(speed, p[i].Pos.Sub(p[i-1].Pos).Ground().Len()*60)
	}
	return speed
}

// aloft is the seconds spent off the floor.
func (p path) aloft() float64 {
	return float64(len(slices.DeleteFunc(slices.Clone(p), func(row lab.Row) bool { return row.Pos.Y < 0.01 }))) / 60
}

func TestDoubleJumpGoesHigherOnceAndNoFaster(t *testing.T) {
	t.Parallel()
	p := play(t, cookbook.DoubleJump, boxes(t), RunEast(1), jump(2), jump(2.5), jump(3))
	if math.Abs(p.top()-2.55) > 0.02 || math.Abs(p.fastest()-6) > 0.02 {
		t.Errorf("it rose %.2f m, and went at %.2f m/s", p.top(), p.fastest())
	}
}

func TestAirStrafeGainsSpeedOnlyByTurning(t *testing.T) {
	t.Parallel()
	straight := []lab.Action{RunEast(1), jump(2)}
	turning := slices.Clone(straight)
	for i := range 18 {
		turning = append(turning, lab.Action{Time: 2.05 + 0.05*float64(i), Do: "move", Run: true, Dir: geom.Heading(-0.14 * float64(i))})
	}
	if got := play(t, cookbook.AirStrafe, boxes(t), straight...).fastest(); math.Abs(got-6) > 0.02 {
		t.Errorf("a straight jump went at %.2f m/s", got)
	}
	if got := play(t, cookbook.AirStrafe, boxes(t), turning...).fastest(); got < 7 {
		t.Errorf("a turning jump went at %.2f m/s", got)
	}
}

func TestSlideCarriesOnAndKeepsToStairs(t *testing.T) {
	t.Parallel()
	// The player runs for 6 m, and slides up three steps and down three with the stick let go.
	steps := boxes(t, Box(XYZ(8, 0, -5), XYZ(12, 0.2, 5)), Box(XYZ(8.5, 0, -5), XYZ(11.5, 0.4, 5)), Box(XYZ(9, 0, -5), XYZ(11, 0.6, 5)))
	p := play(t, cookbook.Slide, steps, RunEast(1), lab.Action{Time: 2, Do: "move", Crouch: true})
	if math.Abs(p.fastest()-9) > 0.1 || p.end().X < 15 || p.end().X > 16 || math.Abs(p.top()-0.6) > 0.01 {
		t.Errorf("it went at %.2f m/s and as high as %.2f m, to %v", p.fastest(), p.top(), p.end())
	}
	if i := slices.IndexFunc(p, func(row lab.Row) bool { return !row.Grounded }); i >= 0 {
		t.Errorf("it left the ground at %v", p[i].Pos)
	}
}

func TestWallRunStaysUpBesideAWallAndJumpsOff(t *testing.T) {
	t.Parallel()
	wall := boxes(t, Box(XYZ(-5, 0, 0.4), XYZ(60, 9, 1)))
	open, along := play(t, cookbook.WallRun, boxes(t), RunEast(1), jump(2)), play(t, cookbook.WallRun, wall, RunEast(1), jump(2))
	if open.aloft() > 1.05 || along.aloft() < 1.9 {
		t.Errorf("it was up for %.2f s in the open, and %.2f s beside the wall", open.aloft(), along.aloft())
	}
	if off := play(t, cookbook.WallRun, wall, RunEast(1), jump(2), jump(3)); off.top() < 2.2 || off.end().Z > -0.5 {
		t.Errorf("a jump off the wall rose to %.2f m, and ended at %v", off.top(), off.end())
	}
}

func TestMantleClimbsOnlyALedgeWithinReach(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		recipe       gait.Plugin
		height, want float64
	}{{cookbook.Mantle, 2.8, 2.8}, {cookbook.Mantle, 3.3, 0}, {plain, 2.8, 0}} {
		ledge := boxes(t, Box(XYZ(3, 0, -5), XYZ(60, c.height, 5)))
		if end := play(t, c.recipe, ledge, RunEast(1), jump(2)).end(); math.Abs(end.Y-c.want) > 0.01 {
			t.Errorf("at a ledge of %v m it ended at %v", c.height, end)
		}
	}
}

func TestSwimRisesDivesAndEndsWithTheWater(t *testing.T) {
	t.Parallel()
	pool := OnWideFloor(t, level.Source{Markers: []level.Marker{{Name: "water", Box: geom.Box{Min: XYZ(-5, 0, -5), Max: XYZ(5, 4, 5)}}}})
	up := lab.Action{Time: 1, Do: "jump", Hold: 7}
	if p := play(t, cookbook.Swim, pool, up); p.end().Y < 3.5 || p.top() > 4.5 {
		t.Errorf("swimming up, it rose to %.2f m and ended at %v", p.top(), p.end())
	}
	if p := play(t, cookbook.Swim, pool, lab.Action{Time: 3, Do: "move", Crouch: true}); p.top() < 1.5 || p.end().Y > 0.01 {
		t.Errorf("it floated up to %.2f m, and dived to %v", p.top(), p.end())
	}
	p := play(t, cookbook.Swim, pool, RunEast(1))
	in := slices.IndexFunc(p, func(row lab.Row) bool { return row.Pos.X > 5 })
	if math.Abs(p[:in].fastest()-2.5) > 0.05 || math.Abs(p[in:].fastest()-6) > 0.02 || p.end().Y > 0.01 {
		t.Errorf("it swam at %.2f m/s, and went on at %.2f m/s to %v", p[:in].fastest(), p[in:].fastest(), p.end())
	}
}

func TestGrappleHooksAClosedDoorAndWhatIsBehindAnOpenOne(t *testing.T) {
	t.Parallel()
	door := DoorLevel(t).Platforms()[0]
	l := OnWideFloor(t, level.Source{
		Triangles: Box(XYZ(20, 0, -9), XYZ(21, 30, 9)),
		Platforms: []level.Platform{{Name: door.Name, Driven: true, Triangles: door.Shape.Triangles(), Path: door.Path}},
	})
	aim, fire := lab.Action{Time: 1, Do: "face", Yaw: 90, Pitch: 10}, lab.Action{Time: 4, Do: "command", Name: "grapple"}
	// Hooked to the door it rises less than 1 m. Pulled towards the wall behind, it would scrape up and over.
	if p := play(t, cookbook.Grapple, l, aim, fire); p.end().X < 4 || p.end().X > 5 || p.top() > 1.5 {
		t.Errorf("with the door closed, it rose to %.2f m and ended at %v", p.top(), p.end())
	}
	aim.Pitch = 5
	if p := play(t, cookbook.Grapple, l, lab.Action{Time: 2, Do: "drive", Name: "door", Progress: new(1.0)}, aim, fire); p.end().X < 19 || p.top() < 1.6 {
		t.Errorf("with the door open, it rose to %.2f m and ended at %v", p.top(), p.end())
	}
	aim.Yaw = -90
	if p := play(t, cookbook.Grapple, l, aim, fire); p.end() != (geom.Vec3{}) {
		t.Errorf("with nothing in reach, it ended at %v", p.end())
	}
}

func TestGrappleLetsGoAtARespawnOrAFreeze(t *testing.T) {
	t.Parallel()
	for name, interrupt := range map[string]func(*gait.Room, gait.Entity){
		"respawn": (*gait.Room).Respawn,
		"freeze":  func(r *gait.Room, e gait.Entity) { r.Freeze(e, gait.Forever) },
	} {
		s := Solo(CleanLink, lab.Action{Time: 1, Do: "face", Yaw: 90, Pitch: 10}, lab.Action{Time: 2, Do: "command", Name: "grapple"})
		r := Start(t, s, lab.Options{Game: gait.NewGame("cookbook", "1", cookbook.Grapple), Level: boxes(t, Box(XYZ(28, 0, -9), XYZ(29, 30, 9)))})
		r.RunUntil(2.3)
		pulled := r.Character(0).Pos
		interrupt(r.World(), r.Entity(0))
		r.RunUntil(5)
		if end := r.Character(0).Pos; pulled.X < 2 || end.X > 24 {
			t.Errorf("after a %s at %v, it went on to %v", name, pulled, end)
		}
	}
}
