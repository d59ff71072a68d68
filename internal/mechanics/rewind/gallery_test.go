package rewind_test

import (
	"math/rand/v2"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/world"
	. "github.com/gaitnet/gait/internal/tools/playtest"
)

// tally compares the verdicts of a shooter's screen with the room's.
type tally struct {
	shots, hits, agreed int
	// apart is the furthest that the two ends' origins have been.
	apart float64
}

// fire shoots at a point, or up to some way off it, so that some shots hit, some miss and some graze.
func (t *tally) fire(gun *gait.Hitscan, v *gait.View, dice *rand.Rand, at geom.Vec3, spread float64) {
	off := func() float64 { return (2*dice.Float64() - 1) * spread }
	sight := v.Sight()
	aim := gait.AimAt(sight.Eye(), at.Add(XYZ(off(), off(), off())))
	seen, _ := sight.Ray(sight.Eye(), geom.Look(aim.Yaw, aim.Pitch), 100)
	t.shots++
	if seen.Entity != 0 {
		t.hits++
	}
	gun.Fire(v, aim).Then(func(shot gait.Shot, err error) {
		if err == nil && shot.Hit.Entity == seen.Entity && shot.Hit.Head == seen.Head {
			t.agreed++
		}
		t.apart = max(t.apart, shot.From.Sub(sight.Eye()).Len())
	})
}

// want fails unless a share of the verdicts agreed, of shots that were neither all hits nor all misses.
func (t *tally) want(test *testing.T, share float64) {
	test.Helper()
	test.Logf("%d of %d verdicts agreed, with %d hits on screen, and origins up to %.3f m apart", t.agreed, t.shots, t.hits, t.apart)
	if float64(t.agreed) < share*float64(t.shots) || t.hits < t.shots/5 || t.hits > t.shots*19/20 {
		test.Fail()
	}
}

// chest returns the middle of a character as it is drawn.
func chest(v *gait.View, e gait.Entity) geom.Vec3 {
	pose, _ := v.Pose(e)
	return pose.Pos.Add(XYZ(0, ChestHeight, 0))
}

// forger is a mechanic that alters each claim of a client before it is sent.
type forger struct{ alter func(*world.Claim) }

func newForger(g *gait.Game) *forger {
	f := world.Use[forger](world.Open((*world.Game)(g)))
	f.alter = func(*world.Claim) {}
	return f
}

func (f *forger) StartClient(s *predict.Seat) {
	s.OnStamp = append(s.OnStamp, func(c *predict.Call) { f.alter(&c.Claim) })
}
