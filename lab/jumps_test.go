package lab_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/room"
)

func unsmoothed() *client.Display {
	d := client.DefaultDisplay()
	d.Own.Mode, d.Neighbours.Mode = client.SmoothOff, client.SmoothOff
	return &d
}

// surprise has the room fling a box at 20 m/s, which player 0 predicts at rest until word of that comes. Player 1 is far off.
func surprise(rtt float64) lab.Scenario {
	s := Pair(lab.Link{RTT: rtt}, lab.Action{Time: 3, Do: "set_velocity", Body: new(0), Velocity: XYZ(0, 0, 20)})
	s.Seconds, s.Players[1].Spawn, s.Players[0].Display = 5, new(XYZ(200, 0, 0)), unsmoothed()
	s.Bodies = []lab.Body{{Shape: "box", Pos: XYZ(2, 0.5, 0), Friction: new(0.0)}}
	return s
}

func TestABodyThatJumpsMetresFailsTheRun(t *testing.T) {
	t.Parallel()
	s := surprise(0.3)
	r := Start(t, s, withPhysics())
	r.RunUntil(s.Seconds)
	got := r.Result()
	stride := LongestStride(r.Find(0, func(row *lab.Row) bool { return row.Kind == lab.DrawnBodyRow && row.Viewer == 0 }))
	if j := got.BodyJump; stride < 6 || math.Abs(j.Metres-(stride-20.0/60)) > 0.01 || j.Of != "body 0" || j.Viewer != 0 || j.T < 3.1 || j.T > 3.3 {
		t.Errorf("it was drawn moving %g m in a frame, and the jump is %+v", stride, j)
	}
	if got.OK || got.Corrections != 0 || !strings.HasPrefix(got.Problems[0], "a body jumped") {
		t.Errorf("got\n%v", got)
	}
	if p, i := got.PredictedBodyError, got.BodyError; math.Abs(p.Max-stride) > 0.7 || i.Frames < 90 || i.Median > 0.01 || got.Jump.Metres != 0 {
		t.Errorf("got\n%v", got)
	}

	s.Expect.BodyJump = new(10.0)
	Play(t, s, withPhysics())
}

func TestSpeedAndCutsAreNoJumps(t *testing.T) {
	t.Parallel()
	s := Pair(CleanLink, RunEast(2), lab.Action{Time: 2.5, Do: "impulse", Dir: East, Distance: 9, Speed: 40, Ahead: true},
		lab.Action{Time: 4, Do: "teleport", To: new(XYZ(0, 0, -30))}, lab.Action{Time: 5, Do: "place", Body: new(0), To: new(XYZ(9, 9, 9))})
	s.Seconds, s.Players[0].FPS = 7, 15
	s.Bodies = []lab.Body{{Shape: "box", Pos: XYZ(0, 0.5, 90), Velocity: XYZ(100, 0, 0), Friction: new(0.0)}}
	if got := Play(t, s, withPhysics()).Result(); got.Jump.Metres > 0.05 || got.BodyJump.Metres > 0.5 || got.BodyError.Frames < 200 {
		t.Errorf("got\n%v", got)
	}
}

// A client that learns of a neighbour's new speed replays, and so may move its own character before the room has differed with it.
func TestAJumpOfThePlayersOwnIsSeenWithNoCorrection(t *testing.T) {
	t.Parallel()
	s := Solo(lab.Link{RTT: 0.4}, lab.Action{Time: 3, Do: "set_velocity", Body: new(0), Velocity: XYZ(8, 0, 0)})
	s.Seconds, s.Players[0].Display, s.Expect.BodyJump = 5, unsmoothed(), new(9.0)
	s.Bodies = []lab.Body{{Shape: "box", Size: new(XYZ(2, 2, 2)), Pos: XYZ(-3, 1, 0), Mass: 1000, Friction: new(0.0)}}
	r := Play(t, s, withPhysics())
	if got := r.Result(); got.Corrections != 0 || got.Jump.Metres < 1 || got.Jump.Of != "player 0" {
		t.Errorf("it was drawn moving %g m in a frame, and the result is\n%v", LongestStride(r.Drawn(0, 0, 2)), got)
	}
}

func blockingCrowd() lab.Scenario {
	return lab.Scenario{
		Seconds: 6, Link: BadLink, Room: lab.Room{Blocking: true},
		Players: []lab.Player{{Count: 3, Bot: "wander", Spawn: Origin, Area: 3}, {Spawn: new(XYZ(99, 0, 0))}},
	}
}

