package contact_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

const width = 0.8 // of a character

// blocking is a room with blocking, and a player at each place.
func blocking(link lab.Link, seconds float64, places ...geom.Vec3) lab.Scenario {
	s := lab.Scenario{Seconds: seconds, Link: link, Room: lab.Room{Blocking: true}}
	for _, place := range places {
		s.Players = append(s.Players, lab.Player{Spawn: &place})
	}
	return s
}

func run(player int, at, east float64) lab.Action {
	return lab.Action{Time: at, Player: player, Do: "move", Dir: geom.Vec2{X: east}, Run: true}
}

func percentile(values []float64, share float64) float64 {
	slices.Sort(values)
	return values[int(float64(len(values)-1)*share)]
}

func apart(r *Run, a, b int) float64 {
	return r.Character(a).Pos.Sub(r.Character(b).Pos).Ground().Len()
}

func TestPlayersHeadOnNeverPassThroughEachOther(t *testing.T) {
	t.Parallel()
	var overlaps []float64
	deepest := 0.0
	for seed := range sweep.Seeds(20) {
		s := blocking(BadLink, 0.1, XYZ(-8, 0, 0), XYZ(8, 0, 0))
		s.Seed, s.Seconds = seed, 20
		// They meet, lean, back off and charge again, each at its own times.
		for at := 2.0; at < 18; at += 4 {
			s.At = append(s.At, run(0, at, 1), run(1, at+0.013*float64(seed), -1), run(0, at+2.6, -0.5), run(1, at+2.9, 0.5))
		}
		r := Start(t, s)
		r.RunUntil(2)
		r.EveryFrame(18, func() {
			deepest = max(deepest, width-apart(r, 0, 1))
			for viewer := range 2 {
				gap := r.OnScreen(viewer, r.Entity(1)).Pos.X - r.OnScreen(viewer, r.Entity(0)).Pos.X
				if gap <= 0 || r.Character(1).Pos.X < r.Character(0).Pos.X {
					t.Fatalf("seed %d, at %.2f s: they have passed through each other, for player %d or the room", seed, r.Now(), viewer)
				}
				if gap < width+0.5 {
					overlaps = append(overlaps, width-gap)
				}
			}
		})
	}
	drawn := percentile(overlaps, 0.99)
	t.Logf("overlap: %.4f m in the room, and %.4f m in 99%% of %d close frames", deepest, drawn, len(overlaps))
	if deepest > 0.02 || deepest < -0.01 || drawn > 0.1 {
		t.Errorf("they overlapped by %.3f m in the room, and by %.3f m on screen", deepest, drawn)
	}
}

func TestAPredictedOtherWhoWandersIsDrawnNearTheTruth(t *testing.T) {
	t.Parallel()
	var errors []float64
	for seed := range sweep.Seeds(10) {
		s := blocking(BadLink, 60, XYZ(0, 0, 6), XYZ(0, 0, 0))
		s.Seed, s.Players[1].Bot, s.Players[1].Area = seed, "wander", 10
		r := Play(t, s)
		truth := map[float64]geom.Vec3{}
		for _, row := range r.Truth(1, 0) {
			truth[row.Tick] = row.Pos
		}
		for _, row := range r.Drawn(0, 1, 3) {
			from, ok := truth[math.Floor(row.Tick)]
			if to, next := truth[math.Floor(row.Tick)+1]; ok && next && row.Tick > row.T*60 {
				errors = append(errors, row.Pos.Sub(from.Lerp(to, row.Tick-math.Floor(row.Tick))).Len())
			}
		}
	}
	most, nearlyAll := percentile(errors, 0.9), percentile(errors, 0.99)
	t.Logf("%d predicted frames: %.3f m at 90%%, %.3f m at 99%%", len(errors), most, nearlyAll)
	if len(errors) < 5000 || most > 0.15 || nearlyAll > 0.6 {
		t.Error("that is too far off, or too seldom predicted")
	}
}

func TestOneWhoIsFarOffIsInterpolatedAndNobodyIsCorrected(t *testing.T) {
	t.Parallel()
	s := blocking(BadLink, 20, XYZ(0, 0, 0), XYZ(40, 0, 0))
	for i := range s.Players {
		s.Players[i].Bot, s.Players[i].Area = "romp", 10
	}
	s.At = []lab.Action{{Time: 5, Do: "outage", Seconds: 0.2}}
	r := Play(t, s)
	r.WantNoCorrection(0)
	if r.OnScreen(0, r.Entity(1)).Predicted {
		t.Error("a player 40 m away is predicted")
	}
}

