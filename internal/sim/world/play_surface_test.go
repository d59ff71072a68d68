package world_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

// course leads east under a one-way shelf, over ice and along a fast belt.
func course(t *testing.T, asPlatforms bool) lab.Options {
	var src level.Source
	for _, p := range []level.Piece{
		{Triangles: Box(XYZ(-3, 0.8, -3), XYZ(3, 1, 3)), Surface: level.Surface{OneWay: true}},
		{Triangles: Box(XYZ(-3, 2.4, -3), XYZ(3, 2.6, 3)), Surface: level.Surface{OneWay: true}},
		{Triangles: Box(XYZ(5, -1, -3), XYZ(15, 0, 3)), Surface: level.Surface{Slippery: 1}},
		{Triangles: Box(XYZ(15, -1, -3), XYZ(60, 0, 3)), Surface: level.Surface{Conveyor: XYZ(12, 0, 0)}},
	} {
		if asPlatforms {
			src.Platforms = append(src.Platforms, level.Platform{Triangles: p.Triangles, Surface: p.Surface, Path: geom.Curve{{}}})
		} else {
			src.Pieces = append(src.Pieces, p)
		}
	}
	return lab.Options{Level: OnWideFloor(t, src)}
}

func TestSurfacesCauseNoCorrectionAndNoRefusal(t *testing.T) {
	t.Parallel()
	jump := func(at float64) lab.Action { return lab.Action{Time: at, Do: "jump"} }
	for _, asPlatforms := range []bool{false, true} {
		for _, pair := range []func(lab.Link, ...lab.Action) lab.Scenario{Pair, OwnerPair} {
			// The second jump takes its waist above the upper shelf, and not its feet.
			s := pair(BadLink, jump(2), jump(3.5), RunEast(5), Stop(7.3), jump(8), RunEast(9.3), Stop(11))
			s.Seconds, s.Players[0].Spawn, s.Players[1].Spawn = 13, Origin, &geom.Vec3{Z: 9}
			r := Start(t, s, course(t, asPlatforms))
			r.RunUntil(4.9)
			if y := r.Character(0).Pos.Y; math.Abs(y-1) > 0.01 {
				t.Errorf("after two jumps it is %.3f m up, and not on the lower shelf", y)
			}
			r.RunUntil(13)
			r.WantNoCorrection(1)
			if x, refused := r.Character(0).Pos.X, r.Result().RefusedPoses; x < 60 || refused > 0 {
				t.Errorf("it got to x = %.1f, with %d poses refused", x, refused)
			}
		}
	}
}

func TestAConveyorCarriesNPCsAndProps(t *testing.T) {
	t.Parallel()
	r := Start(t, Solo(BadLink), course(t, false))
	r.RunUntil(1)
	riders := []gait.Entity{r.NewNPC(XYZ(20, 0, 2)), r.NewProp(XYZ(20, 0, -2))}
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