func TestPredictedPlayersAreMeasuredApart(t *testing.T) {
	t.Parallel()
	r := Play(t, blockingCrowd())
	got := r.Result()

	// The same measures, from the trace.
	var errors []float64
	for of := range 3 {
		truth := map[float64]geom.Vec3{}
		for _, row := range r.Truth(of, 0) {
			truth[row.Tick] = row.Pos
		}
		for _, row := range r.Find(2, func(row *lab.Row) bool { return row.Kind == lab.DrawnRow && row.Player == of && row.Viewer != of }) {
			tick, fraction := math.Modf(row.Tick)
			if next, known := truth[tick+1]; known && row.Predicted {
				errors = append(errors, row.Pos.Sub(truth[tick].Lerp(next, fraction)).Len())
			}
		}
	}
	slices.Sort(errors)
	if e := got.PredictedError; e.Frames != len(errors) || math.Abs(e.P90-errors[len(errors)*9/10]) > 0.005 || math.Abs(e.Max-slices.Max(errors)) > 1e-9 {
		t.Errorf("got %+v, and the trace has %d frames up to %g m", e, len(errors), slices.Max(errors))
	}
	if got.PredictedError.P99 < 0.1 || got.HorizontalError.P99 > 0.05 || got.Delay.Median < 0.1 {
		t.Errorf("got\n%v", got)
	}
}

func TestCorrectionsAreCountedBySize(t *testing.T) {
	t.Parallel()
	s := Solo(CleanLink, lab.Action{Time: 2, Do: "teleport", To: new(XYZ(9, 0, 0))})
	for i, distance := range []float64{0.02, 0.2, 0.25, 2} {
		s.At = append(s.At, lab.Action{Time: 2.5 + float64(i)*0.8, Do: "impulse", Dir: East, Distance: distance, Speed: 150})
	}
	want := "to 1cm: 0, to 3cm: 1, to 10cm: 0, to 30cm: 2, to 1m: 0, over 1m: 1\n"
	if got := Play(t, s).Result(); !strings.Contains(got.String(), want) || got.CorrectionSizes[3] != (lab.SizeClass{Over: 0.1, Count: 2}) {
		t.Errorf("got\n%v", got)
	}
}

func TestAnInputDelayMakesErrorsSmaller(t *testing.T) {
	t.Parallel()
	s := blockingCrowd()
	prompt := Play(t, s).Result().PredictedError
	s.Players[0].InputDelay = 0.1
	if delayed := Play(t, s).Result().PredictedError; delayed.P90 > 0.7*prompt.P90 {
		t.Errorf("with a delay the errors are %+v, and without %+v", delayed, prompt)
	}
}

func TestBytesPerUpdateCountsBodiesThatMove(t *testing.T) {
	t.Parallel()
	s := lab.Scenario{Seconds: 10, Players: []lab.Player{{Spawn: new(XYZ(0, 0, -99))}}}
	for i := range 8 {
		s.Bodies = append(s.Bodies, lab.Body{Shape: "sphere", Pos: XYZ(0, 0.5, float64(2*i)), Velocity: XYZ(float64(i%2), 0, 0)})
	}
	got := Play(t, s, withPhysics()).Result()
	if want := float64(got.BytesDown) / (4 * 20 * s.Seconds); got.BytesPerUpdate > want || got.BytesPerUpdate < 0.8*want {
		t.Errorf("got %g, and four bodies in each snapshot make %g with the join", got.BytesPerUpdate, want)
	}
}

func TestASweepAndAReportShowJumps(t *testing.T) {
	t.Parallel()
	s, o := surprise(0.3), withPhysics()
	s.Sweep = lab.Sweep{RTT: []float64{0, 0.3}, Loss: []float64{0}, Jump: 3, PredictedError: 9, Error: 1}
	heat, err := lab.RunSweep(t.Context(), s, o)
	Must(t, err)
	if !strings.Contains(heat.String(), "0%           good         jump\n") {
		t.Errorf("got\n%v", heat)
	}
	o.Report, s.At = true, append(s.At, lab.Action{Time: 3, Player: 1, Do: "impulse", Dir: East, Distance: 1, Speed: 9})
	r := Start(t, s, o)
	r.RunUntil(s.Seconds)
	var page strings.Builder
	Must(t, r.WriteReport(&page, "surprise", heat))
	for _, want := range []string{"Predicted bodies, 99%", "body 0 on player 0&#39;s screen", "Error of bodies", "<h3>Jumps", "Corrections by size", "<h3>Largest jump"} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("the report lacks %q", want)
		}
	}
}

func TestTheExamplesWithThingsThatTouchMeetTheirLimits(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"ball", "blocking", "crates"} {
		s, err := lab.ReadScenario("../examples/scenarios/"+name+".toml", room.Config{})
		Must(t, err)
		if !sweep.Full() {
			s.Seconds, s.Expect = 3, lab.Expect{} // the limits are for the whole run
		}
		if got, err := lab.Run(s, withPhysics()); err != nil || !got.OK {
			t.Errorf("%s: %v\n%v", name, err, got)
		}
	}
}
