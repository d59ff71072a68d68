package world_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

func liftLevel(t *testing.T, from, to geom.Vec3, spawns ...level.Spawn) lab.Options {
	lift := level.Platform{Name: "lift", Triangles: Box(XYZ(-2, -0.3, -2), XYZ(2, 0, 2)), Path: level.Shuttle(from, to, 3, 0)}
	return lab.Options{Level: OnWideFloor(t, level.Source{Platforms: []level.Platform{lift}, Spawns: spawns})}
}

func TestASpawnPointOnALiftGoesWithItEvenFarBelowTheLevel(t *testing.T) {
	t.Parallel()
	for join := range 6 {
		s := lab.Scenario{Seconds: 12, Link: CleanLink, Players: []lab.Player{{Join: float64(join)}}}
		r := Play(t, s, liftLevel(t, XYZ(400, 0, 0), XYZ(400, -60, 0), level.Spawn{Pos: XYZ(401, 0, 0)}))
		if c := r.Character(0); c.Cut != 1 || c.Platform != 1 || c.Local.Sub(XYZ(1, 0, 0)).Len() > 0.01 {
			t.Errorf("joining at %d s, it ends at %v after %d cuts", join, c.Pos, c.Cut)
		}
	}
}

func TestATeleportLandsOnAPlatformWhereTheRoomHasIt(t *testing.T) {
	t.Parallel()
	for _, at := range []float64{1.5, 4.5} {
		r := Start(t, Pair(BadLink, lab.Action{Time: at - 0.3, Do: "outage", Seconds: 0.25, Way: "up"}), liftLevel(t, XYZ(20, 3, 0), XYZ(20, 15, 0)))
		r.RunUntil(at)
		if r.Room().Now()-r.Character(0).Tick < 5 {
			t.Fatal("its inputs are not late")
		}
		lift, _ := r.World().Platform("lift")
		r.World().Teleport(r.Entity(0), lift.Pos, 0)
		r.Wait(3)
		if r.Character(0).Platform != 1 {
			t.Errorf("at %g s it missed, and is at %v", at, r.Character(0).Pos)
		}
	}
}

func TestAMinuteOnAPlatformHasNoDriftAndEveryoneDrawsTheRiderOnIt(t *testing.T) {
	t.Parallel()
	for name, path := range DeckPaths {
		for _, startTick := range []int64{0, 1e13} {
			t.Run(fmt.Sprint(name, startTick), func(t *testing.T) {
				s, l := Pair(lab.Link{RTT: 0.2}), DeckLevel(t, path)
				s.StartTick, s.Players[1].Spawn = startTick, &geom.Vec3{Z: 9}
				if startTick != 0 {
					s.Link = BadLink
				}
				r := Start(t, s, lab.Options{Level: l})
				r.RunUntil(1)
				deck, _ := r.World().Platform("deck")
				r.World().Teleport(r.Entity(0), deck.World(XYZ(2, 0.3, 1)), 0)
				r.RunUntil(3)
				first, drift, off, turned := r.Character(0), 0.0, [2]float64{}, 0.0
				firstYaw := r.OnScreen(0, first.Entity).Yaw
				r.EveryFrame(60, func() {
					c := r.Character(0)
					if !c.Grounded || c.Platform != 1 {
						t.Fatalf("at %.2f s it is %+v", r.Now(), c)
					}
					drift = max(drift, l.Platforms()[0].At(int64(c.Tick), 60).Local(c.Pos).Sub(first.Local).Len())
					for viewer := range off {
						off[viewer] = max(off[viewer], r.OnDeck(viewer, c.Entity).Sub(first.Local).Len())
					}
					own, seen := r.OnScreen(0, c.Entity), r.OnScreen(1, c.Entity)
					turned += own.Turned
					if math.Abs(geom.WrapAngle(own.Yaw-r.Client(0).Platforms()[0].Yaw-seen.Yaw+r.Client(1).Platforms()[0].Yaw)) > 0.02 {
						t.Fatalf("at %.2f s the two screens have it facing different ways on the deck", r.Now())
					}
				})
				t.Logf("drift %.4f m; drawn within %.4f m by itself and %.4f m by another", drift, off[0], off[1])
				if drift >= 0.01 || max(off[0], off[1]) > 0.02 {
					t.Error("want under 1 cm, and at most 2 cm")
				}
				if yaw := r.OnScreen(0, first.Entity).Yaw; math.Abs(geom.WrapAngle(yaw-firstYaw-turned)) > 0.05 || name == "turntable" && !(math.Abs(turned) > 23*math.Pi) {
					t.Errorf("it went from yaw %g to %g, and was told of %g", firstYaw, yaw, turned)
				}
				r.WantNoCorrection(2)
			})
		}
	}
}

