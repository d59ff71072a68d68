package interpolate

import (
	"math"
	"testing"
	"time"

	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// trackOf returns a track with a sample at every third tick from 3, at 30 Hz, and a function that draws it at a tick.
func trackOf(t *testing.T, poses ...world.NetPose) (*Track, func(tick float64) Point) {
	var states []snapshot.State
	for _, pose := range poses {
		states = append(states, snapshot.State{Pose: pose})
	}
	track, _, draw := playerOf(t, states)
	return track, draw
}

// playerOf is trackOf for whole states.
func playerOf(t *testing.T, states []snapshot.State) (*Track, *Frame, func(tick float64) Point) {
	rules := &world.Rules{Name: "test"}
	if err := rules.Seal(); err != nil {
		t.Fatal(err)
	}
	scene := snapshot.NewScene(snapshot.Config{Format: snapshot.Format{Layout: &rules.Layout, TickHz: 30, SnapshotHz: 10}})
	source := scene.Add(2, nil)
	for i, state := range states {
		tick := 3 * int64(i+1)
		scene.Begin(tick/3, tick)
		state.Tick, state.Stepped, state.Traits, state.Row = tick, tick, world.PoseTrait, rules.Layout.Initial
		scene.Capture(source, &state)
	}
	stage := world.NewStage(rules, level.Flat())
	stage.SetMovement(move.DefaultParams(), 30)
	track, frame := &Track{History: source.History()}, &Frame{Base: clock.Base{Hz: 30}, Stage: &stage, SnapshotHz: 10}
	return track, frame, func(tick float64) Point {
		frame.Next(time.Duration((tick-frame.RoomTick)/30*float64(time.Second)), tick, timeline.Moment{}, 100*time.Millisecond, Smoothing{})
		track.Play(frame)
		return track.Point
	}
}

func TestATrackWaitsInterpolatesExtrapolatesAndStops(t *testing.T) {
	track, draw := trackOf(t, world.NetPose{X: 0}, world.NetPose{X: 30}, world.NetPose{X: 60})
	draw(2)
	if track.Playing {
		t.Fatal("it plays before its first sample")
	}
	for tick := 3.5; tick < 16; tick++ {
		p, want := draw(tick), (min(tick, 12)-3)/10
		if !track.Playing || math.Abs(p.Pose.Pos.X-want) > 1e-6 || p.Extrapolated != (tick > 9) {
			t.Errorf("at tick %g it is %+v, want x = %g", tick, p, want)
		}
	}
}

func TestATrackDoesNotSlideAcrossACut(t *testing.T) {
	far := world.NetPose{X: 5000}
	far.Cut = 1
	_, draw := trackOf(t, world.NetPose{X: 0}, world.NetPose{X: 30}, far, far)
	for tick := 3.5; tick < 12; tick++ {
		if x := draw(tick).Pose.Pos.X; tick < 9 && x > 0.3 || tick > 9 && x != 50 {
			t.Errorf("at tick %g, x is %g", tick, x)
		}
	}
}
