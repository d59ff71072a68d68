package nav_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
)

func onDemand(t testing.TB, l *level.Level, store nav.Store) world {
	t.Helper()
	mesh, err := nav.OnDemand(l, move.DefaultParams(), store)
	if err != nil {
		t.Fatal(err)
	}
	return world{l, move.DefaultParams(), mesh, nav.NewFinder(mesh)}
}

func onGround(x, z float64) geom.Vec3 { return at(x, testlevels.Ground(x, z), z) }

func TestATerrainIsCrossedInStagesWithoutBakingItWhole(t *testing.T) {
	t.Parallel()
	side := float64(sweep.Size(512, 4096))
	w := onDemand(t, testlevels.Country(side, 1, sweep.Size(15, 1000)), nil)
	if !nav.Large(w.level, w.params) {
		t.Error("it does not count as large")
	}
	from, to := onGround(-side*0.2, -10), onGround(side*0.2, 12)
	if sweep.Full() {
		from, to = onGround(-1900, -1500), onGround(1900, 1500)
		if _, err := nav.Bake(t.Context(), w.level, w.params, nil); err == nil {
			t.Error("it is baked whole")
		}
	}
	straight, length, stages := to.Sub(from).Ground().Len(), 0.0, 0
	for more := true; more; stages++ {
		path := w.find(from, to)
		if more = path.More; !more && path.Status != nav.Complete || !w.walker(t, 30).walks(path) {
			t.Fatalf("from %.1f the way is %v, or is not walked: %.1f", from, path.Status, path.Points)
		}
		from, length = path.Points[len(path.Points)-1], length+path.Length()
	}
	tiles, bytes := w.mesh.Cached()
	t.Logf("%.0f m for %.0f m in %d stages; %d tiles of %d bytes each", length, straight, stages, tiles, bytes/tiles)
	if stages < 2 || length > 1.1*straight || float64(tiles) > straight/2 {
		t.Error("want several stages, a tenth more than straight at most, and a tile for every 2 m at most")
	}
}

func TestAnUnreachableGoalOnAnEndlessFloorIsSoonGivenUp(t *testing.T) {
	t.Parallel()
	w, m := onDemand(t, level.Flat(), nil).mapped(t)
	m.Replace(nil, block(at(20, 0, -3), at(26, 3, 3)))
	for _, to := range []geom.Vec3{at(23, 3, 0), at(23, 0, 0)} {
		for _, links := range []nav.LinkKind{0, nav.AllLinks} {
			if path := w.ask(nav.Request{To: to, Links: links}); path.Status != nav.Unreachable {
				t.Errorf("the way to %v is %v", to, path.Status)
			}
		}
		if path := w.ask(nav.Request{To: to, Closest: true}); path.Status != nav.Partial || path.Points[len(path.Points)-1].Sub(to).Ground().Len() > 3.6 {
			t.Errorf("the closest way to %v is %v: %v", to, path.Status, path.Points)
		}
	}
	if path := w.find(geom.Vec3{}, at(20.1, 1, 0)); path.Status != nav.Complete || path.Length() > 20 {
		t.Errorf("the way to its side is %v: %v", path.Status, path.Points)
	}
	if tiles, _ := w.mesh.Cached(); tiles > 150 {
		t.Errorf("it took %d tiles", tiles)
	}
}

func TestASearchWithNoWayRoundEndsAtItsLimit(t *testing.T) {
	t.Parallel()
	w, m := onDemand(t, level.Flat(), nil).mapped(t)
	m.Replace(nil, block(at(0, 0, -5000), at(1, 3, 5000)))
	path := w.find(west, east)
	if tiles, _ := w.mesh.Cached(); path.Status != nav.Unreachable || tiles > 700 {
		t.Errorf("the way is %v, after %d tiles", path.Status, tiles)
	}
}

func TestASearchEndsThoughItsTilesOutgrowTheCache(t *testing.T) {
	t.Parallel()
	w, m := onDemand(t, level.Flat(), nil).mapped(t)
	m.Replace(nil, block(at(0, 0, -5000), at(1, 3, 5000)))
	w.mesh.LimitCache(150_000) // about a hundred tiles
	w.finder.Limit(4, m.Version())
	for turns := 0; w.find(west, east).Status == nav.Waiting; turns++ {
		if turns == 200 {
			t.Fatal("it is still baking")
		}
	}
}

