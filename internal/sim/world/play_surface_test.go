package world_test

import (
	"math"
	"strconv"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

// course leads east under a one-way shelf, over ice and along a fast belt.
func course(t *testing.T, of string) lab.Options {
	var src level.Source
	var built []gait.Solid
	for _, p := range []level.Piece{
		{Triangles: Box(XYZ(-3, 0.8, -3), XYZ(3, 1, 3)), Surface: level.Surface{OneWay: true}},
		{Triangles: Box(XYZ(-3, 2.4, -3), XYZ(3, 2.6, 3)), Surface: level.Surface{OneWay: true}},
		{Triangles: Box(XYZ(5, -1, -3), XYZ(15, 0, 3)), Surface: level.Surface{Slippery: 1}},
		{Triangles: Box(XYZ(15, -1, -3), XYZ(60, 0, 3)), Surface: level.Surface{Conveyor: XYZ(12, 0, 0)}},
	} {
		switch of {
		case "parts":
			src.Pieces = append(src.Pieces, p)
		case "platforms":
			src.Platforms = append(src.Platforms, level.Platform{Triangles: p.Triangles, Surface: p.Surface, Path: geom.Curve{{}}})
		case "built solids":
			p.Name, p.Prefab = strconv.Itoa(len(built)), true
			src.Pieces, built = append(src.Pieces, p), append(built, gait.Solid{Prefab: p.Name})
		}
	}
	g := gait.NewGame("test", "")
	if built != nil {
		solids := gait.NewSolids(g, gait.SolidRules{})
		g.OnStart(func(r *gait.Room) {
			for _, s := range built {
				_, err := solids.Add(r, s)
				Must(t, err)
			}
		})
	}
	return lab.Options{Game: g, Level: OnWideFloor(t, src)}
}

func TestSurfacesCauseNoCorrectionAndNoRefusal(t *testing.T) {
	t.Parallel()
	jump := func(at float64) lab.Action { return lab.Action{Time: at, Do: "jump"} }
	for _, of := range []string{"parts", "platforms", "built solids"} {
		for _, pair := range []func(lab.Link, ...lab.Action) lab.Scenario{Pair, OwnerPair} {
			// The second jump takes its waist above the upper shelf, and not its feet.
			s := pair(BadLink, jump(2), jump(3.5), RunEast(5), Stop(7.3), jump(8), RunEast(9.3), Stop(11))
			s.Seconds, s.Players[0].Spawn, s.Players[1].Spawn = 13, Origin, &geom.Vec3{Z: 9}
			r := Start(t, s, course(t, of))
			r.RunUntil(4.9)
			if y := r.Character(0).Pos.Y; math.Abs(y-1) > 0.01 {
				t.Errorf("%s: after two jumps it is %.3f m up, and not on the lower shelf", of, y)
			}
			r.RunUntil(13)
			r.WantNoCorrection(1)
			if x, refused := r.Character(0).Pos.X, r.Result().RefusedPoses; x < 60 || refused > 0 {
				t.Errorf("%s: it got to x = %.1f, with %d poses refused", of, x, refused)
			}
		}
	}
}

func TestAConveyorCarriesNPCsAndProps(t *testing.T) {
	t.Parallel()
	r := Start(t, Solo(BadLink), course(t, "parts"))
	r.RunUntil(1)
	riders := []gait.Entity{r.NewNPC(XYZ(20, 0, 2)), r.NewProp(XYZ(20, 0, -2))}
	r.World().Launch(riders[1], XYZ(0, 0, 0.1)) // a prop stays where it was set until it is shoved
	r.Wait(2)
	for _, e := range riders {
		if pose, _ := r.World().Pose(e); math.Abs(pose.Pos.X-44) > 0.5 {
			t.Errorf("entity %d is at %v", e, pose.Pos)
		}
	}
}

func TestEveryoneDrawsARiderOnATiltingDeck(t *testing.T) {
	t.Parallel()
	rocking := geom.Curve{{}, {Time: 1, Tilt: geom.Tilt{X: 0.4, Z: 0.2}}, {Time: 3, Tilt: geom.Tilt{X: -0.4}}, {Time: 4}}
	deck := level.Platform{Name: "deck", Triangles: Box(XYZ(-5, -0.2, -5), XYZ(5, 0, 5)), Path: rocking}
	for i := range rocking {
		rocking[i].Pos.Y = 6
	}
	for _, pair := range []func(lab.Link, ...lab.Action) lab.Scenario{Pair, OwnerPair} {
		s := pair(BadLink)
		s.Players[1].Spawn = &geom.Vec3{Z: 12}
		r := Start(t, s, lab.Options{Level: OnWideFloor(t, level.Source{Platforms: []level.Platform{deck}})})
		r.RunUntil(1)
		at, _ := r.World().Platform("deck")
		r.World().Teleport(r.Entity(0), at.Frame().World(XYZ(1, 1, 4)), 0)
		r.RunUntil(4)
		ball := func(on geom.Frame, feet geom.Vec3) geom.Vec3 { return on.Local(feet.Add(XYZ(0, 0.4, 0))) }
		first, off := ball(r.Client(0).PlatformFrames()[0], r.OnScreen(0, r.Entity(0)).Pos), [2]float64{}
		r.EveryFrame(8, func() {
			for viewer := range off {
				off[viewer] = max(off[viewer], ball(r.Client(viewer).PlatformFrames()[0], r.OnScreen(viewer, r.Entity(0)).Pos).Sub(first).Len())
			}
		})
		t.Logf("drawn within %.4f m by itself and %.4f m by another", off[0], off[1])
		if math.Abs(first.Y-0.4) > 0.005 || off[0] > 0.01 || off[1] > 0.02 || r.Result().RefusedPoses > 0 {
			t.Errorf("it stands at %v on the deck, with %d poses refused; want it drawn within 1 cm and 2 cm", first, r.Result().RefusedPoses)
		}
		r.WantNoCorrection(3)
	}
}

func TestShotsPassUpThroughAOneWaySolidAndMeetATiltAsItWasDrawn(t *testing.T) {
	t.Parallel()
	// The target stands on a shelf, which the shooter is below, or else beyond a paddle wheel.
	shelf := level.Piece{Triangles: Box(XYZ(-5, 3.8, -5), XYZ(5, 4, 5)), Surface: level.Surface{OneWay: true}}
	s := Pair(BadLink)
	s.Seconds, s.Players[0].Spawn, s.Players[1].Spawn = 60, &geom.Vec3{Y: 4}, &geom.Vec3{Z: 4}
	g := NewShootingRange(t, s, gait.Weapon{Reach: 50}, lab.Options{Level: OnWideFloor(t, level.Source{Pieces: []level.Piece{shelf}})})
	if verdict := g.Shoot(g.AimPast(ChestHeight, 0)); verdict != "body" {
		t.Errorf("a shot from below: %s", verdict)
	}
	if hit, ok := g.View(1).Sight().Ray(XYZ(3, 9, 3), XYZ(0, -1, 0), 20); !ok || math.Abs(hit.Point.Y-4) > 1e-6 {
		t.Errorf("a ray from above meets %+v", hit)
	}

	hub := geom.Placement{Pos: XYZ(0, 3, 3)}
	paddle := level.Platform{Triangles: Box(XYZ(-1, -2.5, -0.05), XYZ(1, 2.5, 0.05)), Path: geom.Curve{{Placement: hub}, {Time: 1.3, Placement: hub, Tilt: geom.Tilt{X: 2 * math.Pi}}}}
	s.Players[0].Spawn, s.Players[1].Spawn = Origin, &geom.Vec3{Z: 8}
	g = NewShootingRange(t, s, gait.Weapon{Reach: 50}, lab.Options{Level: OnWideFloor(t, level.Source{Platforms: []level.Platform{paddle}})})
	verdicts := map[string]int{}
	for range 30 {
		eye, chest, want := g.View(1).Sight().Eye(), XYZ(0, ChestHeight, 0), "body"
		drawn := level.Placed{Shape: g.Client(1).Level().Platforms()[0].Shape, Frame: g.Client(1).PlatformFrames()[0]}
		if _, blocked := drawn.Ray(eye, chest); blocked {
			want = "miss"
		}
		if got := g.Shoot(g.AimPast(ChestHeight, 0)); got != want {
			t.Errorf("with the paddle drawn at %v, the verdict is %s", drawn.Tilt, got)
		}
		verdicts[want]++
	}
	if len(verdicts) != 2 {
		t.Errorf("the paddle made no difference: %v", verdicts)
	}
}
