package owners_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// longestAloft returns the most seconds for which some rows stay over a height.
func longestAloft(rows []lab.Row, height float64) (longest float64) {
	since := math.Inf(1)
	for _, row := range rows {
		longest, since = max(longest, row.T-since), min(since, row.T)
		if row.Pos.Y <= height {
			since = math.Inf(1)
		}
	}
	return longest
}

// wantLanding checks that neither the room nor the watcher has had player 0 off the floor for too long since a time.
func wantLanding(r *Run, from, seconds float64) {
	r.T.Helper()
	for who, rows := range map[string][]lab.Row{"the room": r.Truth(0, from), "the watcher": r.Drawn(1, 0, from)} {
		if got := longestAloft(rows, 0.4); got > seconds {
			r.T.Errorf("%s has it in the air for %.2f s, and last at %v", who, got, rows[len(rows)-1].Pos)
		}
	}
}

// hop is the height of a jump after some seconds.
func hop(s float64) float64 { return 5*s - 4.905*s*s }

func TestEveryKindOfHoveringIsRefused(t *testing.T) {
	t.Parallel()
	wall := lab.Options{Level: OnWideFloor(t, level.Source{Triangles: Box(XYZ(-9, 0, 0.4), XYZ(200, 30, 1))})}
	for name, test := range map[string]struct {
		options lab.Options
		says    move.Locomotion
		height  func(seconds float64) float64
	}{
		"still":              {lab.Options{}, move.Airborne, func(s float64) float64 { return min(5*s, 1.2) }},
		"low":                {lab.Options{}, move.Airborne, func(s float64) float64 { return min(5*s, 0.5) }},
		"as if on the floor": {lab.Options{}, move.Idle, func(s float64) float64 { return min(5*s, 1.2) }},
		"a slow glide":       {lab.Options{}, move.Airborne, func(s float64) float64 { return min(5*s, 1.5-s/10) }},
		"bobbing":            {lab.Options{}, move.Airborne, func(s float64) float64 { return min(5*s, 1+0.4*math.Sin(8*s)) }},
		"against a wall":     {wall, move.Idle, func(s float64) float64 { return min(5*s, 1.2) }},
		"jumps in the air":   {lab.Options{}, move.Airborne, func(s float64) float64 { return min(5*s, 0.5+0.8*hop(math.Mod(s, 1.02))) }},
	} {
		t.Run(name, func(t *testing.T) {
			r := startOwnPhysics(t, BadLink, test.options, *Origin)
			stepOwnPhysics(r, 5, func(p *gait.Pose) { p.Pos.Y, p.Locomotion = test.height(r.Now()-3), test.says })
			if r.Result().RefusedPoses == 0 {
				t.Error("nothing was refused")
			}
			wantLanding(r, 3, 2)
		})
	}
}

func TestADiveEarnsNoTimeToHover(t *testing.T) {
	t.Parallel()
	r := startOwnPhysics(t, CleanLink, lab.Options{Level: OnWideFloor(t, level.Source{Triangles: Box(XYZ(-1, 0, -1), XYZ(0.1, 200, 1))})}, XYZ(0, 200, 0))
	moveAsOwner(r, XYZ(5, 0, 0), 0.2)
	moveAsOwner(r, XYZ(0, -50, 0), 2)
	wantRefusals(r, 0)
	if after := moveAsOwner(r, XYZ(1, 0, 0), 3); after > 0.6 {
		t.Errorf("it hovered for %.2f s", after)
	}
}

func TestAnOwnerThatGoesSilentInTheAirComesDownUnrefused(t *testing.T) {
	t.Parallel()
	for _, silence := range []lab.Action{{Do: "freeze", Seconds: 0.3}, {Do: "freeze", Seconds: 1}, {Do: "freeze", Seconds: 6}, {Do: "outage", Seconds: 2}, {Do: "outage", Way: "up", Seconds: 5}} {
		t.Run(fmt.Sprint(silence.Do, silence.Seconds), func(t *testing.T) {
			silence.Time = 3.5
			s := OwnerPair(BadLink, lab.Action{Time: 3, Do: "jump"}, silence)
			s.Seconds = 13
			r := Play(t, s)
			wantRefusals(r, 0)
			wantLanding(r, 3, 2)
			r.WantAllAtRest(12)
		})
	}

	// This one goes on sending inputs, and sets a pose only now and then.
	for _, every := range []float64{0.3, 0.9, 100} {
		r := startOwnPhysics(t, BadLink, lab.Options{}, *Origin)
		moveAsOwner(r, XYZ(0, 5, 0), 0.25)
		for ; r.Now() < 8; r.Wait(min(every, 5)) {
			r.MustDo(lab.Action{Do: "warp", By: XYZ(0.01, 0, 0)})
		}
		wantLanding(r, 3, 2.5)
	}
}

func TestAnOwnerCannotTrickleOutAJump(t *testing.T) {
	t.Parallel()
	var r *Run
	r = Start(t, OwnerPair(CleanLink, lab.Action{Time: 3, Do: "jump"}), lab.Options{Intercept: func(p *lab.Packet) {
		if r != nil && p.Player == 0 && p.Way == "up" && r.Now() > 3 {
			p.Delay += min(3*(r.Now()-3), 2.5)
		}
	}})
	r.RunUntil(9)
	wantLanding(r, 3, 2)
}

