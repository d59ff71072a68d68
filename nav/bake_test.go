package nav_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
)

// door builds a room whose one way out is a gap of some width, turned and shifted
// against the lattice. It returns a point on each side.
func door(width, degrees float64) (room shape, inside, outside geom.Vec3) {
	turn := geom.AxisAngle(at(0, 1, 0), geom.Radians(degrees))
	place := func(p geom.Vec3) geom.Vec3 { return turn.Rotate(p).Add(at(degrees/77, 0, degrees/131)) }
	half := width / 2
	room = slices.Concat(wall(0, half, 0, 3), wall(0, 3, -4, 3), wall(-4, 3, -4, -3), wall(-4, -3, 0, -3), wall(0, -3, 0, -half),
		wall(0, half, 1, half), wall(0, -half, 1, -half))
	for i, t := range room {
		room[i] = level.Triangle{place(t[0]), place(t[1]), place(t[2])}
	}
	return room, place(at(-2, 0, 2)), place(at(3, 0, -2))
}

func (w world) expect(t *testing.T, passes bool, from, to geom.Vec3) {
	t.Helper()
	if passes {
		w.mustWalk(t, from, to)
		w.mustWalk(t, to, from)
	} else if path := w.find(from, to); path.Status != nav.Unreachable {
		t.Errorf("%v, by %v; want unreachable", path.Status, path.Points)
	}
}

func TestAWideDoorPassesAndANarrowOneDoesNot(t *testing.T) {
	t.Parallel()
	step := 3.0
	if testing.Short() {
		step = 45
	}
	for width, passes := range map[float64]bool{1.2: true, 0.7: false} {
		for degrees := 0.0; degrees < 90; degrees += step {
			t.Run(fmt.Sprint(width, " m at ", degrees), func(t *testing.T) {
				room, inside, outside := door(width, degrees)
				build(t, room, floor(0, -7, -7, 7, 7)).expect(t, passes, inside, outside)
			})
		}
	}
}

func TestAHugeGroundPlaneLosesNoDetail(t *testing.T) {
	t.Parallel()
	ground := floor(0, -1024, -1024, 1024, 1024)
	if testing.Short() {
		ground = level.Flat().Triangles() // which has no rim to bake
	}
	for width, passes := range map[float64]bool{1.2: true, 0.7: false} {
		room, inside, outside := door(width, 30)
		w := build(t, room, ground)
		w.expect(t, passes, inside, outside)
		if path := w.find(at(-900, 0, 700), at(1000, 0, -20)); len(path.Points) != 2 {
			t.Errorf("open ground is crossed by %v", path.Points)
		}
	}
}

func TestTheMeshSuitsTheCharacter(t *testing.T) {
	t.Parallel()
	lintel := func(y float64) shape { return slices.Concat(profile(-4, 0, 4, 0), profile(0, y, 0, 4)) }
	ledge := func(y float64) shape { return profile(-4, 0, 0.05, 0, 0.05, y, 4, y) }
	ramp := func(y float64) shape { return profile(-4, 0, -1, 0, 1, y, 4, y) }
	crack := func(width float64) shape { return slices.Concat(profile(-4, 0, 0, 0), profile(width, 0, 4, 0)) }
	for _, c := range []struct {
		name   string
		ground shape
		height float64
		change func(*move.Params)
		passes bool
	}{
		{"a high lintel", lintel(1.85), 0, nil, true},
		{"a low lintel", lintel(1.75), 0, nil, false},
		{"a low lintel, if short", lintel(1.75), 0, func(p *move.Params) { p.Height = 1.5 }, true},
		{"the tallest step", ledge(0.35), 0.35, nil, true},
		{"a ledge", ledge(0.39), 0.39, nil, false},
		{"a ledge, if long-legged", ledge(0.6), 0.6, func(p *move.Params) { p.StepHeight, p.SnapDistance = 0.65, 0.7 }, true},
		{"the steepest ramp", ramp(2), 2, nil, true},
		{"a steeper ramp", ramp(2.2), 2.2, nil, false},
		{"a steeper ramp, if sure-footed", ramp(2.2), 2.2, func(p *move.Params) { p.MaxSlope = geom.Radians(50) }, true},
		{"a crack", crack(0.15), 0, nil, true},
		{"a gap", crack(0.9), 0, nil, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := move.DefaultParams()
			if c.change != nil {
				c.change(&p)
			}
			newWorld(t, newLevel(t, c.ground), p).expect(t, c.passes, at(-3, 0, -1), at(3, c.height, 1))
		})
	}
}

