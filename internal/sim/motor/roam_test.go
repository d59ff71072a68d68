package motor_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// bot runs, jumps, crouches and stops at random.
type bot struct {
	rng  *rand.Rand
	hz   int
	in   move.Input
	left int // ticks until it changes its mind
}

func newBot(seed, hz int) *bot {
	return &bot{rng: rand.New(rand.NewPCG(uint64(seed), uint64(hz))), hz: hz}
}

func (b *bot) input() move.Input {
	b.left--
	if b.left < 0 {
		b.left = b.rng.IntN(2 * b.hz)
		b.in = move.Input{Yaw: float64(b.rng.IntN(6283)) / 1000}
		if b.rng.IntN(8) > 0 {
			b.in.Move = geom.Heading(b.in.Yaw)
		}
		b.in.Buttons = []move.Buttons{0, 0, move.Run, move.Run, move.Run, move.Crouch}[b.rng.IntN(6)]
	}
	in := b.in
	if b.rng.IntN(3*b.hz) == 0 {
		in.Buttons |= move.Jump
	}
	return in
}

// roam lets a bot loose, and shows each step to check. The bot is put at a spawn
// when it falls out, and once a minute, so that it does not spend its time on an empty plain.
func roam(c *motor.Controller, spawns []level.Spawn, b *bot, ticks int, check func(before, after move.State, in move.Input)) {
	var s move.State
	for tick := range ticks {
		if tick%(60*b.hz) == 0 || c.Fallen(s) {
			s = c.Place(spawns[b.rng.IntN(len(spawns))].Pos, 0)
		}
		before, in := s, b.input()
		c.Step(&s, in)
		check(before, s, in)
	}
}

// checkRoam fails if a bot sinks into a triangle, passes through one, lurches, or hangs in the air.
func checkRoam(t *testing.T, l *level.Level, spawns []level.Spawn, seed, hz, seconds int) {
	t.Helper()
	c, reference := controller(t, l, hz), newReference(l)
	hanging := 0
	roam(c, spawns, newBot(seed, hz), seconds*hz, func(before, after move.State, in move.Input) {
		fail := func(why string) {
			t.Helper()
			t.Fatalf("seed %d at %d Hz %s\nfrom %#v\nwith %#v\nto   %#v", seed, hz, why, before, in, after)
		}
		if (after.Pos != before.Pos || after.Crouched != before.Crouched) && reference.sunk(after) > 0.002 {
			fail("is sunk in a triangle")
		}
		if reference.crosses(before.Pos, after.Pos) {
			fail("passed through a triangle")
		}
		fastest := max(6, before.Vel.Len()+9.81/float64(hz))
		if after.Pos.Sub(before.Pos).Ground().Len() > fastest/float64(hz)+0.025 {
			fail("lurched")
		}
		hanging++
		if after.Grounded || math.Abs(after.Pos.Y-before.Pos.Y) > 0.1/float64(hz) {
			hanging = 0
		}
		if hanging > hz/2 {
			fail("hangs in the air")
		}
	})
}

func TestBotsNeverPassThroughOrStickInARealLevel(t *testing.T) {
	t.Parallel()
	seconds := sweep.Size(120, 600)
	testlevels.Each(t, func(t *testing.T, l *level.Level) {
		spawns := spawnsOf(controller(t, l, 60))
		checkRoam(t, l, spawns, 1, 60, seconds)
		checkRoam(t, l, spawns, 2, 20, seconds/2)
		checkRoam(t, l, spawns, 3, 128, seconds/10)
	})
}

func TestPathsOnRealLevelsAreSmoothEnoughToInterpolate(t *testing.T) {
	t.Parallel()
	testlevels.Each(t, func(t *testing.T, l *level.Level) {
		c := controller(t, l, 60)
		var path []geom.Vec3
		var across, up []float64
		roam(c, spawnsOf(c), newBot(7, 60), 300*60, func(before, after move.State, _ move.Input) {
			if len(path) == 0 || path[len(path)-1] != before.Pos {
				path = append(path[:0], before.Pos)
			}
			path = append(path, after.Pos)
			if len(path) < 4 {
				return
			}
			for i := 1; i <= 2; i++ {
				miss := path[0].Lerp(path[3], float64(i)/3).Sub(path[i])
				across, up = append(across, miss.Ground().Len()), append(up, math.Abs(miss.Y))
			}
			path = append(path[:0], after.Pos)
		})
		slices.Sort(across)
		slices.Sort(up)
		p99 := len(up) * 99 / 100
		t.Logf("99%% of steps are within %.1f cm across and %.1f cm up of the 20 Hz line", 100*across[p99], 100*up[p99])
		if across[p99] > 0.03 || up[p99] > 0.15 {
			t.Error("want at most 3 cm and 15 cm")
		}
	})
}

// rubble is a pit of triangles and blocks thrown about at random: far worse than any real level.
func rubble(seed int) mesh {
	rng := rand.New(rand.NewPCG(uint64(seed), 0))
	point := func(half, height float64) geom.Vec3 {
		unit := func() float64 { return float64(rng.IntN(2001)-1000) / 1000 }
		return at(unit(), 0, unit()).Scale(half).Add(at(0, unit()+1, 0).Scale(height / 2))
	}
	m := block(at(-8, 0, -8), at(8, 6, 8)).flipped()
	for range 60 {
		p := point(8, 1.5).Sub(at(0, 1, 0))
		m = append(m, level.Triangle{p.Add(point(1.5, 2)), p.Add(point(1.5, 2)), p.Add(point(1.5, 2))})
	}
	for range 20 {
		p := point(8, 0)
		m = append(m, block(p, p.Add(at(1, 0.05, 1)).Add(point(0.9, 0.6))).turned(float64(rng.IntN(90)))...)
	}
	return m
}

func TestBotsNeverPassThroughOrStickInRubble(t *testing.T) {
	t.Parallel()
	seeds := sweep.Size(3, 12)
	spawns := []level.Spawn{{Pos: at(0, 4, 0)}, {Pos: at(5, 4, 5)}, {Pos: at(-5, 4, 3)}}
	for seed := range seeds {
		checkRoam(t, rubble(seed).bake(t), spawns, seed, []int{20, 60, 128}[seed%3], 180)
	}
}

func benchmarkRoam(b *testing.B, l *level.Level) {
	type step struct {
		s  move.State
		in move.Input
	}
	c := controller(b, l, 60)
	var steps []step
	roam(c, spawnsOf(c), newBot(1, 60), 36_000, func(before, _ move.State, in move.Input) { steps = append(steps, step{before, in}) })
	b.ReportAllocs()
	var s move.State
	for i := 0; b.Loop(); i++ {
		next := &steps[i%len(steps)]
		s = next.s
		c.Step(&s, next.in)
	}
}

func BenchmarkStep(b *testing.B) {
	b.Run("flat", func(b *testing.B) { benchmarkRoam(b, level.Flat()) })
	b.Run("dungeon", func(b *testing.B) { benchmarkRoam(b, testlevels.Load(b, "recast/dungeon.obj")) })
	b.Run("town", func(b *testing.B) { benchmarkRoam(b, testlevels.Load(b, "town/town_model.gltf")) })
	b.Run("tower", func(b *testing.B) { benchmarkRoam(b, testlevels.Load(b, "tower/tower.glb")) })
}
