package labtest

import (
	"math"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/lab/labtest/testdata/swing"
)

var scenario = lab.Scenario{Seconds: 3, Link: lab.Link{RTT: 0.1, Loss: 0.05}, Players: []lab.Player{{Count: 2, Bot: "romp"}}}

func TestAShiftedClockFindsEvenTheCalendar(t *testing.T) {
	began := time.Now()
	for name, read := range map[string]func() bool{
		"weekend":    func() bool { return time.Now().Weekday() == time.Sunday },
		"night":      func() bool { return time.Now().Hour() < 6 },
		"odd-minute": func() bool { return time.Now().Minute()%2 == 1 },
		"warmed-up":  func() bool { return time.Since(began) > time.Hour },
	} {
		g := gait.NewGame("test", "")
		g.EachStep(gait.BeforeMove, name, func(s *gait.Step) {
			if read() {
				s.ScaleSpeed(2)
			}
		})
		found := runShifted(t, scenario, lab.Options{Game: g}).Findings
		if len(found) != 1 || found[0].Code != `system "`+name+`"` || found[0].Field != "SpeedFactor" || found[0].Suspect != lab.WallClock {
			t.Errorf("%s: %v", name, found)
		}
	}
	if result := Run(t, scenario, lab.Options{Game: swing.Game(false)}); result.Frames == 0 {
		t.Error("a correct game did not run")
	}
}

func compare(t *testing.T, g *gait.Game) Comparison {
	t.Helper()
	if testing.Short() {
		t.Skip("compiles for two more targets")
	}
	return CompareWasm(t, scenario, lab.Options{Game: g})
}

func TestWasmIsComparedPartByPart(t *testing.T) {
	t.Run("the same, but fused (on arm64)", func(t *testing.T) {
		c := compare(t, swing.Game(false))
		if c.Difference != nil || len(c.Fused) != 1 || !strings.HasSuffix(c.Fused[0], "swing.go:26") || !strings.Contains(c.Err().Error(), "float64(a*b) + c") {
			t.Errorf("got %v", c.Err())
		}
	})
	t.Run("a trait", func(t *testing.T) {
		c, want := compare(t, swing.Game(true)), Difference{swing.Snap, 2, `system "tension"`, "rope", "Sign", "0", "-1"}
		if c.Difference == nil || *c.Difference != want {
			t.Errorf("got %v", c.Err())
		}
	})
	t.Run("the last bit", func(t *testing.T) {
		if runtime.GOARCH != "amd64" && runtime.GOARCH != "wasm" {
			t.Skip("package math has its own Exp on amd64")
		}
		g := gait.NewGame("test", "")
		fly := gait.NewMode(g, "fly", func(s *gait.Step) geom.Vec3 { return geom.Vec3{Y: math.Exp(s.Random().Float64())} })
		g.EachStep(gait.BeforeMove, "take-off", fly.Enter)
		if d := compare(t, g).Difference; d == nil || d.Code != `mode "fly"` || d.Field != "Velocity.Y" || d.Native[:12] != d.Wasm[:12] {
			t.Errorf("got %v", d)
		}
	})
}