func sized(radius, stepHeight, degrees float64) move.Params {
	p := move.DefaultParams()
	p.Radius, p.StepHeight, p.MaxSlope, p.CrouchHeight = radius, stepHeight, geom.Radians(degrees), p.Height
	return p
}

func TestAKerbThatCannotBeClimbedIsWalkedRound(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ radius, step, degrees, kerb float64 }{
		{0.4, 0.15, 45, 0.17}, {0.4, 0.1, 45, 0.15}, {0.4, 0.2, 60, 0.25}, {0.4, 0.35, 70, 0.37}, {0.8, 0.3, 45, 0.31},
	} {
		for shift := 0.0; shift < c.radius/3; shift += c.radius / 13 {
			t.Run(fmt.Sprintf("%v at %.2f", c, shift), func(t *testing.T) {
				l := newLevel(t, floor(0, -5, -5, 5, 5), box(at(shift-1, 0, -2), at(shift+1, c.kerb, 2)))
				newWorld(t, l, sized(c.radius, c.step, c.degrees)).expect(t, true, at(-4, 0, 0), at(4, 0, 0))
			})
		}
	}
}

func TestCharactersOfOtherSizesWalkEveryPathThroughClutter(t *testing.T) {
	t.Parallel()
	// These have a kerb under a ramp, one at the foot of a ramp, and a notch between two.
	for _, seed := range []uint64{2, 4, 5} {
		random, parts := rand.New(rand.NewPCG(seed, 0)), floor(0, -15, -15, 15, 15)
		for range 50 {
			frame := geom.Placement{Pos: at(random.Float64()*26-13, 0, random.Float64()*26-13), Yaw: random.Float64() * 6}
			height, grade := []float64{0.2, 0.33, 0.5, 0.68, 2}[random.IntN(5)], []float64{0, 0, 0.3, 0.8}[random.IntN(4)]
			parts = append(parts, placed(frame, grade, box(at(-random.Float64()*2-0.1, -2, -random.Float64()*2-0.1), at(1, height, 1)))...)
		}
		l := newLevel(t, parts)
		for _, size := range [][3]float64{{0.4, 0.35, 45}, {0.4, 0.15, 45}, {0.4, 0.2, 60}, {0.25, 0.2, 45}, {0.6, 0.35, 45}, {0.8, 0.3, 45}} {
			t.Run(fmt.Sprint(size, seed), func(t *testing.T) {
				walkSeededPaths(t, newWorld(t, l, sized(size[0], size[1], size[2])), 100)
			})
		}
		if testing.Short() {
			break
		}
	}
}

func TestAVastRimIsRefusedBeforeAnyTileIsBaked(t *testing.T) {
	t.Parallel()
	for _, side := range []float64{20e3, 90e3} {
		l, p := newLevel(t, shape{{at(-side/2, 0, -side/2), at(0, 0, side/2), at(side/2, 0, -side/2)}}), move.DefaultParams()
		_, err := nav.Bake(t.Context(), l, p, func(int, int) { t.Fatal("a tile was baked") })
		if err == nil || !strings.Contains(err.Error(), "Params.Bounds") {
			t.Errorf("a side of %g m gives %v", side, err)
		}
		p.Bounds = geom.Box{Min: at(-500, 0, -500), Max: at(500, 0, 500)}
		newWorld(t, l, p).mustWalk(t, at(-5, 0, 0), at(5, 0, 0))
	}
}

func TestStairsAreWalkedWhereverTheyFallOnTheLattice(t *testing.T) {
	t.Parallel()
	for _, size := range [][2]float64{{0.18, 0.28}, {0.25, 0.25}, {0.35, 0.45}} {
		for shift := 0.0; shift < 0.13 && (shift == 0 || !testing.Short()); shift += 0.007 {
			rise, tread := size[0], size[1]
			xy := []float64{-2, 0}
			for i := range 6 {
				x, y := shift+float64(i)*tread, float64(i)*rise
				xy = append(xy, x, y, x, y+rise)
			}
			t.Run(fmt.Sprintf("%v at %.3f", size, shift), func(t *testing.T) {
				build(t, profile(append(xy, 5, 6*rise)...)).expect(t, true, at(-1.5, 0, -1), at(4, 6*rise, 1))
			})
		}
	}
}