func TestAStreamedLevelOfMeshesIsLarge(t *testing.T) {
	t.Parallel()
	const side, cell = 182, 10
	var ground []level.Triangle
	for i := range side * side {
		x, z := float64(i%side*cell), float64(i/side*cell)
		a, b, c, d := onGround(x, z), onGround(x, z+cell), onGround(x+cell, z+cell), onGround(x+cell, z)
		ground = append(ground, level.Triangle{a, b, c}, level.Triangle{a, c, d})
	}
	l, err := level.Bake(level.Source{Triangles: ground})
	if err != nil {
		t.Fatal(err)
	}
	if !nav.Large(l, move.DefaultParams()) {
		t.Errorf("a level of %d chunks would be baked whole", len(l.Chunks()))
	}
}

type memoryStore struct {
	sync.Mutex
	tiles map[nav.Key][]byte
	saves int
}

func (s *memoryStore) Load(key nav.Key) []byte {
	s.Lock()
	defer s.Unlock()
	return s.tiles[key]
}

func (s *memoryStore) Save(key nav.Key, tile []byte) {
	s.Lock()
	defer s.Unlock()
	s.tiles[key] = tile
	s.saves++
}

func TestAPathIsTheSameWhateverWasCached(t *testing.T) {
	t.Parallel()
	l, store := courtyard(t), &memoryStore{tiles: map[nav.Key][]byte{}}
	find := func(w world) nav.Path {
		w, m := w.mapped(t)
		m.Replace(nil, block(at(-5, 0, -8), at(-4.5, 2, -1)))
		return w.ask(nav.Request{From: corner, To: gallery})
	}
	first := onDemand(t, l, store)
	want, saves := find(first), store.saves
	same := func(name string, w world) {
		if got := find(w); want.Status != nav.Complete || !slices.Equal(got.Points, want.Points) || got.Work != want.Work {
			t.Errorf("%s, the path is %+v, not %+v", name, got, want)
		}
	}
	var rooms sync.WaitGroup
	shared := onDemand(t, l, store)
	for range 3 {
		rooms.Go(func() { same("from the store", shared) })
	}
	rooms.Wait()
	if store.saves != saves || saves == 0 {
		t.Errorf("it saved %d tiles, and then %d", saves, store.saves)
	}
	for _, tile := range store.tiles {
		tile[len(tile)/2]++
	}
	tiny := onDemand(t, l, store)
	tiny.mesh.LimitCache(5000)
	same("with a damaged store and little memory", tiny)
	if _, bytes := tiny.mesh.Cached(); bytes > 5000 {
		t.Errorf("the cache holds %d bytes", bytes)
	}
	var err error
	if first.mesh, err = nav.Decode(first.mesh.Bytes()); err != nil {
		t.Fatal(err)
	}
	same("once decoded", first)
}

func TestALimitedFinderWaitsOrUsesTilesThatAreNewEnough(t *testing.T) {
	t.Parallel()
	w, m := build(t, floor(0, -20, -20, 20, 20)).mapped(t)
	expect := func(version uint64, want nav.Status, points int, stale bool) {
		t.Helper()
		w.finder.Limit(0, version)
		if path := w.find(west, east); path.Status != want || len(path.Points) != points || w.finder.Stale() != stale || w.finder.Baked() != 0 {
			t.Errorf("the way is %v: %v", path.Status, path.Points)
		}
	}
	before := m.Version()
	w.find(west, east)
	expect(before, nav.Complete, 2, false)
	wall := block(at(-0.2, 0, -5), at(0.2, 3, 5))
	m.Replace(nil, wall)
	expect(before, nav.Complete, 2, true)
	expect(m.Version(), nav.Waiting, 0, false)
	m.NewFinder().Find(new(nav.Path), nav.Request{From: west, To: east})
	expect(m.Version(), nav.Complete, 4, false)
	m.Replace(wall, nil)
	expect(m.Version(), nav.Complete, 2, false)
}

// BenchmarkFirstPathOnATerrain is the first 100 m of a long walk, with nothing cached.
func BenchmarkFirstPathOnATerrain(b *testing.B) {
	l := testlevels.Country(4096, 1, 1000)
	for i := 0.0; b.Loop(); i++ {
		if path := onDemand(b, l, nil).find(onGround(-1900+37*i, 3), onGround(1900, 900)); !path.More {
			b.Fatal(path.Status)
		}
	}
}
