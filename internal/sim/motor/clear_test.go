package motor_test

import (
	"math/rand/v2"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// An edit far away must move nobody, whatever the level's triangles are like.
func TestWhereverACharacterWalksOnARealLevelItFits(t *testing.T) {
	t.Parallel()
	testlevels.Each(t, func(t *testing.T, l *level.Level) {
		c, random := controller(t, l, 60), rand.New(rand.NewPCG(1, 2))
		misfits, tried := 0, 0
		for _, spawn := range spawnsOf(c) {
			s := c.Place(spawn.Pos, 0)
			for leg := 0; leg < 30 && !c.Fallen(s); leg++ {
				in := move.Input{Move: geom.Heading(7 * random.Float64()), Buttons: move.Buttons(random.IntN(8))}
				for range 40 {
					c.Step(&s, in)
				}
				tried++
				if !c.Fallen(s) && !c.Fits(s) {
					misfits++
					t.Logf("%+v", s)
				}
			}
		}
		if misfits > 0 {
			t.Errorf("%d of %d places do not fit", misfits, tried)
		}
	})
}