func TestALaunchsSpeedEndsWithItsFlight(t *testing.T) {
	t.Parallel()
	for _, height := range []float64{0.2, 1, 8} {
		r := startOwnPhysics(t, CleanLink, lab.Options{}, *Origin)
		r.World().Launch(r.Entity(0), XYZ(20, 12, 0))
		r.Wait(0.3)
		stepOwnPhysics(r, 10, func(p *gait.Pose) {
			p.Pos, p.Locomotion = XYZ(p.Pos.X+20.0/60, min(p.Pos.Y+0.15, height), 0), move.Airborne
		})
		// The launch itself is worth 49 m, and running for the rest 45 m.
		if at := r.Character(0).Pos; at.X > 130 {
			t.Errorf("at a height of %g m it got to %v", height, at)
		}
	}
}

func TestSayingThatItStandsEarnsAnOwnerNoDoubleJump(t *testing.T) {
	t.Parallel()
	g := gait.NewGame("test", "")
	addDoubleJump(g)
	r := startOwnPhysics(t, CleanLink, lab.Options{Game: g}, *Origin)
	frame := 0
	stepOwnPhysics(r, 8, func(p *gait.Pose) {
		frame++
		if frame%8 == 0 {
			r.MustDo(lab.Action{Do: "jump"})
		}
		p.Pos.Y = min(p.Pos.Y+0.08, 3)
	})
	wantLanding(r, 3, 4)
}

func TestAGlideIsNoLicenceToHover(t *testing.T) {
	t.Parallel()
	for sink, refused := range map[float64]bool{2: false, 0.5: true} {
		g := gait.NewGame("test", "")
		g.EachStep(gait.BeforeMove, "glide", func(s *gait.Step) { s.SetVerticalVelocity(max(s.State().Vel.Y, -2)) })
		r := startOwnPhysics(t, BadLink, lab.Options{Game: g}, XYZ(0, 100, 0))
		if after := moveAsOwner(r, XYZ(3, -sink, 0), 6); !math.IsInf(after, 1) != refused {
			t.Errorf("sinking at %g m/s was refused after %g s", sink, after)
		}
	}
}

func TestAnOwnerCannotDropThroughAOneWaySolid(t *testing.T) {
	t.Parallel()
	shelf, oneWay := Box(XYZ(-3, 0.8, -3), XYZ(3, 1, 3)), level.Surface{OneWay: true}
	for name, source := range map[string]level.Source{
		"fixed":    {Pieces: []level.Piece{{Triangles: shelf, Surface: oneWay}}},
		"platform": {Platforms: []level.Platform{{Triangles: shelf, Surface: oneWay, Path: BackAndForth(*Origin, XYZ(1, 0, 0), 9)}}},
		"built":    {},
	} {
		for _, speed := range []float64{0.3, 2, 20} {
			g := gait.NewGame("test", "")
			solids := gait.NewSolids(g, gait.SolidRules{})
			r := startOwnPhysics(t, BadLink, lab.Options{Game: g, Level: OnWideFloor(t, source)}, *Origin)
			if name == "built" {
				solid := gait.BoxSolid(geom.Box{Min: XYZ(-3, 0.8, -3), Max: XYZ(3, 1, 3)})
				solid.Surface = oneWay
				_, err := solids.Add(r.World(), solid)
				Must(t, err)
			}
			// One jump falls just short of the top, and the next lands on it.
			for _, jump := range []struct{ scale, end float64 }{{0.76, 0}, {1, 1}} {
				began := r.Now()
				stepOwnPhysics(r, 1.5, func(p *gait.Pose) {
					s := r.Now() - began
					p.Pos.Y = jump.scale * hop(s)
					if s > 0.5 {
						p.Pos.Y = max(p.Pos.Y, jump.end)
					}
				})
			}
			wantRefusals(r, 0)
			stepOwnPhysics(r, 2, func(p *gait.Pose) { p.Pos.Y = max(p.Pos.Y-speed/60, 0) })
			if at := r.Character(0).Pos; at.Y < 0.8 || r.Result().RefusedPoses == 0 {
				t.Errorf("%s: at %g m/s it got to %v", name, speed, at)
			}
		}
	}
}

func TestAGameMayDropAnOwnerThroughAOneWaySolid(t *testing.T) {
	t.Parallel()
	g := gait.NewGame("test", "")
	down := gait.NewPredictedCommand[gait.None, gait.None](g, "down")
	down.Handle(func(s *gait.Step, _ gait.None) error { s.Teleport(s.State().Pos.Sub(XYZ(0, 0.1, 0)), 0); return nil })
	s := OwnerPair(BadLink)
	s.Players[0].Spawn = &geom.Vec3{Y: 3}
	shelf := level.Piece{Triangles: Box(XYZ(-3, 2.8, -3), XYZ(3, 3, 3)), Surface: level.Surface{OneWay: true}}
	r := Start(t, s, lab.Options{Game: g, Level: OnWideFloor(t, level.Source{Pieces: []level.Piece{shelf}})})
	r.RunUntil(3)
	before := r.Character(0).Pos
	down.Send(r.View(0), gait.None{})
	r.Wait(2)
	wantRefusals(r, 0)
	if at := r.Character(0).Pos; before.Y != 3 || at.Y != 0 {
		t.Errorf("it went from %v to %v", before, at)
	}
}
