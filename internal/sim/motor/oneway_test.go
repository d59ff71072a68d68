package motor_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// visitor is a character in a level with parts or platforms.
type visitor struct {
	move.State
	t       *testing.T
	c       *motor.Controller
	l       *level.Level
	hz      int
	tick    int64
	crushes int
}

func visit(t *testing.T, hz int, src level.Source, pos geom.Vec3, tweaks ...func(*move.Params)) *visitor {
	t.Helper()
	l, err := level.Bake(src)
	if err != nil {
		t.Fatal(err)
	}
	v := &visitor{t: t, c: controller(t, l, hz, tweaks...), l: l, hz: hz}
	v.c.SetTick(0)
	v.State = v.c.Place(pos, 0)
	return v
}

// hold steps with one input for some seconds, and calls each after every step.
func (v *visitor) hold(seconds float64, in move.Input, each ...func()) {
	for range int(math.Round(seconds * float64(v.hz))) {
		v.tick++
		v.c.SetTick(v.tick)
		if v.c.Step(&v.State, in).Platform != 0 {
			v.crushes++
		}
		for _, f := range each {
			f()
		}
	}
}

func (v *visitor) expect(what string, got, want, tolerance float64) {
	v.t.Helper()
	if !(math.Abs(got-want) <= tolerance) || v.crushes > 0 {
		v.t.Fatalf("%s is %.4f, want %.4f; %d crushes; %+v", what, got, want, v.crushes, v.State)
	}
}

var (
	oneWay  = level.Surface{OneWay: true}
	jumping = move.Input{Buttons: move.Jump}
)

// eachHost runs a test on a level in which a mesh with a surface is a part, and one in which it is a platform.
func eachHost(t *testing.T, fixed, m mesh, s level.Surface, test func(t *testing.T, hz int, src level.Source)) {
	for name, src := range map[string]level.Source{
		"part":     {Triangles: fixed, Pieces: []level.Piece{{Triangles: m, Surface: s}}},
		"platform": {Triangles: fixed, Platforms: []level.Platform{{Triangles: m, Surface: s, Path: geom.Curve{{}}}}},
	} {
		for _, hz := range []int{20, 60} {
			t.Run(fmt.Sprint(name, hz), func(t *testing.T) { test(t, hz, src) })
		}
	}
}

func TestAJumpGoesUpThroughAOneWaySolidAndLandsOnIt(t *testing.T) {
	for name, m := range map[string]mesh{
		"slab": block(at(-2, 0.8, -2), at(2, 1, 2)), "sheet": floor(1, 2), "flipped sheet": floor(1, 2).flipped(),
		"shelves": join(block(at(-2, 0.8, -2), at(2, 1, 2)), block(at(-2, 2.3, -2), at(2, 2.5, 2))),
	} {
		t.Run(name, func(t *testing.T) {
			eachHost(t, floor(0, 50), m, oneWay, func(t *testing.T, hz int, src level.Source) {
				v, peak := visit(t, hz, src, at(0.3, 0, 0.1)), 0.0
				v.hold(2, jumping, func() { peak = max(peak, v.Pos.Y) })
				v.expect("the peak", peak, 1.274, 0.01)
				v.expect("the height", v.Pos.Y, 1, 0.002)
				v.hold(0.4, toward(30, 0), func() { v.expect("the height while walking", v.Pos.Y, 1, 0.002) })
				v.hold(2, toward(30, 0))
				v.expect("the height after walking off", v.Pos.Y, 0, 0.002)
			})
		})
	}
}

func TestAOneWaySolidNeverCatchesWhatIsPartWayIn(t *testing.T) {
	for _, top := range []float64{1.31, 1.5, 1.9, 3.5} {
		// The jump takes the whole capsule inside the tallest.
		eachHost(t, floor(0, 50), join(block(at(-2, 0.3, -2), at(2, top, 2)), tiles(at(-2, top, -2), at(0.25, 0, 0), at(0, 0, 0.25), 16, 16)), oneWay, func(t *testing.T, hz int, src level.Source) {
			v, free := visit(t, hz, src, at(-4, 0, 0.1)), visit(t, hz, level.Source{Triangles: src.Triangles}, at(-4, 0, 0.1))
			for _, in := range []move.Input{toward(0, 0), toward(5, move.Jump), toward(90, move.Crouch), toward(180, 0), jumping, toward(0, move.Run)} {
				free.hold(0.8, in)
				v.hold(0.8, in)
				v.expect("the distance from one with no solid about", v.Pos.Sub(free.Pos).Len(), 0, 0)
			}
		})
	}
}

func TestOneWaySlopesAndTreadsHoldACharacter(t *testing.T) {
	hill := profile(0, 0, 3, 2.9, 5, 2.9, 8, 0)
	treads := join(block(at(-2, 1.9, -2), at(0, 2, 2)), block(at(0, 1.6, -2), at(1, 1.7, 2)), block(at(1, 0.9, -2), at(9, 1, 2)))
	eachHost(t, floor(0, 50), hill, oneWay, func(t *testing.T, hz int, src level.Source) {
		v, solid := visit(t, hz, src, at(-1, 0, 0)), visit(t, hz, level.Source{Triangles: join(src.Triangles, hill)}, at(-1, 0, 0))
		for range 14 {
			v.hold(0.25, toward(0, 0))
			solid.hold(0.25, toward(0, 0))
			v.expect("the distance from one on a solid hill", v.Pos.Sub(solid.Pos).Len(), 0, 0.01)
		}
	})
	eachHost(t, floor(0, 50), treads, oneWay, func(t *testing.T, hz int, src level.Source) {
		for _, stick := range []float64{0.1, 0.4, 1} {
			v := visit(t, hz, src, at(-1, 2, 0))
			v.hold(2/stick, move.Input{Move: geom.Vec2{X: stick}})
			v.expect("the height on the last tread", v.Pos.Y, 1, 0.002)
		}
	})
}

func TestStairsAreClimbedUnderAOneWaySolid(t *testing.T) {
	eachHost(t, stairs(2, 0.3, 0.5), floor(1.5, 20), oneWay, func(t *testing.T, hz int, src level.Source) {
		v := visit(t, hz, src, at(-1, 0, 0))
		v.hold(2, toward(0, 0))
		v.expect("the height", v.Pos.Y, 0.6, 0.002)
	})
}

func TestAOneWayLiftPicksUpAndNeverCrushes(t *testing.T) {
	lift := slab(level.Shuttle(at(0, 5, 0), at(0, -1, 0), 3, 0))
	lift.Surface = oneWay
	v := visit(t, 60, level.Source{Triangles: join(floor(0, 50), floor(4, 50)), Platforms: []level.Platform{lift}}, at(1, 0, 0))
	v.hold(3, move.Input{}, func() { v.expect("how far it moved as the lift came down", v.Pos.Sub(at(1, 0, 0)).Len(), 0, 0) })
	v.hold(1.5, move.Input{})
	v.expect("the height on the lift", v.Pos.Y, 2, 0.002)
	v.hold(1.5, move.Input{})
	v.expect("the height after the ceiling has pushed it through", v.Pos.Y, 0, 0.002)
}