// sharpestJolt is the most that one frame's movement differs from the last one's.
func sharpestJolt(rows []lab.Row) (jolt float64) {
	for i := 2; i < len(rows); i++ {
		jolt = max(jolt, rows[i].Pos.Sub(rows[i-1].Pos).Sub(rows[i-1].Pos.Sub(rows[i-2].Pos)).Ground().Len())
	}
	return jolt
}

func TestBoardingAndLeavingBlend(t *testing.T) {
	t.Parallel()
	for _, authority := range []string{"predicted", "owner"} {
		s, o := DeckCrossing(t, lab.Link{RTT: 0.2})
		s.Players[0].Authority = authority
		r := Play(t, s, o)
		if c := r.Character(0); c.Pos.Z < 22 || c.Platform != 0 {
			t.Fatalf("it did not ride across: %+v", c)
		}
		for viewer := range 2 {
			rows := r.Drawn(viewer, 0, 2)
			t.Logf("%s, viewer %d: strides of up to %.3f m, which change by up to %.3f m", authority, viewer, LongestStride(rows), sharpestJolt(rows))
			// Running across at 6 m/s, carried at 4, is 0.12 m a frame. With no blend, others would see a jump of 1.3 m.
			if LongestStride(rows) > 0.2 || sharpestJolt(rows) > 0.1 {
				t.Error("it pops")
			}
		}
		r.WantNoCorrection(1)
		r.WantAllAtRest(9.5)
	}
}

func TestAJumpOnAPlatformLandsWhereItBegan(t *testing.T) {
	t.Parallel()
	s := Pair(BadLink, lab.Action{Time: 3, Do: "jump"}, lab.Action{Time: 5, Do: "jump"})
	s.Players[0].Spawn, s.Players[1].Spawn = &geom.Vec3{Y: 0.2}, &geom.Vec3{Z: 9}
	r := Start(t, s, lab.Options{Level: DeckLevel(t, BackAndForth(*Origin, XYZ(100, 0, 0), 20))})
	r.RunUntil(2)
	from, highest := r.Character(0).Local, 0.0
	r.EveryFrame(6, func() {
		off := r.OnDeck(1, r.Entity(0)).Sub(from)
		highest = max(highest, off.Y)
		if off.Ground().Len() > 0.02 {
			t.Fatalf("at %.2f s it is drawn %v from its place", r.Now(), off)
		}
	})
	r.WantNoCorrection(0)
	if highest < 1.2 || r.Character(0).Local.Sub(from).Len() > 0.01 {
		t.Errorf("it rose %g m, and went from %v to %v", highest, from, r.Character(0).Local)
	}
}

func TestALiftFromAnAnimatedFileCarriesItsRider(t *testing.T) {
	t.Parallel()
	s := lab.Scenario{Seconds: 8, Link: BadLink, Level: "../../../level/load/testdata/lift.gltf", Players: []lab.Player{{}, {Spawn: Origin}}}
	r, highest := Start(t, s), 0.0
	r.RunUntil(1)
	r.EveryFrame(7, func() {
		lift, _ := r.View(1).Platform("Lift")
		pos := r.OnScreen(1, r.Entity(0)).Pos
		highest = max(highest, pos.Y)
		if lift.Local(pos).Sub(XYZ(0, 0.25, 0)).Len() > 0.02 {
			t.Fatalf("at %.2f s it is drawn at %v, and the lift at %v", r.Now(), pos, lift.Pos)
		}
	})
	r.WantNoCorrection(0)
	if highest < 2 {
		t.Errorf("it rose %g m", highest)
	}
}

