package rigid

import (
	"fmt"
	"math"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/level"
)

// patchwork is a floor of sheets and blocks, with T-junctions, and with some faces twice.
func patchwork() *level.Level {
	var all []level.Triangle
	r := random(5)
	for x := -2.0; x < 40; x++ {
		for z := -3.0; z < 14; {
			depth := 0.2 + r.Float64()
			tile := quad(v(x, 0, z), v(0, 0, depth), v(1, 0, 0))
			switch r.IntN(3) {
			case 0:
				tile = level.Cuboid(geom.Box{Min: v(x, -0.5, z), Max: v(x+1, 0, z+depth)})
			case 1:
				tile = append(tile, quad(v(x, 0, z), v(1, 0, 0), v(0, 0, depth))...)
			}
			all, z = append(all, tile...), z+depth
		}
	}
	return bake(all)
}

func TestSeamsGiveNoBump(t *testing.T) {
	t.Parallel()
	l := patchwork()
	puck := Form{Kind: Hull}
	for i := range 16 {
		sin, cos := geom.SinCos(float64(i/2) * math.Pi / 4)
		puck.Points = append(puck.Points, v(0.4*cos, 0.2*float64(i%2)-0.1, 0.4*sin))
	}
	log := Form{Kind: Compound, Parts: []Part{{Form: capsule(0.2, 1.5).Form(), Rot: geom.AxisAngle(v(1, 0, 0), math.Pi/2)}}}
	for _, hz := range tickRates {
		for kind, shape := range []*Shape{ball(0.11), ball(1), box(0.3, 0.3, 0.3), box(2, 0.5, 1), must(NewShape(puck)), must(NewShape(log))} {
			for _, speed := range sweep.Size([]float64{2, 25}, []float64{0.5, 2, 5, 11, 17, 25}) {
				// The same throw on a floor with no seams shows what to expect.
				rough, smooth := newStage(hz, l), newStage(hz, bake(quad(v(-5, 0, -100), v(0, 0, 900), v(900, 0, 0))))
				for _, s := range []*stage{rough, smooth} {
					b := s.add(shape, vec{})
					b.Pos.Y, b.Vel, b.Friction, b.Bounce = -b.Bounds().Min.Y, v(0.96, 0, 0.28).Scale(speed), 0.1, 0.5
				}
				got, want := rough.bodies[0], smooth.bodies[0]
				for range hz * 3 / 2 {
					rough.step()
					smooth.step()
					if math.Abs(got.Pos.Y-want.Pos.Y) > 0.001 || math.Abs(got.Vel.Y) > 0.02 || got.Vel.Sub(want.Vel).Len() > 0.05 {
						t.Errorf("at %d Hz, shape %d thrown at %g m/s is\n%+v, not\n%+v", hz, kind, speed, got.State, want.State)
						break
					}
				}
			}
		}
	}
}

func TestABallRollsThroughAShallowBowl(t *testing.T) {
	t.Parallel()
	height := func(x float64) float64 { return x * x / 80 }
	var bowl []level.Triangle
	for x := -12.0; x < 12; x += 0.5 {
		bowl = append(bowl, quad(v(x, height(x), -9), v(0, 0, 18), v(0.5, height(x+0.5)-height(x), 0))...)
	}
	for _, hz := range tickRates {
		s := newStage(hz, bake(bowl))
		b := s.add(ball(0.15), v(-10, height(10)+0.155, 0))
		b.Bounce, b.Report = 0.6, true
		highest := 0.0
		s.run(8, func() {
			if len(s.contacts) != 1 || math.Abs(s.contacts[0].Gap) > 0.005 {
				t.Fatalf("at %d Hz and %v, the contacts are %+v", hz, b.Pos, s.contacts)
			}
			highest = max(highest, b.Pos.X)
		})
		near(t, "how far up the other side it got", highest, 10, 0.3)
	}
}

func TestAPlankRestsAcrossTwoRidges(t *testing.T) {
	t.Parallel()
	var ridges []level.Triangle
	for _, x := range []float64{-1, 1} {
		ridges = append(ridges, quad(v(x, 0, -3), v(0, 0, 6), v(0.5, -1, 0))...)
		ridges = append(ridges, quad(v(x, 0, -3), v(0, 0, 6), v(-0.5, -1, 0))...)
	}
	for _, shape := range []*Shape{box(0.1, 3, 0.5), capsule(0.05, 3)} {
		s := newStage(60, bake(ridges))
		b := s.add(shape, v(0.2, 0.4, 0))
		b.Rot = geom.AxisAngle(v(0, 0, 1), 1.5)
		s.settle(t, 3)
		near(t, "its height", b.Pos.Y, 0.05, 0.004)
	}
}

