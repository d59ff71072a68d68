package level_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// townSource is 5,500 boxes over a square kilometre, 900 of them in one crowded cell, on one long floor.
func townSource() level.Source {
	random := rand.New(rand.NewPCG(1, 2))
	src := level.Source{
		Triangles: level.Cuboid(geom.Box{Min: geom.Vec3{X: -600, Y: -1, Z: -600}, Max: geom.Vec3{X: 600, Z: 600}}),
		Spawns:    []level.Spawn{{Pos: geom.Vec3{X: 1}}},
		Markers:   []level.Marker{{Name: "flag"}},
		Platforms: []level.Platform{{Name: "lift", Triangles: level.Cuboid(geom.Box{Max: geom.Vec3{X: 1, Y: 1, Z: 1}}), Path: level.Spin(geom.Vec3{}, 4)}},
	}
	for i := range 5500 {
		at := geom.Vec3{X: float64(random.IntN(1000) - 500), Z: float64(random.IntN(1000) - 500)}
		if i < 900 {
			at = geom.Vec3{X: float64(random.IntN(120)), Z: float64(random.IntN(120))}
		}
		src.Triangles = append(src.Triangles, level.Cuboid(geom.Box{Min: at, Max: at.Add(geom.Vec3{X: 6, Y: float64(1 + i%7), Z: 4})})...)
	}
	return src
}

var town = sync.OnceValue(func() *level.Level { return mustBe(level.Bake(townSource())) })

func mustBe(l *level.Level, err error) *level.Level {
	if err != nil {
		panic(err)
	}
	return l
}

func TestALargeLevelIsChunksUnderAManifest(t *testing.T) {
	t.Parallel()
	l := town()
	if n := len(l.Chunks()); n < 64 || !l.Whole() || len(l.Triangles()) != 12*5501 || len(l.Bytes()) != l.Size() {
		t.Fatalf("it has %d chunks, %d triangles and %d bytes of %d", n, len(l.Triangles()), len(l.Bytes()), l.Size())
	}
	for _, c := range l.Chunks() {
		if n := len(l.Chunk(c.Index).Triangles()); n > 8192 || n > 12 && c.Box.Size().X > 256 {
			t.Errorf("chunk %d has %d triangles in %v", c.Index, n, c.Box)
		}
	}
	whole, outline := mustBe(level.Decode(l.Bytes())), mustBe(level.Decode(l.Manifest()))
	if !whole.Whole() || !bytes.Equal(whole.Bytes(), l.Bytes()) || outline.Whole() || len(outline.Triangles()) > 0 {
		t.Error("the bytes must give the whole level, and the manifest none of its chunks")
	}
	for _, got := range []*level.Level{whole, outline} {
		if got.Hash() != l.Hash() || got.Bounds() != l.Bounds() || len(got.Spawns()) != 1 || len(got.Markers()) != 1 || len(got.Platforms()) != 1 {
			t.Errorf("decoded, it has hash %s, bounds %v and spawns %v", got.Hash(), got.Bounds(), got.Spawns())
		}
	}
}

func TestALevelThatIsLightOrNarrowHasNoChunks(t *testing.T) {
	t.Parallel()
	light, narrow := townSource(), townSource()
	light.Triangles = light.Triangles[:12000]
	for i := range narrow.Triangles[12:] {
		for corner, p := range narrow.Triangles[12+i] {
			narrow.Triangles[12+i][corner] = p.Scale(0.25)
		}
	}
	for _, src := range []level.Source{light, narrow} {
		if l := mustBe(level.Bake(src)); len(l.Chunks()) > 0 || !l.Whole() || !bytes.Equal(l.Manifest(), l.Bytes()) {
			t.Errorf("%d triangles in %v make %d chunks", len(src.Triangles), l.Bounds(), len(l.Chunks()))
		}
	}
}

func TestAnEditChangesOnlyTheChunksThere(t *testing.T) {
	t.Parallel()
	src := townSource()
	src.Triangles = slices.Concat(level.Cuboid(geom.Box{Min: geom.Vec3{X: -300, Z: 300}, Max: geom.Vec3{X: -298, Y: 90.1, Z: 301}}), src.Triangles)
	edited := mustBe(level.Bake(src))
	if changed := changedChunks(town(), edited); changed != 1 || edited.Hash() == town().Hash() {
		t.Errorf("%d chunks have changed, want 1 and the manifest", changed)
	}
}

// answers is what a surface says of one move.
type answers struct {
	ray, sweep level.Hit
	overlap    level.Contact
}

func ask(s interface {
	Ray(from, to geom.Vec3) (level.Hit, bool)
	Sweep(level.Capsule, geom.Vec3) (level.Hit, bool)
	Overlap(level.Capsule) (level.Contact, bool)
}, c level.Capsule, delta geom.Vec3,
) (a answers) {
	a.ray, _ = s.Ray(c.Feet, c.Feet.Add(delta))
	a.sweep, _ = s.Sweep(c, delta)
	a.overlap, _ = s.Overlap(c)
	return a
}

