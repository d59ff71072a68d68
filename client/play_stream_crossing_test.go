package client_test

import (
	"testing"

	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/lab"
)

// With GAIT_TEST_FULL=1 the level is 4 km of terrain at 1 m cells, with 1,000 buildings.
func TestAClientMovesAfterAMegabyteAndCrossesALargeLevelUncorrected(t *testing.T) {
	t.Parallel()
	l := testlevels.County()
	if sweep.Full() {
		l = testlevels.Country(4096, 1, 1000)
	}
	edge := l.Bounds().Max.X - 40
	for seed := range sweep.Size[int64](1, 5) {
		s := lab.Scenario{Seconds: 1000, Seed: seed, Link: BadLink, Move: sprint, Players: []lab.Player{{Spawn: onGround(-edge, 0)}}}
		r := Start(t, s, lab.Options{Level: l})
		c := r.Client(0)
		for r.Now() < 5 && (!c.Joined() || c.Waiting()) {
			r.Wait(1.0 / 60)
		}
		began, first := r.Now(), int64(len(l.Manifest()))+c.Stats().ChunkBytes
		r.MustDo(RunEast(0))
		waited, most := 0, 0
		for r.Now() < edge && r.Character(0).Pos.X < edge {
			r.Wait(1.0 / 60)
			if c.Waiting() {
				waited++
			}
			most = max(most, len(c.Chunks()))
		}
		speed := 2 * edge / (r.Now() - began)
		t.Logf("a level of %d bytes in %d chunks: moved after %.2f s and %d bytes; crossed at %.1f m/s on %d bytes, with up to %d chunks, %d frames of waiting and %d corrections",
			l.Size(), len(l.Chunks()), began, first, speed, c.Stats().ChunkBytes, most, waited, c.Stats().Corrections)
		if began > 2.5 || first > 1e6 || speed < 29 || waited > 0 || most > 64 {
			t.Error("want it to move within 2.5 s and 1 MB, and to cross at full speed with at most 64 chunks")
		}
		r.WantNoCorrection(0)
	}
}
