package examples_test

import (
	"strings"
	"testing"

	"github.com/gaitnet/gait/cli"
	"github.com/gaitnet/gait/examples"
)

// These files were written by the gait command of 1.0.0, and are never rewritten. They hold no footage, so each needs its game as it then was.
func TestTheLastReleasesRecordingsOfTheExamplesVerify(t *testing.T) {
	for _, game := range []string{"courtyard", "arena", "plaza"} {
		var out strings.Builder
		if status := cli.Run(t.Context(), []string{"gait", "replay", "verify", "testdata/" + game + ".gaitplay"}, &out, &out, examples.Apps()...); status != 0 {
			t.Errorf("%s: status %d: %s", game, status, &out)
		}
	}
}
