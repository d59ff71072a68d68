package lab_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

func xyz(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func boxFrom(lo, hi geom.Vec3) []level.Triangle { return level.Cuboid(geom.Box{Min: lo, Max: hi}) }

// onWideFloor bakes a source over a floor at y = 0.
func onWideFloor(t *testing.T, source level.Source) *level.Level {
	t.Helper()
	source.Triangles = append(source.Triangles, boxFrom(xyz(-300, -1, -300), xyz(300, 0, 300))...)
	l, err := level.Bake(source)
	must(t, err)
	return l
}

// deckOn is a level with one platform, 6 m square, whose top is 0.2 m over its path.
func deckOn(t *testing.T, path geom.Curve) *level.Level {
	return onWideFloor(t, level.Source{Platforms: []level.Platform{{Name: "deck", Triangles: boxFrom(xyz(-3, 0, -3), xyz(3, 0.2, 3)), Path: path}}})
}

// doorway is a level with a door across x = 5, which takes a second to rise out of the way.
func doorway(t *testing.T) *level.Level {
	path := geom.Curve{{Frame: geom.Frame{Pos: xyz(5, 0, 0)}}, {Time: 1, Frame: geom.Frame{Pos: xyz(5, 3, 0)}}}
	return onWideFloor(t, level.Source{Platforms: []level.Platform{{Name: "door", Driven: true, Triangles: boxFrom(xyz(0, 0, -9), xyz(0.2, 3, 9)), Path: path}}})
}

// steadily goes there and back with no easing.
func steadily(from, to geom.Vec3, seconds float64) geom.Curve {
	return geom.Curve{{Frame: geom.Frame{Pos: from}}, {Time: seconds, Frame: geom.Frame{Pos: to}}, {Time: 2 * seconds, Frame: geom.Frame{Pos: from}}}
}

var deckPaths = map[string]geom.Curve{
	"shuttle":   level.Shuttle(xyz(0, 0, 0), xyz(12, 0, 0), 3, 1),
	"lift":      level.Shuttle(xyz(0, 0, 0), xyz(0, 9, 0), 3, 1),
	"turntable": level.Spin(xyz(0, 0, 0), 5),
}

// everyFrame runs for some seconds, and looks after each frame.
func (r *run) everyFrame(seconds float64, look func()) {
	for range int(math.Round(seconds * 60)) {
		r.wait(1.0 / 60)
		look()
	}
}

// onScreen returns an entity as a viewer draws it.
func (r *run) onScreen(viewer int, e gait.Entity) client.Character {
	r.t.Helper()
	own, _ := r.Client(viewer).Own()
	for _, c := range append([]client.Character{own}, r.Client(viewer).Others()...) {
		if c.Entity == e {
			return c
		}
	}
	r.t.Fatalf("at %.2f s player %d does not draw entity %d", r.Now(), viewer, e)
	return own
}

// onDeck returns where a viewer draws an entity, on the first platform as it draws that.
func (r *run) onDeck(viewer int, e gait.Entity) geom.Vec3 {
	r.t.Helper()
	pos := r.onScreen(viewer, e).Pos
	return r.Client(viewer).Platforms()[0].Local(pos)
}

func TestAMinuteOnAPlatformHasNoDriftAndEveryoneDrawsTheRiderOnIt(t *testing.T) {
	for name, path := range deckPaths {
		for _, startTick := range []int64{0, 1e13} {
			t.Run(fmt.Sprint(name, startTick), func(t *testing.T) {
				s, l := pair(lab.Link{RTT: 0.2}), deckOn(t, path)
				s.StartTick, s.Players[1].Spawn = startTick, &geom.Vec3{Z: 9}
				if startTick != 0 {
					s.Link = bad
				}
				r := start(t, s, lab.Options{Level: l})
				r.RunUntil(1)
				deck, _ := r.world().Platform("deck")
				r.world().Teleport(r.entity(0), deck.World(xyz(2, 0.3, 1)), 0)
				r.RunUntil(3)
				first, drift, off, turned := r.character(0), 0.0, [2]float64{}, 0.0
				firstYaw := r.onScreen(0, first.Entity).Yaw
				r.everyFrame(60, func() {
					c := r.character(0)
					if !c.Grounded || c.Platform != 1 {
						t.Fatalf("at %.2f s it is %+v", r.Now(), c)
					}
					drift = max(drift, l.Platforms()[0].At(int64(c.Tick), 60).Local(c.Pos).Sub(first.Local).Len())
					for viewer := range off {
						off[viewer] = max(off[viewer], r.onDeck(viewer, c.Entity).Sub(first.Local).Len())
					}
					own, seen := r.onScreen(0, c.Entity), r.onScreen(1, c.Entity)
					turned += own.Turned
					if math.Abs(geom.WrapAngle(own.Yaw-r.Client(0).Platforms()[0].Yaw-seen.Yaw+r.Client(1).Platforms()[0].Yaw)) > 0.02 {
						t.Fatalf("at %.2f s the two screens have it facing different ways on the deck", r.Now())
					}
				})
				t.Logf("drift %.4f m; drawn within %.4f m by itself and %.4f m by another", drift, off[0], off[1])
				if drift >= 0.01 || max(off[0], off[1]) > 0.02 {
					t.Error("want under 1 cm, and at most 2 cm")
				}
				if yaw := r.onScreen(0, first.Entity).Yaw; math.Abs(geom.WrapAngle(yaw-firstYaw-turned)) > 0.05 || name == "turntable" && !(math.Abs(turned) > 23*math.Pi) {
					t.Errorf("it went from yaw %g to %g, and was told of %g", firstYaw, yaw, turned)
				}
				r.wantNoCorrection(2)
			})
		}
	}
}

// sharpestJolt is the most that a stride differs from the one before.
func sharpestJolt(rows []lab.Row) (jolt float64) {
	for i := 2; i < len(rows); i++ {
		jolt = max(jolt, rows[i].Pos.Sub(rows[i-1].Pos).Sub(rows[i-1].Pos.Sub(rows[i-2].Pos)).Ground().Len())
	}
	return jolt
}

// crossing runs over a deck that passes at 4 m/s.
func crossing(t *testing.T, link lab.Link) (lab.Scenario, lab.Options) {
	s := pair(link, runEast(3), stop(4), runEast(6), stop(8))
	s.Players[0].Spawn, s.Players[1].Spawn = &geom.Vec3{X: -6, Z: 14}, &geom.Vec3{X: -15, Z: 20}
	return s, lab.Options{Level: deckOn(t, steadily(*origin, xyz(0, 0, 80), 20))}
}

func TestBoardingAndLeavingBlend(t *testing.T) {
	for _, authority := range []string{"predicted", "owner"} {
		s, o := crossing(t, lab.Link{RTT: 0.2})
		s.Players[0].Authority = authority
		r := play(t, s, o)
		if c := r.character(0); c.Pos.Z < 22 || c.Platform != 0 {
			t.Fatalf("it did not ride across: %+v", c)
		}
		for viewer := range 2 {
			rows := r.drawn(viewer, 0, 2)
			t.Logf("%s, viewer %d: strides of up to %.3f m, which change by up to %.3f m", authority, viewer, longestStride(rows), sharpestJolt(rows))
			// Running across at 6 m/s, carried at 4, is 0.12 m a frame. With no blend, others would see a jump of 1.3 m.
			if longestStride(rows) > 0.2 || sharpestJolt(rows) > 0.1 {
				t.Error("it pops")
			}
		}
		r.wantNoCorrection(1)
		r.wantAllAtRest(9.5)
	}
}

func TestAJumpOnAPlatformLandsWhereItBegan(t *testing.T) {
	s := pair(bad, lab.Action{Time: 3, Do: "jump"}, lab.Action{Time: 5, Do: "jump"})
	s.Players[0].Spawn, s.Players[1].Spawn = &geom.Vec3{Y: 0.2}, &geom.Vec3{Z: 9}
	r := start(t, s, lab.Options{Level: deckOn(t, steadily(*origin, xyz(100, 0, 0), 20))})
	r.RunUntil(2)
	from, highest := r.character(0).Local, 0.0
	r.everyFrame(6, func() {
		off := r.onDeck(1, r.entity(0)).Sub(from)
		if highest = max(highest, off.Y); off.Ground().Len() > 0.02 {
			t.Fatalf("at %.2f s it is drawn %v from its place", r.Now(), off)
		}
	})
	if r.wantNoCorrection(0); highest < 1.2 || r.character(0).Local.Sub(from).Len() > 0.01 {
		t.Errorf("it rose %g m, and went from %v to %v", highest, from, r.character(0).Local)
	}
}

func TestShotsHitARiderAndOneWhoIsBoardingAsDrawn(t *testing.T) {
	for _, rtt := range []float64{0, 0.2} {
		s, o := crossing(t, lab.Link{RTT: rtt})
		s.Players[1].FPS = 143
		g := newGallery(t, s, gait.Weapon{Cooldown: 1}, o)
		verdicts := 0
		for shot := 0; g.Now() < 8; shot++ {
			aside, when := []float64{0.02, -0.02}[shot%2]+bodyRadius, g.Now()
			g.gun.Fire(g.view(1), g.graze(chest, aside*float64(shot&2-1))).Then(func(s gait.Shot, err error) {
				if verdicts++; err != nil || (s.Hit.Entity != 0) != (aside < bodyRadius) {
					t.Errorf("at %.2f s, %.2f m aside: %+v, %v", when, aside, s.Hit, err)
				}
			})
			g.wait(0.0371)
		}
		if g.wait(1); verdicts < 130 {
			t.Errorf("%d verdicts", verdicts)
		}
	}
}

func TestADoorCausesNoCorrectionAndALateJoinerSeesIt(t *testing.T) {
	for seed := range seeds(10) {
		s := pair(bad, runEast(2))
		s.Seed, s.Players[1].Join = seed, 4.8
		r := start(t, s, lab.Options{Level: doorway(t)})
		r.RunUntil(4)
		if x := r.character(0).Pos.X; math.Abs(x-4.6) > 0.01 {
			t.Fatalf("the closed door left it at %g", x)
		}
		r.world().Drive("door", 1)
		r.RunUntil(4.7)
		r.world().Drive("door", 0.9)
		r.RunUntil(7)
		for viewer := range 2 {
			if door, _ := r.view(viewer).Platform("door"); math.Abs(door.Pos.Y-2.7) > 0.001 || math.Abs(door.Progress-0.9) > 0.001 {
				t.Errorf("player %d has the door at %+v", viewer, door)
			}
		}
		if r.wantNoCorrection(0); r.character(0).Pos.X < 10 {
			t.Errorf("it is still at %v", r.character(0).Pos)
		}
	}
}

func TestADoorStopsShotsUntilItOpens(t *testing.T) {
	s := pair(clean)
	s.Players[1].Spawn = &geom.Vec3{X: 10}
	g := newGallery(t, s, gait.Weapon{}, lab.Options{Level: doorway(t)})
	closed := g.shoot(g.graze(chest, 0))
	g.world().Drive("door", 1)
	g.wait(2)
	if open := g.shoot(g.graze(chest, 0)); closed != "miss" || open != "body" {
		t.Errorf("closed: %s; open: %s", closed, open)
	}
}

func TestAnOwnerCannotWalkThroughAClosedDoor(t *testing.T) {
	for _, open := range []float64{0, 1} {
		r := ownPhysics(t, bad, lab.Options{Level: doorway(t)}, *origin)
		r.world().Drive("door", open)
		r.wait(2)
		if r.fly(xyz(5, 0, 0), 2); (r.character(0).Pos.X > 5) != (open == 1) || (r.Result().RefusedPoses == 0) != (open == 1) {
			t.Errorf("with the door at %g it got to %v", open, r.character(0).Pos)
		}
	}
}

func TestACrushCallsTheGameOnce(t *testing.T) {
	for _, player := range []lab.Player{{}, {Authority: "owner"}, {Authority: "owner", OwnPhysics: true}} {
		g := gait.NewGame("test", "")
		var crushed []string
		g.OnCrush(func(_ *gait.Room, e gait.Entity, platform string) { crushed = append(crushed, fmt.Sprint(platform, e)) })
		press := level.Platform{Name: "press", Triangles: boxFrom(xyz(-2, 0, -2), xyz(2, 2, 2)), Path: level.Shuttle(xyz(0, 6, 0), xyz(0, 0, 0), 4, 20)}
		s := pair(bad)
		s.Seconds, s.Players[0], s.Players[0].Spawn = 30, player, origin
		r := play(t, s, lab.Options{Game: g, Level: onWideFloor(t, level.Source{Platforms: []level.Platform{press}})})
		if pos := r.character(0).Pos; !slices.Equal(crushed, []string{fmt.Sprint("press", r.entity(0))}) || pos.Ground().Len() < 2.2 {
			t.Errorf("%+v: after %v it is at %v", player, crushed, pos)
		}
		if got := r.corrections(1); len(got) != min(len(player.Authority), 1) {
			t.Errorf("%+v: it is a cut for an owner alone, not %+v", player, got)
		}
		r.wantAllAtRest(29)
	}
}

func TestATrappedCharacterRespawns(t *testing.T) {
	g, crushes := gait.NewGame("test", ""), 0
	g.OnCrush(func(*gait.Room, gait.Entity, string) { crushes++ })
	press := level.Platform{Triangles: boxFrom(xyz(-2, 0, -2), xyz(2, 9, 2)), Path: level.Shuttle(xyz(20, 4, 0), xyz(20, 0, 0), 4, 20)}
	l := onWideFloor(t, level.Source{Triangles: boxFrom(xyz(19, 0, -1), xyz(21, 3, 1)), Platforms: []level.Platform{press}})
	s := pair(clean, lab.Action{Time: 1, Do: "teleport", To: &geom.Vec3{X: 20}})
	s.Seconds = 30
	if r := play(t, s, lab.Options{Game: g, Level: l}); crushes != 1 || r.character(0).Pos != *origin {
		t.Errorf("after %d crushes it is at %v", crushes, r.character(0).Pos)
	}
}

func TestALiftFromAnAnimatedFileCarriesItsRider(t *testing.T) {
	s := lab.Scenario{Seconds: 8, Link: bad, Level: "../level/load/testdata/lift.gltf", Players: []lab.Player{{}, {Spawn: origin}}}
	r, highest := start(t, s), 0.0
	r.RunUntil(1)
	r.everyFrame(7, func() {
		lift, _ := r.view(1).Platform("Lift")
		pos := r.onScreen(1, r.entity(0)).Pos
		if highest = max(highest, pos.Y); lift.Local(pos).Sub(xyz(0, 0.25, 0)).Len() > 0.02 {
			t.Fatalf("at %.2f s it is drawn at %v, and the lift at %v", r.Now(), pos, lift.Pos)
		}
	})
	if r.wantNoCorrection(0); highest < 2 {
		t.Errorf("it rose %g m", highest)
	}
}

func TestAnOwnerOnAFastPlatformIsNotRefusedButGainsNoMore(t *testing.T) {
	for name, path := range map[string]geom.Curve{
		"shuttle": steadily(*origin, xyz(80, 0, 0), 8), "lift": steadily(*origin, xyz(0, 80, 0), 8), "turntable": level.Spin(*origin, 1.5),
	} {
		t.Run(name, func(t *testing.T) {
			s := owned(bad, lab.Action{Time: 3, Do: "jump"}, runEast(4.5), stop(4.6), runEast(9), stop(11))
			s.Seconds, s.Players[0].Spawn, s.Players[1].Spawn = 15, &geom.Vec3{X: 2, Y: 0.2}, &geom.Vec3{Z: 9}
			play(t, s, lab.Options{Level: deckOn(t, path)}).wantRefusals(0)

			// An engine of its own keeps it on the deck as drawn.
			s.At, s.Players[0].OwnPhysics = nil, true
			r := start(t, s, lab.Options{Level: deckOn(t, path)})
			for !r.Client(0).Joined() {
				r.wait(0.01)
			}
			place := xyz(2, 0.2, 0)
			r.ownEngine(12, func(p *gait.Pose) { p.Pos, p.Locomotion = r.Client(0).Platforms()[0].World(place), move.Idle })
			if r.wantRefusals(0); r.onDeck(1, r.entity(0)).Sub(place).Len() > 0.02 {
				t.Errorf("it is %+v", r.character(0))
			}
			if r.ownEngine(3, func(p *gait.Pose) { p.Pos.X += 25.0 / 60 }); r.Result().RefusedPoses == 0 {
				t.Error("25 m/s passed")
			}
		})
	}
}

func TestAnOwnerThatFreezesOrIsRefusedOnAPlatformRidesOn(t *testing.T) {
	for name, path := range deckPaths {
		s := owned(bad, lab.Action{Time: 2, Do: "freeze", Seconds: 3}, lab.Action{Time: 6.5, Do: "warp", By: xyz(0, 0, 30)})
		s.Seconds, s.Players[0].Spawn, s.Players[1].Spawn = 12, &geom.Vec3{X: 2, Y: 0.2}, &geom.Vec3{Z: 9}
		r := start(t, s, lab.Options{Level: deckOn(t, path)})
		r.RunUntil(1)
		place := r.character(0).Local
		r.everyFrame(10, func() {
			if at := r.onDeck(1, r.entity(0)); at.Sub(place).Len() > 0.02 {
				t.Fatalf("%s: at %.2f s it is drawn at %v on it", name, r.Now(), at)
			}
		})
		r.wantRefusals(1)
	}
}

func TestHonestOwnersAreNeverRefusedAmongPlatforms(t *testing.T) {
	l := onWideFloor(t, level.Source{Platforms: []level.Platform{
		{Triangles: boxFrom(xyz(-3, 0, -3), xyz(3, 0.2, 3)), Path: level.Spin(xyz(-4, 0, -4), 3)},
		{Triangles: boxFrom(xyz(-2, 0, -2), xyz(2, 0.3, 2)), Path: level.Shuttle(xyz(4, -0.2, 4), xyz(4, 8, 4), 1.5, 1)},
		{Triangles: boxFrom(xyz(-2, 0, -2), xyz(2, 0.3, 2)), Path: steadily(xyz(-9, 0, 4), xyz(11, 0, 4), 2)},
		{Triangles: boxFrom(xyz(0, 0, -2), xyz(0.1, 3, 2)), Path: steadily(xyz(-9, 0, -4), xyz(11, 0, -4), 2)},
	}})
	for seed := range seeds(3) {
		for _, authority := range []string{"predicted", "owner"} {
			s := lab.Scenario{Seconds: 60, Seed: seed, Link: bad, Players: []lab.Player{{Count: 3, Bot: "romp", Area: 12, Spawn: origin, Authority: authority, FPS: 30}}}
			if r, err := lab.Run(s, lab.Options{Level: l}); err != nil || !r.OK || r.RefusedPoses > 0 || authority == "predicted" && r.Corrections > 0 {
				t.Errorf("seed %d, %s: %v, %v, %d refused, %v", seed, authority, err, r.Problems, r.RefusedPoses, r.Causes)
			}
		}
	}
}

// ownEngine moves player 0 once a frame, as an engine with physics of its own does.
func (r *run) ownEngine(seconds float64, step func(*gait.Pose)) {
	own, _ := r.Client(0).Own()
	pose := own.Pose
	r.everyFrame(seconds, func() {
		if own, _ := r.Client(0).Own(); own.Cut != pose.Cut {
			pose = own.Pose
		}
		step(&pose)
		must(r.t, r.Client(0).SetPose(0, pose))
	})
}

func TestACameraThatTakesTheTurnOverTurnsWithTheDeck(t *testing.T) {
	s := pair(bad)
	s.Players[0].Spawn = &geom.Vec3{X: 2, Y: 0.2}
	r := start(t, s, lab.Options{Level: deckOn(t, deckPaths["turntable"])})
	r.RunUntil(2.001)
	onDeck := func(yaw float64) float64 { return yaw - r.Client(0).Platforms()[0].Yaw }
	camera := r.onScreen(0, r.entity(0)).Yaw
	first := onDeck(camera)
	r.everyFrame(10, func() {
		own := r.onScreen(0, r.entity(0))
		camera += own.Turned
		must(t, r.Client(0).SetInput(0, gait.Input{Yaw: camera}))
		if off := max(math.Abs(geom.WrapAngle(own.Yaw-camera)), math.Abs(geom.WrapAngle(onDeck(camera)-first))); off > 0.001 {
			t.Fatalf("at %.2f s the camera, the character and the deck are %g apart", r.Now(), off)
		}
	})
	r.wantNoCorrection(0)
}

func TestADrivenLiftTurnsRoundUnderItsRiderAndALateJoinerSeesBoth(t *testing.T) {
	lift := level.Platform{Name: "lift", Driven: true, Triangles: boxFrom(xyz(-3, 0, -3), xyz(3, 0.2, 3)), Path: steadily(*origin, xyz(0, 30, 0), 10)[:2]}
	for seed := range seeds(5) {
		s := pair(bad)
		s.Seed, s.Players[0].Spawn, s.Players[1].Join = seed, &geom.Vec3{Y: 0.2}, 5.1
		r := start(t, s, lab.Options{Level: onWideFloor(t, level.Source{Platforms: []level.Platform{lift}})})
		r.RunUntil(2)
		r.world().Drive("lift", 1)
		r.RunUntil(5)
		r.world().Drive("lift", 0)
		r.RunUntil(6.2)
		r.everyFrame(1, func() {
			actual, _ := r.world().Platform("lift")
			drawn, _ := r.view(1).Platform("lift")
			// It is drawn up to a quarter of a second ahead of the room.
			if lead := actual.Pos.Y - drawn.Pos.Y; lead < 0 || lead > 0.8 || r.onDeck(1, r.entity(0)).Sub(xyz(0, 0.2, 0)).Len() > 0.02 {
				t.Fatalf("seed %d, %.2f s: it is at %v, and drawn at %v", seed, r.Now(), actual.Pos, drawn.Pos)
			}
		})
		r.wantNoCorrection(0)
	}
}
