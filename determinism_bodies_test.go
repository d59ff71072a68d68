package gait_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/playtest/scrapyard"
	"github.com/gaitnet/gait/lab"
)

// CI runs this on the same four targets. The trace has every step of every body, and each as two clients draw it.
// A change to the solver, to contact or to the netcode changes the hash: take the new one from any target.
func TestAYardOfBodiesGivesOneHashEverywhere(t *testing.T) {
	if testing.Short() {
		t.Skip("long")
	}
	t.Parallel()
	const want = "492f9ab7aad23694 452e5ffdc5041d97"
	yard, every, line := scrapyard.New(scrapyard.Options{NPCs: 3}), sha256.New(), []byte{}
	result, err := lab.Run(lab.Scenario{
		Seconds: 40, Room: lab.Room{Blocking: true}, Link: playtest.BadLink,
		Players: []lab.Player{{Bot: "romp", FPS: 10, Area: 12}, {Thin: true, Bot: "weave", FPS: 10, Area: 12}},
		Expect:  lab.Expect{BodyJump: new(99.0)},
	}, lab.Options{Game: yard.Game, Level: scrapyard.Level(), Unchecked: true, Trace: func(row lab.Row) {
		line = row.AppendJSON(line[:0])
		every.Write(line)
	}})
	if err != nil || !result.OK || len(yard.Unseen()) > 0 {
		t.Fatal(err, result.Problems, "never seen:", yard.Unseen())
	}
	if got := fmt.Sprintf("%s %.8x", result.StateHash, every.Sum(nil)); got != want {
		t.Errorf("the state and the trace hash to %q, not %q", got, want)
	}
}
