package lab_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/room"
)

// everyMeasure has something of every measure.
func everyMeasure() lab.Scenario {
	s := Pair(BadLink, RunEast(1),
		lab.Action{Time: 2.5, Do: "jump"}, lab.Action{Time: 4.5, Player: 1, Do: "outage", Way: "down", Seconds: 0.6},
		lab.Action{Time: 3, Do: "outage", Seconds: 0.8},
		lab.Action{Time: 6, Do: "impulse", Dir: geom.Vec2{Y: 1}, Distance: 3, Speed: 12},
		lab.Action{Time: 8, Do: "teleport", To: Origin}, lab.Action{Time: 8, Player: 2, Do: "warp", By: geom.Vec3{X: 5}})
	s.Players = append(s.Players, lab.Player{Authority: "owner"}, lab.Player{Count: 2, Bot: "wander", Spawn: &geom.Vec3{Z: -50}, Area: 2})
	s.Room.Blocking, s.Players[1].Spawn = true, &geom.Vec3{Z: 50}
	s.Bodies = []lab.Body{{Shape: "sphere", Pos: geom.Vec3{Y: 3, Z: -50}, Bounce: 0.9}}
	return s
}

func TestEachExpectationIsMetAtItsMeasureAndMissedJustBelow(t *testing.T) {
	t.Parallel()
	s := everyMeasure()
	r, err := lab.Run(s, withPhysics())
	Must(t, err)
	expect := func(less int) lab.Expect {
		count := func(n int) *int { return new(n - less) }
		measure := func(x float64) *float64 { return new(x * (1 - float64(less)/1e6)) }
		return lab.Expect{
			Corrections: count(r.Corrections), Causes: map[string]int{"input": r.Causes["input"] - less, "room": r.Causes["room"] - less},
			LargestCorrection: measure(r.LargestCorrection), RefusedPoses: count(r.RefusedPoses), LateInputs: count(r.LateInputs),
			Error: measure(r.HorizontalError.P99), MaxError: measure(r.HorizontalError.Max), VerticalError: measure(r.VerticalError.P99),
			Delay: measure(r.Delay.P99), Frozen: measure(r.Frozen), Extrapolated: measure(r.Extrapolated),
			BytesDown: measure(float64(r.BytesDown) / 50), BytesUp: measure(float64(r.BytesUp) / 50), BytesPerUpdate: measure(r.BytesPerUpdate),
			CorrectionsOver: map[string]int{"30cm": r.CorrectionSizes[4].Count + r.CorrectionSizes[5].Count - less},
			PredictedError:  measure(r.PredictedError.P99), BodyError: measure(r.BodyError.P99), PredictedBodyError: measure(r.PredictedBodyError.P99),
			Jump: measure(r.Jump.Metres), BodyJump: measure(r.BodyJump.Metres),
		}
	}
	limits := reflect.TypeFor[lab.Expect]().NumField() + 1
	s.Expect = expect(0)
	if met, err := lab.Run(s, withPhysics()); err != nil || !met.OK || len(met.Expectations) != limits {
		t.Errorf("%v\n%v", err, met)
	}
	s.Expect = expect(1)
	missed, err := lab.Run(s, withPhysics())
	if err != nil || missed.OK || len(missed.Problems) != limits || !slices.Contains(missed.Problems, "expect.causes.room is 0, and the run had 1") {
		t.Errorf("%v\n%v", err, missed)
	}
	if r.LargestCorrection > 10 {
		t.Errorf("the teleport counts as a correction of %g m", r.LargestCorrection)
	}
}

func TestAnExpectationWithNothingToMeasureIsMissed(t *testing.T) {
	t.Parallel()
	r, err := lab.Run(lab.Scenario{Seconds: 3, Players: []lab.Player{{}}, Expect: lab.Expect{Error: new(1.0)}}, lab.Options{})
	if err != nil || r.OK || !strings.Contains(r.Problems[0], "expect.error is 1, but the run had nothing to measure") {
		t.Error(err, r.Problems)
	}
}

func TestAFaultInExpectOrSweepIsNamed(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "s.toml")
	for text, want := range map[string]string{
		"[expect]\ncorections = 0":   `s.toml:3: expect.corections is an unknown key: the nearest known one is "corrections"`,
		"[expect]\ncorrections = -1": "s.toml:3: expect.corrections is -1",
		"[expect]\nfrozen = 5":       "expect.frozen is 5, but must be from 0 to 1",
		"[expect]\nerror = '2cm'":    `expect.error is "2cm", but must be a number`,
		"[expect.causes]\ninpt = 0":  `s.toml:3: expect.causes.inpt is an unknown key: the nearest known one is "input"`,
		"[expect.causes]\nroom = -1": "expect.causes.room is -1",
		"[sweep]\nloss = [0, 5]":     "s.toml:3: sweep.loss[1] is 5, but must be from 0 to 1",
		"[sweep]\nrtt = []":          "sweep.rtt has 0 values",
		"[sweep]\ncorrections = 0":   "sweep.corrections is 0",
	} {
		Must(t, os.WriteFile(path, []byte("seconds = 1\n"+text), 0o600))
		if _, err := lab.ReadScenario(path, room.Config{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestASweepShowsWhereAndWhyAGameFeelsBad(t *testing.T) {
	t.Parallel()
	s := lab.Scenario{Seconds: 8, Link: lab.Link{Jitter: 0.01}, Players: []lab.Player{{Count: 2, Bot: "wander"}}}
	s.Sweep = lab.Sweep{RTT: []float64{0.8, 0.05, 0.05}, Loss: []float64{0, 1}}
	heat, err := lab.RunSweep(t.Context(), s, lab.Options{})
	Must(t, err)
	want := "loss \\ rtt   50 ms        800 ms\n0%           good         delay\n100%         fails        fails\n"
	if !strings.HasPrefix(heat.String(), want) || heat.Cells[0][0].Bad() || !heat.Cells[0][1].Bad() {
		t.Errorf("got\n%v", heat)
	}
	s.Link.RTT = 0.8
	if alone, _ := lab.Run(s, lab.Options{}); heat.Cells[0][1].Delay != alone.Delay.P99 || heat.Cells[0][1].Error != alone.HorizontalError.P99 {
		t.Errorf("the cell is %+v, and the same run alone gives\n%v", heat.Cells[0][1], alone)
	}
	s.Sweep.Delay = 2
	heat, _ = lab.RunSweep(t.Context(), s, lab.Options{})
	if heat.Cells[0][1].Bad() {
		t.Errorf("with a limit of 2 s: %+v", heat.Cells[0][1])
	}

	done, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := lab.RunSweep(done, s, lab.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled sweep gave %v", err)
	}
	s.Players[0].Count = 1
	if _, err := lab.RunSweep(t.Context(), s, lab.Options{}); err == nil {
		t.Error("a sweep with nobody to see went ahead")
	}
}
