//go:build linux

package main

import (
	"context"
	"math"
	"os"
	"testing"
	"time"

	"github.com/gaitnet/gait/bench/internal/child"
	"github.com/gaitnet/gait/bench/internal/workload"
)

func TestMain(m *testing.M) {
	playRoleIfChild()
	os.Exit(m.Run())
}

func testRig(t *testing.T) rig {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return rig{self: self, warmUp: time.Second, length: time.Second}
}

// It compares sizes and not rates, so that a busy machine does not fail it.
func TestLightBotsAndTheBareLoopStandInForTheRealThing(t *testing.T) {
	for _, server := range []workload.Server{workload.GaitWS, workload.GaitUDP} {
		t.Run(string(server), func(t *testing.T) {
			t.Parallel()
			spec := workload.Spec{Workload: workload.Crowd, Server: server, Players: 40, Watchers: 2}
			run, err := testRig(t).run(t.Context(), spec)
			if err != nil || run.Verdict.Right == 0 || run.Verdict.Missing != 0 {
				t.Fatalf("%v, %+v: %v", run, run.Verdict, err)
			}
			if run.Server[child.Accepted] == 0 || run.Server[child.Steps] == 0 {
				t.Errorf("the light bots' inputs were not stepped: %v", run.Server)
			}
			// Without acknowledged baselines, a snapshot is several times the size.
			if light, full := run.Server[child.SentBytes]/38, run.Server[child.SentBytes.OfWatchers()]/2; light > 1.6*full {
				t.Errorf("a light bot is sent %.0f bytes a second, and a watcher %.0f", light, full)
			}

			spec.Server, spec.Watchers, spec.Traffic = server.Bare(), 0, workload.Traffic{PacketsDown: 1.5, SizeDown: 300, SizeUp: 21}
			if run, err = testRig(t).run(t.Context(), spec); err != nil {
				t.Fatal(err)
			}
			if got := run.Traffic(); got.SizeDown != 300 || got.SizeUp != 21 || !(math.Abs(got.PacketsDown-1.5) < 0.1) {
				t.Errorf("the bare loop moved %+v, not %+v", got, spec.Traffic)
			}
		})
	}
}

func TestAnInterruptedRunIsAnErrorAndNotAResult(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	if run, err := testRig(t).run(ctx, workload.Spec{Workload: workload.Crowd, Server: workload.GaitWS, Players: 4, Watchers: 1}); err == nil {
		t.Errorf("got %v", run)
	}
}
