package footage

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/debug/describe"
	"github.com/gaitnet/gait/internal/sim/world"
)

var withBodies = append(slices.Clone(builtIn[:]), bodyColumns)

// tumble writes ticks 100 to 109. Body 5 goes at 2 m/s and turns at 6 rad/s, and is teleported at 109.
func tumble(w *clipWriter, shape *describe.Shape) []byte {
	bodies := bodyWriter{len(builtIn), map[*describe.Shape]int64{}}
	for frame := range int64(4) {
		w.startFrame(100 + 3*frame)
		b := describe.Body{Entity: 5, Shape: shape, Pos: geom.Vec3{X: 0.1 * float64(frame)}, Rot: geom.AxisAngle(geom.Vec3{X: 1, Y: 1}, 0.3*float64(frame))}
		if frame == 3 {
			b.Pos.X, b.Cut, b.Asleep, b.Sensor = 50, 1, true, true
		}
		bodies.add(w, b)
	}
	return w.finish()
}

var crate = &describe.Shape{Kind: "box", Size: describe.Vector{X: 1, Y: 2, Z: 3}}

func TestABodyGlidesAndTurnsBetweenFramesButNotAcrossACut(t *testing.T) {
	clip := decode(t, withBodies, tumble(newClipWriter(withBodies), crate))
	for tick, want := range map[int64]string{
		101: "box of 1 × 2 × 3 at 0.033 turned 0.10 going 2.0 and 6, false",
		107: "box of 1 × 2 × 3 at 0.200 turned 0.60 going 0.0 and 0, false",
		109: "box of 1 × 2 × 3 at 50.000 turned 0.90 going 0.0 and 0, true",
	} {
		b := clip.Scene(tick, 60).Bodies[0]
		got := fmt.Sprintf("%v at %.3f turned %.2f going %.1f and %.0f, %t", b.Shape, b.Pos.X, world.TurnBetween(geom.Quat{}, b.Rot).Len(), b.Vel.Len(), b.Spin.Len(), b.Asleep && b.Sensor)
		if got != want {
			t.Errorf("tick %d is %q, want %q", tick, got, want)
		}
	}
}

func TestABodyWhoseShapeCannotBeDrawnIsStillThere(t *testing.T) {
	for name, shape := range map[string]*describe.Shape{
		"a later kind":    {Kind: "cylinder", Radius: 1},
		"a missing point": {Kind: "hull", Points: make([]describe.Vector, 3), Triangles: [][3]int{{0, 1, 3}}},
		"no parts":        {Kind: "compound"},
		"nested parts":    {Kind: "compound", Parts: []describe.Part{{Shape: describe.Shape{Kind: "compound", Parts: []describe.Part{{Shape: *crate}}}}}},
		"too many parts":  {Kind: "compound", Parts: slices.Repeat([]describe.Part{{Shape: *crate}}, 257)},
		"a huge size":     {Kind: "sphere", Radius: 1e300},
	} {
		clip := decode(t, withBodies, tumble(newClipWriter(withBodies), shape))
		if got := clip.Traits(103, 60, 5)[0].Fields[:2]; fmt.Sprint(got) != "[{Shape unknown} {Pos 0.1, 0, 0}]" {
			t.Errorf("with %s it has %v", name, got)
		}
	}
}