func TestOneWhoComesAndGoesIsBlendedWithNoJump(t *testing.T) {
	t.Parallel()
	s := blocking(BadLink, 12, XYZ(0, 0, 2), XYZ(-25, 0, 0))
	s.At = []lab.Action{run(1, 1, 1)}
	r := Start(t, s)
	r.RunUntil(2)
	var states []bool
	last := r.OnScreen(0, r.Entity(1))
	r.EveryFrame(9, func() {
		now := r.OnScreen(0, r.Entity(1))
		if stride := now.Pos.X - last.Pos.X; stride < 0 || stride > 0.25 {
			t.Fatalf("at %.2f s it moved %.3f m in a frame", r.Now(), stride)
		}
		last, states = now, slices.Compact(append(states, now.Predicted))
	})
	if !slices.Equal(states, []bool{false, true, false}) {
		t.Errorf("whether it was predicted went %v", states)
	}
}

func TestTheRuleSaysWhoBlocksWhom(t *testing.T) {
	t.Parallel()
	g := gait.NewGame("test", "")
	g.Blocks(func(_ gait.World, a, b gait.Entity) bool { return a%2 != b%2 })
	s := blocking(BadLink, 6, XYZ(0, 0, 0), XYZ(8, 0, 0), XYZ(4, 0, 0))
	s.Players[1].Join, s.Players[2].Join, s.At = 0.5, 1, []lab.Action{run(0, 3, 1)}
	PlayRecorded(t, s, lab.Options{Game: g}, func(r *Run) {
		r.RunUntil(6)
		if x := r.Character(0).Pos.X; math.Abs(x-(8-width)) > 0.01 {
			t.Errorf("it should have passed its teammate at 4 m and stopped at its enemy at 8 m, and is at %.2f m", x)
		}
		r.WantNoCorrection(2)
	})
}

func TestACrowdOnOneSpotSpreadsAndComesToRestInsideItsWalls(t *testing.T) {
	t.Parallel()
	for name, half := range map[string]float64{"a hall": 10, "a closet with no room": 0.9} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var walls []level.Triangle
			for _, side := range []float64{-half, half} {
				walls = append(walls, Box(XYZ(side, 0, -half), XYZ(side+0.001, 5, half))...)
				walls = append(walls, Box(XYZ(-half, 0, side), XYZ(half, 5, side+0.001))...)
			}
			const players = 8
			r := Start(t, blocking(BadLink, 8, make([]geom.Vec3, players)...), lab.Options{Level: OnWideFloor(t, level.Source{Triangles: walls})})
			r.RunUntil(3)
			for i := range players {
				r.World().Teleport(r.Entity(i), XYZ(0.4, 0, 0.4), 0)
			}
			r.RunUntil(8)
			for i := range players {
				pos := r.Character(i).Pos
				if max(math.Abs(pos.X), math.Abs(pos.Z)) > half-width/2+0.01 || pos.Y > 0.01 {
					t.Errorf("player %d has been pushed to %v", i, pos)
				}
				if stride := max(LongestStride(r.Truth(i, 7)), LongestStride(r.Drawn(i, i, 7))); stride > 0.0005 {
					t.Errorf("player %d still moves by %.4f m", i, stride)
				}
				for j := range i {
					if half > 1 && apart(r, i, j) < width-0.01 {
						t.Errorf("players %d and %d are %.2f m apart", i, j, apart(r, i, j))
					}
				}
			}
		})
	}
}

func TestAQueueWalksAtItsLeadersPace(t *testing.T) {
	t.Parallel()
	s := blocking(CleanLink, 6, XYZ(-2, 0, 0), XYZ(0, 0, 0), XYZ(-4, 0, 0))
	s.At = []lab.Action{{Time: 2, Player: 1, Do: "move", Dir: East}, run(0, 2, 1), run(2, 2, 1)}
	r := Play(t, s)
	for _, follower := range []int{0, 2} {
		rows := r.Truth(follower, 4.5)
		for i := 1; i < len(rows); i++ {
			if speed := (rows[i].Pos.X - rows[i-1].Pos.X) * 60; math.Abs(speed-3) > 0.1 {
				t.Fatalf("at %.2f s player %d goes at %.2f m/s behind one who walks at 3", rows[i].T, follower, speed)
			}
		}
	}
}

func TestRidersOfOnePlatformStayTogether(t *testing.T) {
	t.Parallel()
	for name, path := range DeckPaths {
		deck := DeckLevel(t, path)
		top := deck.Platforms()[0].At(0, 60).Pos.Add(XYZ(0, deck.Platforms()[0].Shape.Bounds().Max.Y, 0))
		r := Start(t, blocking(CleanLink, 6, top, top), lab.Options{Level: deck})
		r.RunUntil(1)
		on := deck.Platforms()[0].At(int64(r.Room().Now()), 60).Pos.Add(XYZ(0, deck.Platforms()[0].Shape.Bounds().Max.Y, 0))
		r.World().Teleport(r.Entity(0), on, 0)
		r.World().Teleport(r.Entity(1), on, 0)
		r.RunUntil(2.5)
		first, second := r.Character(0).Local, r.Character(1).Local
		r.RunUntil(6)
		if a, b := r.Character(0), r.Character(1); a.Platform == 0 || a.Local.Sub(first).Len() > 0.01 || b.Local.Sub(second).Len() > 0.01 || apart(r, 0, 1) < width-0.01 {
			t.Errorf("%s: they went from %v and %v to %v and %v", name, first, second, a.Local, b.Local)
		}
	}
}

