package motor_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// sunk returns how deep the character is in the first platform, by baking that where it now is.
func (v *visitor) sunk() float64 {
	p := &v.l.Platforms()[0]
	there := mesh(p.Shape.Triangles()).mapped(p.FrameAt(v.tick, v.hz).World).bake(v.t)
	contact, _ := there.Overlap(level.Capsule{Feet: v.Pos, Radius: 0.4, Height: 1.8})
	return contact.Depth
}

// tipping goes from upright to a tilt at a steady pace, and stays for longer than any test.
func tipping(pos geom.Vec3, to geom.Tilt, seconds float64) geom.Curve {
	path := once(pos, pos, seconds)
	path[1].Tilt, path[2].Tilt = to, to
	return path
}

// pitching rolls, pitches, turns and heaves, like a ship.
func pitching() geom.Curve {
	path := make(geom.Curve, 97)
	for i := range path {
		phase := 2 * math.Pi * float64(i) / 96
		path[i] = geom.Key{Time: phase, Placement: geom.Placement{Pos: at(0, math.Sin(phase), 0), Yaw: phase}, Tilt: geom.Tilt{X: 0.4 * math.Sin(phase), Z: 0.3 * math.Sin(2*phase)}}
	}
	return path
}

func TestARiderOfATiltingPlatformDoesNotDrift(t *testing.T) {
	for _, hz := range []int{20, 60, 128} {
		t.Run(fmt.Sprint(hz), func(t *testing.T) {
			t.Parallel()
			v := visit(t, hz, level.Source{Triangles: floor(-20, 50), Platforms: []level.Platform{slab(pitching())}}, at(2, 0, -1))
			v.hold(60, move.Input{}, func() {
				ball := v.l.Platforms()[0].FrameAt(v.tick, hz).Local(v.Pos.Add(at(0, 0.4, 0)))
				v.expect("how far its foot has moved on the deck", ball.Sub(at(2, 0.4, -1)).Len(), 0, 0.001)
				if !v.Grounded || v.Platform != 1 {
					t.Fatalf("at tick %d it is not riding: %+v", v.tick, v.State)
				}
			})
		})
	}
}

func TestAWalkerKeepsToATiltingDeck(t *testing.T) {
	deck := level.Platform{Path: pitching(), Triangles: join(block(at(-4, -0.3, -4), at(4, 0, 4)), block(at(-0.3, 0, -0.3), at(0.3, 3, 0.3)),
		block(at(-4, 0, -4), at(-3.9, 4, 4)), block(at(3.9, 0, -4), at(4, 4, 4)), block(at(-4, 0, -4), at(4, 4, -3.9)), block(at(-4, 0, 3.9), at(4, 4, 4)))}
	for _, hz := range []int{20, 60} {
		v, dice := visit(t, hz, level.Source{Triangles: floor(-20, 50), Platforms: []level.Platform{deck}}, at(2, 0, -1)), rand.New(rand.NewPCG(1, 2))
		for range 30 {
			v.hold(0.7, toward(360*dice.Float64(), move.Buttons(dice.IntN(4))), func() {
				v.expect("how deep it is sunk", v.sunk(), 0, 0.002)
				if on := v.l.Platforms()[0].FrameAt(v.tick, hz).Local(v.Pos.Add(at(0, 0.4, 0))); max(math.Abs(on.X), math.Abs(on.Z)) > 3.51 || on.Y < 0.39 {
					t.Fatalf("at %d Hz it has got to %v on the deck", hz, on)
				}
			})
		}
	}
}

func TestARiderSlidesOffPastMaxSlope(t *testing.T) {
	v := visit(t, 60, level.Source{Triangles: floor(-6, 50), Platforms: []level.Platform{slab(tipping(at(0, 0, 0), geom.Tilt{Z: geom.Radians(60)}, 6))}}, at(0, 0, 0))
	v.hold(4.4, move.Input{})
	if !v.Grounded || v.Platform != 1 {
		t.Fatalf("at 44° it is not riding: %+v", v.State)
	}
	v.hold(0.2, move.Input{})
	if v.Grounded {
		t.Fatalf("at 46° it still stands: %+v", v.State)
	}
	v.hold(5, move.Input{}, func() { v.expect("how deep it is sunk", v.sunk(), 0, 0.002) })
	v.expect("the height", v.Pos.Y, -6, 0.002)
}

func TestATiltingSolidPushesAndCrushes(t *testing.T) {
	for _, hz := range []int{20, 60} {
		// A thin flap that hangs from 4 m up swings through the character's place.
		flap := solid(at(-0.01, -3.9, -2), at(0.01, 0, 2), tipping(at(0, 4, 0), geom.Tilt{Z: 1.5}, 0.5))
		v := visit(t, hz, level.Source{Triangles: floor(0, 50), Platforms: []level.Platform{flap}}, at(0.6, 0, 0))
		v.hold(2, move.Input{}, func() { v.expect("how deep it is sunk", v.sunk(), 0, 0.002) })
		if v.Pos.X < 2.5 {
			t.Errorf("at %d Hz it was only pushed to %v", hz, v.Pos)
		}

		// A drawbridge comes down on one who has a wall behind.
		bridge := solid(at(0, 0, -1), at(0.2, 6, 1), tipping(at(0, 0.2, 0), geom.Tilt{Z: -math.Pi / 2}, 2))
		v = visit(t, hz, level.Source{Triangles: join(floor(0, 50), block(at(5, 0, -1), at(7, 0.9, 1))), Platforms: []level.Platform{bridge}}, at(4, 0, 0))
		v.hold(3, move.Input{})
		if v.crushes == 0 || v.sunk() > 0.002 || v.Pos.Y < -0.002 {
			t.Errorf("at %d Hz, after %d crushes, it is at %v and sunk by %v", hz, v.crushes, v.Pos, v.sunk())
		}
	}
}