func TestBodiesSettleOnBumpyGround(t *testing.T) {
	t.Parallel()
	height := func(x, z int) vec { return v(float64(x)*0.4, 0.08*random(int64(100*x+z)).Float64(), float64(z)*0.4) }
	var bumps []level.Triangle
	for i := range 30 * 30 {
		x, z := i%30, i/30
		bumps = append(bumps, level.Triangle{height(x, z), height(x, z+1), height(x+1, z)}, level.Triangle{height(x+1, z+1), height(x+1, z), height(x, z+1)})
	}
	l, shapes := bake(bumps), everyShape(0.6)
	for seed := range int64(sweep.Size(12, 600)) {
		r, s := random(seed), newStage(tickRates[seed%3], l)
		b := s.add(shapes[[]int{1, 3, 4, 5}[seed%4]], v(6, 1, 6).Add(randomVec(r, 2).Ground().AtHeight(0)))
		b.Rot, b.Report = randomRot(r), true
		s.settle(t, 10)
		near(t, fmt.Sprint("the gap with seed ", seed), s.contacts[0].Gap, 0, 0.005)
	}
}

func TestABoxTipsOffALedgeOnlyPastItsMiddle(t *testing.T) {
	t.Parallel()
	l := bake(append(floor(-3, 20), level.Cuboid(geom.Box{Min: v(-5, -3, -5), Max: v(0, 0, 5)})...))
	for x, want := range map[float64]float64{-0.03: 0.5, 0.03: -2.5} {
		s := newStage(60, l)
		b := s.add(box(1, 1, 1), v(x, 0.5, 0))
		s.settle(t, 6)
		near(t, "its height", b.Pos.Y, want, 0.004)
	}
}

var slab = level.Cuboid(geom.Box{Min: v(-4, -0.3, -4), Max: v(4, 0, 4)})

func TestPlatformsCarryBodies(t *testing.T) {
	t.Parallel()
	paths := map[string]geom.Curve{
		"turntable": level.Spin(v(1, 2, 3), 8),
		"ferry": geom.Sample(8, 400, func(seconds float64) geom.Placement {
			sin, cos := geom.SinCos(seconds * math.Pi / 4)
			return geom.Placement{Pos: v(3*cos, 5+2*cos, sin), Yaw: 1}
		}),
	}
	for name, path := range paths {
		for _, hz := range tickRates {
			l := bake(floor(-9, 1), level.Platform{Triangles: slab, Path: path})
			s := newStage(hz, l)
			b := s.add(box(0.5, 0.5, 0.5), path.At(0).World(v(2, 0.25, 0)))
			b.Sleep()
			local := func() vec { return l.Platforms()[0].At(s.tick, hz).Local(b.Pos) }
			s.run(1)
			start := local()
			s.run(16)
			slip := 0.03
			if name == "ferry" {
				// Its velocity jumps at each tick, and friction takes a moment to catch up.
				jump := 3 * math.Pi * math.Pi / 16 / float64(hz)
				slip += float64(16*hz) * jump * jump / (2 * b.Friction * gravity) / 2
			}
			near(t, fmt.Sprintf("the slip on the %s at %d Hz", name, hz), local().Sub(start).Len(), 0, slip)
			near(t, "the height", local().Y, 0.25, 0.004)
		}
	}
}

func TestBodiesSleepOnALiftUntilItMoves(t *testing.T) {
	t.Parallel()
	for _, rise := range []float64{3, -3} {
		path := geom.Curve{{}, {Time: 2, Placement: geom.Placement{Pos: v(0, rise, 0)}}}
		s := newStage(30, bake(floor(-9, 20), level.Platform{Triangles: slab, Path: path, Driven: true}))
		s.add(box(1, 1, 1), v(0, 0.5, 0))
		top, aside := s.add(box(1, 1, 1), v(0, 1.5, 0)), s.add(ball(1), v(6, -8, 0))
		s.settle(t, 1)
		s.world.Platforms.AddDrive(s.world.Platforms.PlanDrive(1, 1, s.tick))
		s.step()
		if top.Asleep() || !aside.Asleep() {
			t.Errorf("asleep: the rider %t, the bystander %t", top.Asleep(), aside.Asleep())
		}
		s.settle(t, 4)
		near(t, "the top's height", top.Pos.Y, 1.5+rise, 0.006)
	}
}

func TestAFastPlatformSweepsBodiesAlong(t *testing.T) {
	t.Parallel()
	for _, hz := range tickRates {
		for _, shape := range everyShape(0.1) {
			path := geom.Curve{{}, {Time: 1, Placement: geom.Placement{Pos: v(50, 0, 0)}}}
			s := newStage(hz, bake(floor(0, 200), level.Platform{Triangles: wall(0), Path: path, Driven: true}))
			b := s.add(shape, v(7, 0.1, 0))
			b.Sleep()
			s.world.Platforms.AddDrive(s.world.Platforms.PlanDrive(1, 1, 0))
			s.run(1)
			if b.Pos.X < 50 {
				t.Errorf("at %d Hz it was left at %v", hz, b.Pos)
			}
		}
	}
}
