package replay_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/replay"
)

func TestVerifyNamesABodyThatDiffers(t *testing.T) {
	t.Parallel()
	recorded := playtest.RecordShapes(t)
	rec, err := replay.Decode(recorded.File)
	playtest.Must(t, err)
	verify := func(game *gait.Game) error {
		p, err := rec.Play(game)
		playtest.Must(t, err)
		return p.Verify()
	}
	playtest.Must(t, verify(recorded.Game))

	game, kinds := playtest.ShapesGame()
	game.EachTick(gait.AfterSteps, "nudge", func(r *gait.Room) {
		for ball := range kinds[0].All(r) {
			if r.Now() == 20 {
				ball.Impulse(geom.Vec3{X: 0.01})
			}
		}
	})
	d, ok := errors.AsType[*replay.Divergence](verify(game))
	if !ok || d.Tick != 20 || !slices.Contains(d.Fields, "rigid body.Vel.X") {
		t.Fatalf("the divergence is %v", d)
	}
	if !slices.ContainsFunc(d.Values, func(v replay.Difference) bool { return v.Field == "rigid body.Pos.X" && v.Recorded != v.Replayed }) {
		t.Errorf("the values are %v", d.Values)
	}
}
