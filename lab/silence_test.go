package lab_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
)

// The hash is of a room and clients that cannot explain corrections. A change to the
// rest of the protocol changes it too: check that no question is asked, and take the new one.
func TestExplainingCostsNoByteWhileNoPredictionIsWrong(t *testing.T) {
	const want = "86421 bytes, ab2e2b061f92a6da"
	g := gait.NewGame("test", "")
	score := gait.NewPredictedTrait(g, "score", count{})
	g.EachTick(gait.AfterSteps, "meddle", func(r *gait.Room) {
		for e := range r.Players() {
			if n := r.Now() / 90; r.Now()%90 == 0 {
				r.Ahead(func() {
					r.Impulse(e, geom.Heading(float64(n)), 2, 10)
					r.SetSpeed(e, float64(1+n%2))
					score.Grant(r, e, func(c *count) { c.N = int(n) })
				})
			}
		}
	})
	sum, bytes := sha256.New(), 0
	s := lab.Scenario{Seconds: 20, Link: bad, Players: []lab.Player{{Count: 3, Bot: "romp", Spawn: origin, Area: 10}}}
	r := play(t, s, lab.Options{Game: g, Intercept: func(p *lab.Packet) {
		sum.Write(p.Data)
		bytes += len(p.Data)
	}})
	r.wantNoCorrection(0)
	if granted, _ := score.Get(r.view(0), r.entity(0)); granted.N != 13 {
		t.Errorf("the last grant was %d", granted.N)
	}
	if got := fmt.Sprintf("%d bytes, %.8x", bytes, sum.Sum(nil)); got != want {
		t.Errorf("the packets are %q, not %q", got, want)
	}
}
