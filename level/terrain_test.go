package level_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/level"
)

// crags is 150 by 70 cells, so three tiles by two: hills, a plain, cliffs, noise and holes.
func crags(origin geom.Vec3) *level.Heightfield {
	d := newDice(5)
	h := &level.Heightfield{Origin: origin, Cell: 0.7, Step: 0.0003, Columns: 151, Rows: 71, Holes: make([]bool, 150*70)}
	for i := range h.Columns * h.Rows {
		x, z := i%h.Columns, i/h.Columns
		sample := 30_000 + 9*(x-75)*(z-35) + d.IntN(600)
		switch {
		case x > 55 && x < 75:
			sample = 30_000
		case d.IntN(100) == 0:
			sample = d.IntN(2) * math.MaxUint16
		}
		h.Samples = append(h.Samples, uint16(sample))
	}
	for i := range h.Holes {
		h.Holes[i] = d.IntN(40) == 0 || i%150 < 64 && i/150 >= 64
	}
	return h
}

// meshOf makes the triangles that a heightfield is documented to be.
func meshOf(h *level.Heightfield) (triangles []level.Triangle) {
	corner := func(x, z int) geom.Vec3 {
		return h.Origin.Add(at(float64(float64(x)*h.Cell), float64(float64(h.Samples[z*h.Columns+x])*h.Step), float64(float64(z)*h.Cell)))
	}
	for z := range h.Rows - 1 {
		for x := range h.Columns - 1 {
			if h.Holes == nil || !h.Holes[z*(h.Columns-1)+x] {
				triangles = append(triangles,
					level.Triangle{corner(x, z), corner(x, z+1), corner(x+1, z+1)}, level.Triangle{corner(x, z), corner(x+1, z+1), corner(x+1, z)})
			}
		}
	}
	return triangles
}