// One who withholds its inputs must not hold up the player beside it, pass through it, or bank steps to spend later.
func TestNobodyGainsByGoingSilentInCompany(t *testing.T) {
	t.Parallel()
	s := blocking(CleanLink, 8, XYZ(-3, 0, 0), XYZ(0, 0, 0))
	s.At = []lab.Action{run(0, 2, 1)}
	for at := 2.1; at < 7; at += 0.5 {
		s.At = append(s.At, lab.Action{Time: at, Do: "outage", Seconds: 0.24, Way: "up"})
	}
	r := Start(t, s)
	r.RunUntil(2)
	r.EveryFrame(6, func() {
		for i := range 2 {
			if behind := r.Room().Now() - r.Character(i).Tick; behind != 0 {
				t.Fatalf("at %.2f s player %d is %d ticks behind the room", r.Now(), i, behind)
			}
		}
	})
	if stride := LongestStride(r.Truth(0, 2)); stride > 0.101 || math.Abs(r.Character(0).Pos.X+width) > 0.01 || r.Character(1).Pos.X != 0 {
		t.Errorf("it went up to %.3f m a step, and they are at %v and %v", stride, r.Character(0).Pos, r.Character(1).Pos)
	}
}

func TestAMissingInputIsTheLastOneHeldButNotForLong(t *testing.T) {
	t.Parallel()
	s := blocking(CleanLink, 6, XYZ(-3, 0, 0), XYZ(0, 0, 2))
	s.At = []lab.Action{run(0, 2, 1), {Time: 2.3, Do: "outage", Seconds: 3, Way: "up"}}
	r := Start(t, s)
	r.RunUntil(2.65)
	if speed := r.Character(0).Vel.X; speed < 5.99 {
		t.Errorf("just after its inputs ran out it goes at %.2f m/s", speed)
	}
	r.RunUntil(3.05)
	if speed := r.Character(0).Vel.X; speed != 0 {
		t.Errorf("0.75 s into its silence it goes at %.2f m/s", speed)
	}
}

func TestBeingBlockedUnforeseenIsACorrectionByContact(t *testing.T) {
	t.Parallel()
	s := blocking(CleanLink, 5, XYZ(-6, 0, 0), XYZ(0, 0, 20))
	s.At = []lab.Action{run(0, 2, 1), {Time: 3.01, Player: 1, Do: "teleport", To: new(XYZ(-0.3, 0, 0))}}
	r := Play(t, s)
	rows := r.Find(2, func(row *lab.Row) bool { return row.Kind == lab.CorrectionRow && row.Player == 0 })
	for _, row := range rows {
		if row.Cause != "contact" {
			t.Errorf("the correction is put down to: %v", row.Correction)
		}
	}
}

func TestBeingBlockedByOneWhoIsHiddenIsNoDivergence(t *testing.T) {
	t.Parallel()
	g := gait.NewGame("test", "")
	g.Relevant(func(gait.World, gait.Entity, gait.Entity) bool { return false })
	s := blocking(CleanLink, 5, XYZ(-6, 0, 0), XYZ(0, 0, 0))
	s.At = []lab.Action{run(0, 2, 1)}
	if rows := Play(t, s, lab.Options{Game: g}).Corrections(2); len(rows) == 0 || rows[0].Cause != "contact" {
		t.Errorf("the corrections are %v", rows)
	}
}

func TestAHiddenPlayerIsNotSentAsANeighbour(t *testing.T) {
	t.Parallel()
	g := gait.NewGame("test", "")
	g.Relevant(func(gait.World, gait.Entity, gait.Entity) bool { return false })
	bytes := func(z float64) int64 {
		s := blocking(CleanLink, 4, XYZ(0, 0, 0), XYZ(0, 0, z))
		s.At = []lab.Action{{Time: 1, Player: 1, Do: "jump"}}
		return Play(t, s, lab.Options{Game: g}).Client(0).Stats().BytesDown
	}
	if near, far := bytes(3), bytes(300); near > far+8 { // an exact state would take 30
		t.Errorf("the player was sent %d bytes with the hidden one near, and %d with it far", near, far)
	}
}