func TestPolygonsFaceUpAndKeepFromCliffsAndInsideTheBounds(t *testing.T) {
	t.Parallel()
	p := move.DefaultParams()
	p.Bounds = geom.Box{Min: at(-2, -1, 0), Max: at(50, 2, 0)}
	m := newWorld(t, newLevel(t, floor(0, -5, -5, 5, 5), floor(3, -5, -5, 5, 5)), p).mesh
	allowed, area := geom.Box{Min: at(-2, 0, -4.9), Max: at(4.9, 0, 4.9)}, 0.0
	for i := range m.Len() {
		corners := m.AppendPolygon(nil, i)
		for j, c := range corners {
			if !allowed.Contains(c) {
				t.Errorf("a corner is at %v", c)
			}
			area += c.Cross(corners[(j+1)%len(corners)]).Y / 2
		}
	}
	if area < 6.5*9.2 || area > 6.9*9.8 {
		t.Errorf("the area from above is %.1f m²", area)
	}
}

func TestCrossingPlanesAreNotTakenForOpenGround(t *testing.T) {
	t.Parallel()
	// The roof comes down through the floor at x = 0, and is too steep to climb.
	roof := quad(at(-100, -200, -100), at(-100, -200, 100), at(100, 200, 100), at(100, 200, -100))
	p := move.DefaultParams()
	p.Bounds = geom.Box{Min: at(-30, 0, -8), Max: at(30, 0, 8)}
	newWorld(t, newLevel(t, floor(0, -100, -100, 100, 100), roof), p).expect(t, false, at(-20, 0, 0), at(20, 0, 0))
}

func TestABakeIsRepeatableAndIgnoresSpeeds(t *testing.T) {
	t.Parallel()
	l, p := courtyard(t), move.DefaultParams()
	first := newWorld(t, l, p).mesh
	p.WalkSpeed, p.RunSpeed, p.Acceleration, p.Gravity = 1, 50, 0, 3
	if !bytes.Equal(newWorld(t, l, p).mesh.Bytes(), first.Bytes()) || first.Key() != nav.KeyOf(l, p) {
		t.Error("the meshes differ")
	}
	if nav.KeyOf(level.Flat(), p) == first.Key() {
		t.Error("the key ignores the level")
	}
	for i, field := range []*float64{&p.Radius, &p.Height, &p.StepHeight, &p.MaxSlope, &p.SnapDistance, &p.Bounds.Max.Z} {
		before := nav.KeyOf(l, p)
		*field += 0.01
		if nav.KeyOf(l, p) == before {
			t.Errorf("the key ignores parameter %d", i)
		}
	}
}

func TestABakeReportsProgressAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	l, calls, tiles := courtyard(t), 0, 0
	_, err := nav.Bake(t.Context(), l, move.DefaultParams(), func(done, total int) {
		calls, tiles = calls+1, total
		if done != calls {
			t.Errorf("call %d says %d of %d", calls, done, total)
		}
	})
	if err != nil || calls != tiles || tiles < 2 {
		t.Fatalf("%d calls for %d tiles: %v", calls, tiles, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	calls = 0
	_, err = nav.Bake(ctx, l, move.DefaultParams(), func(int, int) { calls++; cancel() })
	if !errors.Is(err, context.Canceled) || calls != 1 {
		t.Errorf("after %d tiles: %v", calls, err)
	}
}

func TestBadInputGetsAnError(t *testing.T) {
	t.Parallel()
	p := move.DefaultParams()
	expect := func(want string) func(any, error) {
		return func(_ any, err error) {
			t.Helper()
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
	expect("no level")(nav.Bake(t.Context(), nil, p, nil))
	expect("Radius")(nav.Bake(t.Context(), level.Flat(), move.Params{}, nil))
	expect("nowhere to walk")(nav.Bake(t.Context(), newLevel(t, wall(0, 0, 3, 3)), p, nil))
	expect("any area")(nav.Import(wall(0, 0, 3, 3), p))
	expect("Radius")(nav.Import(floor(0, 0, 0, 1, 1), move.Params{}))
	expect("triangle 0")(nav.Import(floor(math.NaN(), 0, 0, 1, 1), p))
	expect("on top of each other")(nav.Import(slices.Repeat(floor(0, 0, 0, 1, 1), 500), p))
}