func bakeTerrain(t testing.TB, h *level.Heightfield, triangles ...level.Triangle) *level.Level {
	t.Helper()
	l, err := level.Bake(level.Source{Terrain: h, Triangles: triangles})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestTerrainAnswersAsItsTrianglesWould(t *testing.T) {
	t.Parallel()
	for _, origin := range []geom.Vec3{at(-52.5, -9, -24.5), at(49_000.1, 700, -49_000.3)} {
		h, middle := crags(origin), origin.Add(at(52.5, 9, 24.5))
		hut := level.Cuboid(geom.BoxAt(middle).Grow(at(4, 2, 4)))
		terrain, mesh := bakeTerrain(t, h, hut...), bake(t, append(meshOf(h), hut...)...)
		if terrain.Bounds() != mesh.Bounds() {
			t.Errorf("the bounds are %v, not %v", terrain.Bounds(), mesh.Bounds())
		}
		d, region, rays, sweeps, overlaps := newDice(2), new(level.Region), 0, 0, 0
		for i := range sweep.Size(3000, 100_000) {
			p := d.vec(1)
			c := level.Capsule{Feet: middle.Add(at(56*p.X, 3*p.Y, 28*p.Z)), Radius: []float64{0.4, 0.05, 2}[i%3], Height: 1.8}
			delta := d.vec([]float64{0.3, 4, 150, 1e5}[i%4])
			delta.Y = geom.Clamp(delta.Y, -8, 8)
			region.Focus(terrain, geom.BoxAt(c.Feet).Grow(at(3, 3, 3)))

			// Where triangles tie, either may be named.
			want, ok := mesh.Ray(c.Feet, c.Feet.Add(delta))
			got, hit := terrain.Ray(c.Feet, c.Feet.Add(delta))
			if near, _ := region.Ray(c.Feet, c.Feet.Add(delta)); hit != ok || got.Fraction != want.Fraction || got.Point != want.Point || near != got {
				t.Fatalf("a ray from %v by %v gives %+v and in a region %+v, not %+v", c.Feet, delta, got, near, want)
			}
			rays += count(ok && got == want)
			want, ok = mesh.Sweep(c, delta)
			got, hit = terrain.Sweep(c, delta)
			if near, _ := region.Sweep(c, delta); hit != ok || got.Fraction != want.Fraction || near != got {
				t.Fatalf("%v by %v gives %+v and in a region %+v, not %+v", c, delta, got, near, want)
			}
			sweeps += count(ok && got == want)
			deepest, ok := mesh.Overlap(c)
			contact, _ := terrain.Overlap(c)
			if near, _ := region.Overlap(c); contact.Depth != deepest.Depth || near != contact {
				t.Fatalf("%v overlaps by %+v and in a region %+v, not %+v", c, contact, near, deepest)
			}
			overlaps += count(ok && contact == deepest)

			box := geom.BoxAt(c.Feet).Grow(at(0.7, 0.7, 1.4))
			listed, all := terrain.AppendTriangles(nil, box), mesh.AppendTriangles(nil, box)
			if len(listed) != len(all) || slices.ContainsFunc(all, func(t level.Triangle) bool { return !slices.Contains(listed, t) }) {
				t.Fatalf("%v holds %v, not %v", box, listed, all)
			}
		}
		if min(rays, sweeps, overlaps) < 400 {
			t.Errorf("only %d rays, %d sweeps and %d overlaps met the same triangle", rays, sweeps, overlaps)
		}
	}
}

func count(it bool) int {
	if it {
		return 1
	}
	return 0
}

func TestTerrainHasNoCracksAndKnowsItsHeight(t *testing.T) {
	t.Parallel()
	h := crags(at(49_000.1, 0, -3.3))
	h.Holes = nil
	l := bakeTerrain(t, h)
	for i := range 301 * 141 { // every corner, and the middle of every edge
		p := h.Origin.Add(at(float64(i%301)*h.Cell/2, 30, float64(i/301)*h.Cell/2))
		hit, ok := l.Ray(p, p.Add(at(0, -40, 0)))
		if y, known := l.TerrainHeight(p.X, p.Z); !ok || !known || math.Abs(y-hit.Point.Y) > 1e-6 {
			t.Fatalf("under %v a ray meets %+v, and the height is %v", p, hit, y)
		}
	}
	for _, x := range []float64{h.Origin.X - 0.01, 1e300, math.NaN()} {
		if y, ok := l.TerrainHeight(x, 0); ok {
			t.Errorf("at x = %v the height is %v", x, y)
		}
	}
}

func TestAHeightfieldFromAFunctionHasItsHeightsAndHoles(t *testing.T) {
	h, err := level.NewHeightfield(geom.Box{Min: at(-50, -10, -20), Max: at(50, 10, 20)}, 0.5, func(x, z float64) float64 { return x/2 + z/10 })
	if err != nil {
		t.Fatal(err)
	}
	h.Cut(geom.Box{Min: at(2, 0, 2), Max: at(4, 0, 3)})
	l := bakeTerrain(t, h)
	for _, want := range []geom.Vec3{at(1.3, 0.86, 2.1), at(50, 10, 20), at(-50, -10, -20), at(2, 1.25, 2.5)} {
		if y, ok := l.TerrainHeight(want.X, want.Z); !ok || math.Abs(y-want.Y) > 0.001 {
			t.Errorf("the height at %v is %v", want, y)
		}
	}
	if _, ok := l.TerrainHeight(2.1, 2.9); ok || h.Cells() != 200*80-8 {
		t.Errorf("the hole has ground, or is the wrong size: %d cells", h.Cells())
	}
	if _, err := level.NewHeightfield(geom.Box{Max: at(1e6, 1, 1e6)}, 1, nil); err == nil {
		t.Error("a million samples a side were allowed")
	}
}

func TestTerrainSurvivesBakingAndItsTilesAreTheWhole(t *testing.T) {
	h := crags(at(0, 0, 0))
	h.Cell = 0.5 // so that tiles' origins are exact
	l, err := level.Decode(bakeTerrain(t, h).Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(l.AppendTriangles(nil, l.Bounds()), meshOf(h)) || len(l.Triangles()) != 0 {
		t.Error("the triangles changed")
	}
	left := map[level.Triangle]bool{}
	for _, tri := range meshOf(h) {
		left[tri] = true
	}
	for _, tile := range l.Terrain() {
		for _, tri := range meshOf(&tile) {
			if !left[tri] {
				t.Fatalf("a tile has %v", tri)
			}
			delete(left, tri)
		}
	}
	if len(left) > 0 {
		t.Errorf("%d triangles are in no tile", len(left))
	}
}

func TestBadHeightfieldsAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*level.Heightfield){
		"a side must be":   func(h *level.Heightfield) { h.Rows = 1 },
		"but 152 by 71":    func(h *level.Heightfield) { h.Columns++ },
		"10500 cells":      func(h *level.Heightfield) { h.Holes = h.Holes[1:] },
		"the cell":         func(h *level.Heightfield) { h.Cell = math.NaN() },
		"the step":         func(h *level.Heightfield) { h.Step = 0 },
		"not finite":       func(h *level.Heightfield) { h.Origin.Y = math.Inf(1) },
		"from the origin":  func(h *level.Heightfield) { h.Step = 100 },
		"cell is a hole":   func(h *level.Heightfield) { h.Cut(geom.Box{}.Grow(at(1e9, 0, 1e9))) },
		"it has 0 samples": func(h *level.Heightfield) { h.Samples = nil },
	} {
		h := crags(at(0, 0, 0))
		spoil(h)
		if _, err := level.Bake(level.Source{Terrain: h}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestTerrainQueriesAllocateNothingAndIgnoreWhatIsNotFinite(t *testing.T) {
	l, c := bakeTerrain(t, crags(at(-50, -9, -20))), level.Capsule{Radius: 0.4, Height: 1.8}
	list := make([]level.Triangle, 0, 100)
	if n := testing.AllocsPerRun(10, func() {
		l.Ray(at(-60, 5, 0), at(60, -5, 3))
		l.Sweep(c, at(9, -1, 0))
		l.Overlap(c)
		l.AppendTriangles(list, geom.Box{Max: at(1, 1, 1)})
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
	for _, x := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		_, ray := l.Ray(at(0, 5, 0), at(x, -5, 0))
		_, swept := l.Sweep(c, at(0, x, 0))
		if _, sunk := l.Overlap(level.Capsule{Radius: x}); ray || swept || sunk {
			t.Errorf("%v meets something", x)
		}
	}
}

func knoll(t testing.TB) []byte {
	h := &level.Heightfield{Cell: 1, Step: 0.01, Columns: 3, Rows: 3, Samples: []uint16{0, 1, 2, 9, 400, 9, 0, 0, 7}, Holes: []bool{true, false, false, false}}
	return bakeTerrain(t, h).Bytes()
}

func TestTerrainThatIsCutShortIsRefused(t *testing.T) {
	data := knoll(t)
	for n := range data {
		if _, err := level.Decode(data[:n]); err == nil {
			t.Fatalf("%d of %d bytes decode", n, len(data))
		}
	}
}

func FuzzTerrain(f *testing.F) {
	f.Add(knoll(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := level.Decode(data)
		if err != nil || l.Terrain() == nil {
			return
		}
		b := l.Bounds()
		l.Ray(b.Min, b.Max)
		l.Sweep(level.Capsule{Feet: b.Center(), Radius: 0.05, Height: 1}, b.Size())
		cells := 0
		for _, tile := range l.Terrain() {
			cells += tile.Cells()
		}
		if len(l.AppendTriangles(nil, b)) != len(l.Triangles())+2*cells || !bytes.Equal(l.Bytes(), data) {
			t.Fatal("cells or bytes are missing")
		}
	})
}

// The first hash pins the stored form, and the second the answers, which every processor must give.
func TestTerrainHasTheSameBitsEverywhere(t *testing.T) {
	l, d, answers := bakeTerrain(t, crags(at(-52.5, -9, -24.5))), newDice(7), sha256.New()
	for range 500 {
		round := func(half int) float64 { return float64(d.IntN(2000*half)-1000*half) / 1000 }
		c, delta := level.Capsule{Feet: at(round(50), round(3), round(24)), Radius: 0.4, Height: 1.8}, at(round(20), round(5), round(20))
		ray, _ := l.Ray(c.Feet, delta)
		swept, _ := l.Sweep(c, delta)
		sunk, _ := l.Overlap(c)
		y, _ := l.TerrainHeight(c.Feet.X, c.Feet.Z)
		fmt.Fprintln(answers, ray, swept, sunk, y)
	}
	if got := fmt.Sprintf("%.16s %.8x", l.Hash(), answers.Sum(nil)); got != "b20f3004b877316d 0c7f4fd07368ea53" {
		t.Errorf("the hashes are %s", got)
	}
}