// wantSameBits casts about a level, and again at a copy that has the chunks in reach and a few others.
func wantSameBits(t *testing.T, l *level.Level, above func(x, z float64) float64) {
	random, hits := rand.New(rand.NewPCG(3, 4)), 0
	within := func(r float64) float64 { return (2*random.Float64() - 1) * r }
	for range 4 {
		partial := level.NewPartial(l)
		load := func(i int) {
			if partial.Level().Chunk(i) != nil {
				return
			}
			if err := partial.Load(i, l.Chunk(i).Bytes()); err != nil {
				t.Fatal(err)
			}
		}
		for range 8 {
			load(random.IntN(len(l.Chunks())))
		}
		corner := l.Chunks()[random.IntN(len(l.Chunks()))].Box.Max
		for range 500 {
			c := level.Capsule{Feet: geom.Vec3{X: corner.X + within(12), Z: corner.Z + within(12)}, Radius: 0.4, Height: 1.8}
			c.Feet.Y = above(c.Feet.X, c.Feet.Z) + 1 + within(1.5)
			delta := geom.Vec3{X: within(8), Y: within(3), Z: within(8)}
			box := geom.BoxAt(c.Feet).Include(c.Feet.Add(delta)).Grow(geom.Vec3{X: 1, Y: 2, Z: 1})
			for _, i := range l.ChunksIn(nil, box) {
				load(i)
			}
			var region level.Region
			region.Focus(partial.Level(), box.Grow(geom.Vec3{X: within(3), Z: within(3)}))
			want := ask(l, c, delta)
			if got, near := ask(partial.Level(), c, delta), ask(&region, c, delta); got != want || near != want || !partial.Level().Holds(box) || partial.Misses() > 0 {
				t.Fatalf("from %v by %v it gives\n%v, and a region\n%v, want\n%v", c.Feet, delta, got, near, want)
			}
			if !slices.Equal(partial.Level().AppendTriangles(nil, box), l.AppendTriangles(nil, box)) {
				t.Fatalf("the triangles in %v differ", box)
			}
			if want.sweep != (level.Hit{}) {
				hits++
			}
		}
	}
	if hits < 200 {
		t.Errorf("only %d sweeps hit anything", hits)
	}
}

func TestChunksGiveTheSameBitsWhicheverOthersAreHeld(t *testing.T) {
	t.Parallel()
	wantSameBits(t, town(), func(_, _ float64) float64 { return 0 })
}

func hills(t *testing.T, pit geom.Box) *level.Level {
	h, err := level.NewHeightfield(geom.Box{Min: geom.Vec3{X: -400, Z: -390}, Max: geom.Vec3{X: 400, Y: 10, Z: 390}}, 1, hillAt)
	if err != nil {
		t.Fatal(err)
	}
	h.Cut(pit)
	return mustBe(level.Bake(level.Source{Terrain: h, Triangles: townSource().Triangles[12:6000]}))
}

func hillAt(x, z float64) float64 { return 3 + math.Sin(x/7) + math.Cos(z/3) }

func TestATerrainIsCutIntoChunksToo(t *testing.T) {
	t.Parallel()
	l := hills(t, geom.Box{Min: geom.Vec3{X: 1e4}, Max: geom.Vec3{X: 1e4}})
	if n := len(l.Chunks()); n < 36 {
		t.Fatalf("it has %d chunks", n)
	}
	wantSameBits(t, l, hillAt)
	dug := hills(t, geom.Box{Min: geom.Vec3{X: 200, Z: 200}, Max: geom.Vec3{X: 204, Y: 10, Z: 204}})
	if n := changedChunks(l, dug); n != 1 {
		t.Errorf("a pit changed %d chunks", n)
	}
}

func changedChunks(before, after *level.Level) (changed int) {
	for _, c := range after.Chunks() {
		if !slices.ContainsFunc(before.Chunks(), func(old level.Chunk) bool { return old.Hash == c.Hash }) {
			changed++
		}
	}
	return changed
}

func TestChunksAnswerAsOneMeshDoes(t *testing.T) {
	t.Parallel()
	l, plain, random := town(), mustBe(level.BakePlain(townSource())), rand.New(rand.NewPCG(5, 6))
	point := func() geom.Vec3 {
		return geom.Vec3{X: 1000*random.Float64() - 500, Y: 8*random.Float64() - 1, Z: 1000*random.Float64() - 500}
	}
	for range 3000 {
		c := level.Capsule{Feet: point(), Radius: 0.4, Height: 1.8}
		delta := point().Sub(c.Feet)
		// Triangles that tie may differ.
		if got, want := ask(l, c, delta), ask(plain, c, delta); got.ray.Fraction != want.ray.Fraction || got.sweep.Fraction != want.sweep.Fraction || got.overlap.Depth != want.overlap.Depth {
			t.Fatalf("from %v by %v it gives\n%v, want\n%v", c.Feet, delta, got, want)
		}
	}
}

