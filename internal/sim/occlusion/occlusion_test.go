package occlusion

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"
	"weak"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/level"
)

func xyz(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func box(lo, hi geom.Vec3) []level.Triangle { return level.Cuboid(geom.Box{Min: lo, Max: hi}) }

// sheet is a wall with no thickness, along z = 0.
func sheet(x0, y0, x1, y1 float64) []level.Triangle {
	return []level.Triangle{{xyz(x0, y0, 0), xyz(x1, y0, 0), xyz(x1, y1, 0)}, {xyz(x0, y0, 0), xyz(x0, y1, 0), xyz(x1, y1, 0)}}
}

func bake(t testing.TB, parts ...[]level.Triangle) *level.Level {
	l, err := level.Bake(level.Source{Triangles: slices.Concat(parts...)})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func spaceOf(l *level.Level) *Space {
	s := NewSpace(l, func(*Contents, geom.Box) {})
	s.Allow(math.MaxInt)
	return s
}

func reachOf(s *Space, at geom.Vec3, radius float64, m Mover) *Reach {
	r := new(Reach)
	m.Starts = []geom.Vec3{at}
	s.Fill(r, Cylinder{at.Ground(), radius, at.Y - 1, at.Y + 1}, m)
	return r
}

// parted reports whether two who stand 1 m from z = 0, on either side, and can move 3 m, are proved to be out of sight.
func parted(s *Space, viewer int64) bool {
	return s.Separates(reachOf(s, xyz(0, 0, -1), 3, Mover{Player: viewer}), reachOf(s, xyz(0.5, 0, 1), 3, Mover{}), viewer)
}

func TestWallsHideTogetherWhatNoneHidesAlone(t *testing.T) {
	for name, c := range map[string]struct {
		walls [][]level.Triangle
		want  bool
	}{
		"one sheet":                  {[][]level.Triangle{sheet(-9, -9, 9, 9)}, true},
		"sheets that meet in a T":    {[][]level.Triangle{sheet(-9, -9, 0, 9), sheet(0, -9, 9, 0.3), sheet(0, 0.3, 9, 9)}, true},
		"a rounding error apart":     {[][]level.Triangle{sheet(-9, -9, 0, 9), sheet(0.0003, -9, 9, 9)}, true},
		"boxes that overlap":         {[][]level.Triangle{box(xyz(-9, -9, -0.2), xyz(0.1, 9, 0.2)), box(xyz(0, -9, -0.1), xyz(9, 9, 0.4))}, true},
		"a slit of 5 mm":             {[][]level.Triangle{sheet(-9, -9, 0, 9), sheet(0.005, -9, 9, 9)}, false},
		"a peephole of 1 cm":         {[][]level.Triangle{sheet(-9, -9, 2, 9), sheet(2.01, -9, 9, 9), sheet(2, -9, 2.01, 0), sheet(2, 0.01, 2.01, 9)}, false},
		"a wall that is too short":   {[][]level.Triangle{sheet(-9, -9, 2.9, 9)}, false},
		"a wall that is too low":     {[][]level.Triangle{sheet(-9, -9, 9, 0.98)}, false},
		"a wall that is just taller": {[][]level.Triangle{sheet(-9, -9, 9, 1.02)}, true},
	} {
		if got := parted(spaceOf(bake(t, c.walls...)), 0); got != c.want {
			t.Errorf("%s: %t", name, got)
		}
	}
}

func TestOnlyWhatIsSmallGetsThroughACrack(t *testing.T) {
	for _, walls := range [][]level.Triangle{
		slices.Concat(sheet(-9, -9, 0, 9), sheet(0.05, -9, 9, 9)),
		slices.Concat(box(xyz(-0.2, -9, -0.1), xyz(0, 9, 0.1)), sheet(-9, -9, -0.1, 9), box(xyz(0.05, -9, -0.1), xyz(9, 9, 0.1))),
	} {
		s := spaceOf(bake(t, walls))
		for _, small := range []bool{false, true} {
			if got := slices.Contains(reachOf(s, xyz(0, 0, -1), 3, Mover{Small: small}).regions, s.regionAt(xyz(1, 0, 1.5))); got != small {
				t.Errorf("one that is small (%t) gets through: %t", small, got)
			}
		}
	}
}

func TestAWindingWayIsNoLineOfSight(t *testing.T) {
	s := spaceOf(bake(t, box(xyz(-20, -9, 6), xyz(0.8, 9, 6.2)), box(xyz(-0.8, -9, 10), xyz(20, 9, 10.2)), box(xyz(-20, -9, 14), xyz(0.8, 9, 14.2))))
	if !s.Separates(reachOf(s, xyz(0, 0, 0), 2, Mover{}), reachOf(s, xyz(0, 0, 20), 2, Mover{}), 0) {
		t.Error("it saw through a chicane")
	}
}

func TestWallsComeAndGoAndDoNotStopTheirBuilder(t *testing.T) {
	var built []level.Triangle
	s := NewSpace(bake(t, sheet(-9, -9, -1, 9), sheet(1, -9, 9, 9)), func(to *Contents, _ geom.Box) {
		for _, tri := range built {
			to.Walls = append(to.Walls, Wall{tri, 7})
		}
	})
	s.Allow(math.MaxInt)
	for _, stands := range []bool{false, true, false} {
		built = nil
		if stands {
			built = box(xyz(-1, -9, -0.1), xyz(1, 9, 0.1))
		}
		s.Changed(geom.Box{Min: xyz(-1, -9, -0.1), Max: xyz(1, 9, 0.1)})
		if others, builder := parted(s, 8), parted(s, 7); others != stands || builder {
			t.Errorf("with the wall there (%t), it hides from others: %t, and from its builder: %t", stands, others, builder)
		}
	}
}

func TestOutOfTimeItProvesNothingAndCarriesOnLater(t *testing.T) {
	s, tries := spaceOf(bake(t, sheet(-900, -900, 900, 900))), 0 // too large for the atlas
	for s.searching, s.making = 0, 0; !parted(s, 0); s.Allow(5000) {
		tries++
		if tries == 100 {
			t.Fatal("it never finished")
		}
	}
	if tries < 3 {
		t.Errorf("it took only %d tries", tries)
	}
}

func TestTerrainHidesWithWhatStandsOnItButNotWhatIsUnderIt(t *testing.T) {
	height := func(x, z float64) float64 { return 6*geom.Exp(-(x-30)*(x-30)/50) + 0.1*geom.Sin(x*2)*geom.Sin(z*2) }
	on := func(x, z float64) geom.Vec3 { return xyz(x, height(x, z)+0.7, z) }
	for name, c := range map[string]struct {
		from, to geom.Vec3
		mesh     []level.Triangle
		holes    []geom.Box
		want     bool
	}{
		"flat ground":  {from: on(0, -5), to: on(0, 5)},
		"a hill":       {from: on(10, 0), to: on(50, 0), want: true},
		"its top":      {from: on(10, 0), to: on(29, 0)},
		"a wall":       {from: on(0, -5), to: on(0, 5), mesh: sheet(-9, -0.1, 9, 4), want: true},
		"under a wall": {from: on(0, -5), to: on(0, 5), mesh: sheet(-9, 0.2, 9, 4)},
		"a tunnel": {
			from: on(10, 0), to: on(50, 0), mesh: box(xyz(10, -0.5, -1), xyz(50, -0.1, 1)),
			holes: []geom.Box{{Min: xyz(15, 0, -1), Max: xyz(23, 0, 1)}, {Min: xyz(37, 0, -1), Max: xyz(45, 0, 1)}},
		},
		"a bunker": {from: xyz(24, 1, 0), to: xyz(36, 1, 0), mesh: box(xyz(20, -1, -9), xyz(40, 0, 9))},
	} {
		terrain, err := level.NewHeightfield(geom.Box{Min: xyz(-20, -1, -20), Max: xyz(70, 7, 20)}, 1, height)
		if err != nil {
			t.Fatal(err)
		}
		for _, hole := range c.holes {
			terrain.Cut(hole)
		}
		l, err := level.Bake(level.Source{Terrain: terrain, Triangles: c.mesh})
		if err != nil {
			t.Fatal(err)
		}
		s := spaceOf(l)
		if got := s.Separates(reachOf(s, c.from, 2, Mover{}), reachOf(s, c.to, 2, Mover{}), 0); got != c.want {
			t.Errorf("%s: %t", name, got)
		}
	}
}

// Whenever two can walk to places with a line between them, there must be no proof. Among this much clutter there often is one.
func TestNoProofIsEverWrong(t *testing.T) {
	proofs := 0
	for seed := range sweep.Seeds(60) {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		within := func(reach float64) geom.Vec3 {
			return xyz(geom.Lerp(-reach, reach, random.Float64()), geom.Lerp(-1, 1, random.Float64()), geom.Lerp(-reach, reach, random.Float64()))
		}
		var all []level.Triangle
		for range 40 {
			frame := geom.Frame{Placement: geom.Placement{Pos: within(14), Yaw: float64(random.IntN(2)) * random.Float64() * 6}, Tilt: geom.Tilt{X: float64(random.IntN(2)) * random.Float64() / 5}}
			for _, tri := range [][]level.Triangle{sheet(-4, -3, 4, 3), box(xyz(-3, -3, -0.2), xyz(3, 3, 0.2)), box(xyz(-1, -3, -1), xyz(1, 0.5, 1))}[random.IntN(3)] {
				all = append(all, level.Triangle{frame.World(tri[0]), frame.World(tri[1]), frame.World(tri[2])})
			}
		}
		l := bake(t, all)
		s := spaceOf(l)
		type walker struct {
			*Reach
			places []geom.Vec3
		}
		var walkers []walker
		for len(walkers) < 16 {
			ball := func(at geom.Vec3) level.Capsule {
				return level.Capsule{Feet: at.Sub(xyz(0, LeastRadius, 0)), Radius: LeastRadius}
			}
			start := within(14)
			if _, sunk := l.Overlap(ball(start)); sunk {
				continue
			}
			w := walker{reachOf(s, start, 0.3+3*random.Float64(), Mover{}), []geom.Vec3{start}}
			for range 100 {
				from, to := w.places[random.IntN(len(w.places))], start.Add(within(w.Radius))
				if _, hit := l.Sweep(ball(from), to.Sub(from)); !hit && to.Sub(start).Ground().Len() < w.Radius {
					w.places = append(w.places, to)
				}
			}
			walkers = append(walkers, w)
		}
		for _, a := range walkers {
			for _, b := range walkers {
				if !s.Separates(a.Reach, b.Reach, 0) {
					continue
				}
				proofs++
				for i := range sweep.Size(500, 5000) {
					from, to := a.places[i%len(a.places)], b.places[i/len(a.places)%len(b.places)]
					if _, hit := l.Ray(from, to); !hit {
						t.Fatalf("seed %d: %v sees %v", seed, from, to)
					}
				}
			}
		}
	}
	if proofs < 100 {
		t.Errorf("there were only %d proofs", proofs)
	}
}

func TestRoomsShareAnAtlasUntilItsLevelHasGone(t *testing.T) {
	l := bake(t, sheet(-9, -9, 9, 9))
	first, key := weak.Make(atlasOf(l)), weak.Make(l)
	runtime.GC()
	if atlasOf(l) != first.Value() {
		t.Error("it was made twice")
	}
	held := func() bool {
		_, ok := atlases.Load(key)
		return ok
	}
	for deadline := time.Now().Add(time.Minute); held(); runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatal("it is still held")
		}
	}
}