func TestACameraThatTakesTheTurnOverTurnsWithTheDeck(t *testing.T) {
	t.Parallel()
	s := Pair(BadLink)
	s.Players[0].Spawn = &geom.Vec3{X: 2, Y: 0.2}
	r := Start(t, s, lab.Options{Level: DeckLevel(t, DeckPaths["turntable"])})
	r.RunUntil(2.001)
	onDeck := func(yaw float64) float64 { return yaw - r.Client(0).Platforms()[0].Yaw }
	camera := r.OnScreen(0, r.Entity(0)).Yaw
	first := onDeck(camera)
	r.EveryFrame(10, func() {
		own := r.OnScreen(0, r.Entity(0))
		camera += own.Turned
		Must(t, r.Client(0).SetInput(0, gait.Input{Yaw: camera}))
		if off := max(math.Abs(geom.WrapAngle(own.Yaw-camera)), math.Abs(geom.WrapAngle(onDeck(camera)-first))); off > 0.001 {
			t.Fatalf("at %.2f s the camera, the character and the deck are %g apart", r.Now(), off)
		}
	})
	r.WantNoCorrection(0)
}

func TestACrushCallsTheGameOnce(t *testing.T) {
	t.Parallel()
	for _, player := range []lab.Player{{}, {Authority: "owner"}, {Authority: "owner", OwnPhysics: true}} {
		g := gait.NewGame("test", "")
		var crushed []string
		g.OnCrush(func(_ *gait.Room, e gait.Entity, platform string) { crushed = append(crushed, fmt.Sprint(platform, e)) })
		press := level.Platform{Name: "press", Triangles: Box(XYZ(-2, 0, -2), XYZ(2, 2, 2)), Path: level.Shuttle(XYZ(0, 6, 0), XYZ(0, 0, 0), 4, 20)}
		s := Pair(BadLink)
		s.Seconds, s.Players[0], s.Players[0].Spawn = 30, player, Origin
		r := Play(t, s, lab.Options{Game: g, Level: OnWideFloor(t, level.Source{Platforms: []level.Platform{press}})})
		if pos := r.Character(0).Pos; !slices.Equal(crushed, []string{fmt.Sprint("press", r.Entity(0))}) || pos.Ground().Len() < 2.2 {
			t.Errorf("%+v: after %v it is at %v", player, crushed, pos)
		}
		if got := r.Corrections(1); len(got) != min(len(player.Authority), 1) {
			t.Errorf("%+v: it is a cut for an owner alone, not %+v", player, got)
		}
		r.WantAllAtRest(29)
	}
}

func TestATrappedCharacterRespawns(t *testing.T) {
	t.Parallel()
	g, crushes := gait.NewGame("test", ""), 0
	g.OnCrush(func(*gait.Room, gait.Entity, string) { crushes++ })
	press := level.Platform{Triangles: Box(XYZ(-2, 0, -2), XYZ(2, 9, 2)), Path: level.Shuttle(XYZ(20, 4, 0), XYZ(20, 0, 0), 4, 20)}
	cell := Box(XYZ(19, 0, -1), XYZ(21, 3, 1))
	for i, face := range cell {
		cell[i] = level.Triangle{face[0], face[2], face[1]} // a room, and not a block
	}
	l := OnWideFloor(t, level.Source{Triangles: cell, Platforms: []level.Platform{press}})
	s := Pair(CleanLink, lab.Action{Time: 1, Do: "teleport", To: &geom.Vec3{X: 20}})
	s.Seconds = 30
	if r := Play(t, s, lab.Options{Game: g, Level: l}); crushes != 1 || r.Character(0).Pos != *Origin {
		t.Errorf("after %d crushes it is at %v", crushes, r.Character(0).Pos)
	}
}