func TestQueriesOfChunksAllocateNothing(t *testing.T) {
	l, c := town(), level.Capsule{Feet: geom.Vec3{Y: 20}, Radius: 0.4, Height: 1.8}
	if n := testing.AllocsPerRun(10, func() { ask(l, c, geom.Vec3{X: 300, Y: -30}) }); n > 0 {
		t.Errorf("%g allocations", n)
	}
}

func TestACastThroughAMissingChunkIsCounted(t *testing.T) {
	t.Parallel()
	partial, from, to := level.NewPartial(town()), geom.Vec3{X: 300, Y: 50}, geom.Vec3{X: 300, Y: -50}
	if _, hit := partial.Level().Ray(from, to); hit || partial.Misses() == 0 || partial.Level().Holds(geom.BoxAt(from).Include(to)) {
		t.Errorf("hit is %v, after %d misses", hit, partial.Misses())
	}
}

func TestBadChunksAndManifestsAreRefused(t *testing.T) {
	t.Parallel()
	l := town()
	partial, good, whole, manifest := level.NewPartial(l), l.Chunk(0).Bytes(), l.Bytes(), l.Manifest()
	flipped := func(data []byte, at int) []byte {
		data = slices.Clone(data)
		data[at] ^= 1
		return data
	}
	decode := func(data []byte) error {
		_, err := level.Decode(data)
		return err
	}
	const firstSize = len("GAITCHUNKS") + 1 + 48 + 1 + 32
	for name, c := range map[string]struct {
		err  error
		want string
	}{
		"another chunk":     {partial.Load(1, good), "hash"},
		"a changed chunk":   {partial.Load(0, flipped(good, 20)), "hash"},
		"no such chunk":     {partial.Load(len(l.Chunks()), good), "no chunk"},
		"a cut manifest":    {decode(manifest[:len(manifest)/2]), "cut short"},
		"a later version":   {decode(flipped(manifest, len("GAITCHUNKS"))), "version"},
		"too few chunks":    {decode(whole[:len(whole)-1]), "follow the manifest"},
		"a changed level":   {decode(flipped(whole, len(manifest)+20)), "hash"},
		"a wrong size":      {decode(flipped(whole, firstSize)), "follow the manifest"},
		"bounds that lie":   {decode(slices.Concat(whole[:11], make([]byte, 48), whole[59:])), "outside the box"},
		"a nested manifest": {partial.Load(0, manifest), "hash"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("%s gives %v, want %q", name, c.err, c.want)
		}
	}
	if partial.Level().Chunk(0) != nil {
		t.Error("a refused chunk is held")
	}
}

// threeBoxes is the least that is in chunks.
func threeBoxes() *level.Level {
	box := func(x float64) []level.Triangle {
		return level.Cuboid(geom.Box{Min: geom.Vec3{X: x}, Max: geom.Vec3{X: x + 1, Y: 1, Z: 1}})
	}
	return mustBe(level.BakeInChunks(level.Source{Triangles: slices.Concat(box(0), box(-300), box(300)), Spawns: []level.Spawn{{}}}))
}

// The file is never written again: every later release must open it.
func TestAStoredManifestAndItsChunksOpen(t *testing.T) {
	stored, err := os.ReadFile("testdata/chunks-v1.bin")
	if err != nil {
		t.Fatal(err)
	}
	l := mustBe(level.Decode(stored))
	hit, _ := l.Ray(geom.Vec3{X: 300.5, Y: 5, Z: 0.5}, geom.Vec3{X: 300.5, Y: -3, Z: 0.5})
	if len(l.Chunks()) != 3 || len(l.Spawns()) != 1 || hit.Point.Y != 1 || l.Hash() != threeBoxes().Hash() {
		t.Errorf("it has %d chunks and the hash %s, and a ray lands at %v", len(l.Chunks()), l.Hash(), hit.Point)
	}
}

func FuzzManifest(f *testing.F) {
	small := threeBoxes()
	f.Add(small.Bytes())
	f.Add(small.Manifest())
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := level.Decode(data)
		if err != nil {
			return
		}
		if !bytes.Equal(l.Bytes(), data) {
			t.Error("it does not encode to what it was read from")
		}
		ask(l, level.Capsule{Feet: l.Bounds().Max, Radius: 0.4, Height: 1.8}, l.Bounds().Size().Scale(-1))
		if partial := level.NewPartial(l); partial != nil && partial.Load(0, small.Chunk(0).Bytes()) == nil {
			partial.Level().AppendTriangles(nil, l.Bounds())
		}
	})
}
