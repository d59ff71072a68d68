package owners

import (
	"slices"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/net/lane"
	"github.com/gaitnet/gait/internal/sim/world"
)

func TestAClientRepeatsEachNewPoseUntilItsPacketIsAcknowledged(t *testing.T) {
	rules := &world.Rules{Name: "test"}
	declared := world.Use[Declared](rules)
	if err := rules.Seal(); err != nil {
		t.Fatal(err)
	}
	trail := newClientTrail(declared, clock.Base{Hz: 20})
	add := func(tick int64, x float64) {
		trail.add(tick, world.Pose{Pos: geom.Vec3{X: x}}, geom.Vec3{}, rules.Layout.Initial, false)
	}
	check := func(when string, want ...int64) {
		t.Helper()
		var ticks []int64
		for _, p := range trail.Poses {
			ticks = append(ticks, p.Tick)
		}
		if !slices.Equal(ticks, want) {
			t.Errorf("%s, it has ticks %v, want %v", when, ticks, want)
		}
	}

	add(1, 1)
	add(2, 1)
	add(3, 2)
	add(3, 3)
	trail.Write(new(bits.Writer), lane.Header{Seq: 7})
	add(4, 4)
	check("at first", 1, 3, 4)
	trail.acknowledge(7)
	check("after an acknowledgement", 4)
	trail.acknowledge(7 + lane.Window)
	check("after that of a packet with no poses", 4)
	add(55, 5)
	check("after 2.5 s", 55)
	trail.setBack(40)
	check("after the clock went back", 40)
	trail.restart(1)
	add(41, 5)
	check("after a cut", 41)
}
