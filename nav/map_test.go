package nav_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
)

// mapped returns the world with a new map of its mesh, which its finder then searches.
func (w world) mapped(t testing.TB) (world, *nav.Map) {
	t.Helper()
	m, err := nav.NewMap(w.mesh, w.level, w.params)
	if err != nil {
		t.Fatal(err)
	}
	w.finder = m.NewFinder()
	return w, m
}

func fromSource(t testing.TB, src level.Source) (world, *nav.Map) {
	t.Helper()
	l, err := level.Bake(src)
	if err != nil {
		t.Fatal(err)
	}
	return newWorld(t, l, move.DefaultParams()).mapped(t)
}

func (w world) ask(r nav.Request) (path nav.Path) {
	w.finder.Find(&path, r)
	return path
}

func block(lo, hi geom.Vec3) *nav.Change {
	return nav.Solid{Triangles: level.Cuboid(geom.Box{Min: lo, Max: hi})}.Change()
}

var west, east = at(-10, 0, 0), at(10, 0, 0)

func TestAMapWithNoChangesAgreesWithItsMesh(t *testing.T) {
	t.Parallel()
	whole := newWorld(t, courtyard(t), move.DefaultParams())
	lazy := whole
	lazy.mesh, _ = nav.OnDemand(whole.level, whole.params, nil)
	for _, w := range []world{whole, lazy} {
		w, _ = w.mapped(t)
		for _, r := range requests(whole.mesh, 40) {
			if got, want := w.mustWalk(t, r.From, r.To), whole.ask(r); got.Length() > 1.15*want.Length()+0.1 {
				t.Errorf("from %.2f to %.2f is %.2f m, and %.2f on the mesh", r.From, r.To, got.Length(), want.Length())
			}
		}
		for _, r := range []nav.Request{{To: at(7, 6, 0)}, {To: at(7, 6, 0), Closest: true}, {To: at(30, 0, 0)}, {To: at(30, 0, 0), Closest: true}, {To: at(-6.05, 1, 0)}} {
			r.From = corner
			got, want := w.ask(r), whole.ask(r)
			if got.Status != want.Status || len(want.Points) > 0 && got.Points[len(got.Points)-1].Sub(want.Points[len(want.Points)-1]).Len() > 0.3 {
				t.Errorf("to %v is %v %v, and on the mesh %v %v", r.To, got.Status, got.Points, want.Status, want.Points)
			}
		}
	}
}

func TestPathsFollowASolidOnEveryKindOfMesh(t *testing.T) {
	t.Parallel()
	ground := floor(0, -20, -20, 20, 20)
	baked := build(t, ground)
	lazy, imported := baked, baked
	lazy.mesh, _ = nav.OnDemand(baked.level, baked.params, nil)
	imported.mesh, _ = nav.Import(floor(0, -15, -7, 15, 7), baked.params)
	for name, base := range map[string]world{"baked": baked, "on demand": lazy, "imported": imported} {
		t.Run(name, func(t *testing.T) {
			w, m := base.mapped(t)
			other, _ := base.mapped(t)
			wall := block(at(-0.2, 0, -5), at(0.2, 3, 5))
			m.Replace(nil, wall)
			w.level = newLevel(t, ground, box(at(-0.2, 0, -5), at(0.2, 3, 5)))
			if path := w.mustWalk(t, west, east); path.Length() < 22 || path.Length() > 24 {
				t.Errorf("the way round is %v", path.Points)
			}
			if path := other.find(west, east); len(path.Points) != 2 {
				t.Errorf("another map of the mesh has %v", path.Points)
			}
			// An imported mesh has no way round this.
			long := block(at(-0.2, 0, -9), at(0.2, 3, 9))
			m.Replace(wall, long)
			if path := w.find(west, east); (path.Status == nav.Unreachable) != (name == "imported") {
				t.Errorf("the way round a longer wall is %v", path.Status)
			}
			m.Replace(long, nil)
			if path := w.find(west, east); len(path.Points) != 2 {
				t.Errorf("with the wall gone, the way is %v", path.Points)
			}
		})
	}
}

func TestSolidsAreWalkedOnEvenBeyondTheLevel(t *testing.T) {
	t.Parallel()
	w, m := build(t, floor(0, -5, -5, 5, 5)).mapped(t)
	pier, step := box(at(4, -1, -1), at(40, 0, 1)), box(at(30, 0, -1), at(40, 0.3, 1))
	m.Replace(nil, nav.Solid{Triangles: pier}.Change())
	m.Replace(nil, nav.Solid{Shape: newLevel(t, step)}.Change())
	w.level = newLevel(t, floor(0, -5, -5, 5, 5), pier, step)
	w.mustWalk(t, geom.Vec3{}, at(35, 0.3, 0))
}

func TestAOneWaySolidIsAFloorAndNoWall(t *testing.T) {
	t.Parallel()
	w, m := build(t, floor(0, -12, -2, 12, 2)).mapped(t)
	m.Replace(nil, nav.Solid{Triangles: level.Cuboid(geom.Box{Min: at(-1, 0, -3), Max: at(1, 1.5, 3)}), OneWay: true}.Change())
	if through, top := w.find(west, east), w.find(at(0, 1.5, -1), at(0, 1.5, 1)); len(through.Points) != 2 || top.Status != nav.Complete || top.Points[0].Y != 1.5 {
		t.Errorf("through it is %v, and along its top %v", through, top)
	}
}

func TestAConveyorAndIceAreSteppedOnto(t *testing.T) {
	t.Parallel()
	w, _ := fromSource(t, level.Source{Triangles: floor(0, -12, -2, 12, 2), Pieces: []level.Piece{
		{Triangles: box(at(-4, 0, -2), at(-1, 0.3, 2)), Surface: level.Surface{Conveyor: at(1, 0, 0)}},
		{Triangles: box(at(1, 0, -2), at(4, 0.3, 2)), Surface: level.Surface{Slippery: 0.5}},
	}})
	w.mustWalk(t, west, east)
}

func TestPathsFollowDoorsAndParts(t *testing.T) {
	t.Parallel()
	slab := level.Cuboid(geom.Box{Min: at(-0.1, 0, -2), Max: at(0.1, 3, 2)})
	src := level.Source{
		Triangles: floor(0, -12, -2, 12, 2),
		Platforms: []level.Platform{{Name: "door", Triangles: slab, Driven: true, Path: geom.Curve{{}, {Time: 1, Placement: geom.Placement{Pos: at(0, 3, 0)}}}}},
		Pieces:    []level.Piece{{Name: "wall", Triangles: box(at(5, 0, -2), at(6, 3, 2))}},
	}
	w, m := fromSource(t, src)
	expect := func(to geom.Vec3, want nav.Status) {
		t.Helper()
		if got := w.find(west, to).Status; got != want {
			t.Errorf("the way to %v is %v", to, got)
		}
	}
	expect(at(3, 0, 0), nav.Unreachable)
	if boxes := m.SetDoor(1, 1); len(boxes) != 2 || m.SetDoor(1, 1) != nil {
		t.Errorf("the door moved in %v", boxes)
	}
	expect(at(3, 0, 0), nav.Complete)
	expect(east, nav.Unreachable)
	m.Replace(nil, nav.Removal(w.level, 0))
	expect(east, nav.Complete)
	m.SetDoor(1, 0.3)
	expect(east, nav.Unreachable)

	src.Markers = []level.Marker{{Name: "door", Extras: `{"nav_ignore": true}`}}
	w, _ = fromSource(t, src)
	expect(at(3, 0, 0), nav.Complete)
}

func TestPathsFollowTheCharactersSize(t *testing.T) {
	t.Parallel()
	// The middle gap is 1.4 m wide, the one at z = -8 is 0.7 m, and the far end is open.
	w, _ := build(t, floor(0, -12, -12, 12, 20), wall(0, -12, 0, -8.35), wall(0, -7.65, 0, -0.7), wall(0, 0.7, 0, 15)).mapped(t)
	for radius, want := range map[float64]float64{0.2: -8, 0.4: 0, 0.78: 16} {
		p := w.params
		p.Radius, p.CrouchHeight = radius, p.Height
		path, c := w.ask(nav.Request{From: at(-5, 0, -8), To: at(5, 0, -8), Params: &p}), world{level: w.level, params: p}.walker(t, 30)
		if path.Status != nav.Complete || !c.walks(path) || math.Abs(path.Points[len(path.Points)/2].Z-want) > 1 {
			t.Errorf("with a radius of %g, the way is %v", radius, path.Points)
		}
	}
	if path := w.ask(nav.Request{From: west, To: east, Params: new(move.Params)}); path.Status != nav.OffMesh {
		t.Errorf("with bad parameters, it is %v", path.Status)
	}
}

func TestAreasAreAvoidedByTheirCost(t *testing.T) {
	t.Parallel()
	w, m := fromSource(t, level.Source{Triangles: floor(0, -20, -20, 20, 20), Markers: []level.Marker{
		{Name: "bog", Placement: geom.Placement{Yaw: 0.2}, Box: geom.Box{Min: at(-3, 0, -5), Max: at(3, 1, 5)}, Extras: `{"nav_area": "mud", "nav_cost": 4}`},
	}})
	for _, c := range []struct {
		costs       nav.Costs
		from, to    geom.Vec3
		least, most float64
	}{
		{nav.Costs{}, west, east, 22, 25},
		{nav.Costs{{Area: "mud", PerMetre: 1}}, west, east, 20, 20.01},
		{nav.Costs{{Area: "mud", PerMetre: 1.1}}, west, east, 20, 20.3},
		{nav.Costs{{Area: "mud", PerMetre: nav.Banned}}, west, east, 22, 25},
		{nav.Costs{{Area: "mud", PerMetre: nav.Banned}}, at(2, 0, 0), east, 8, 8.3},
		{nav.Costs{}, west, at(-2, 0, 0), 8, 8.3},
	} {
		if path := w.ask(nav.Request{From: c.from, To: c.to, Costs: c.costs}); path.Status != nav.Complete || path.Length() < c.least || path.Length() > c.most {
			t.Errorf("with %v, the way is %v: %.2f", c.costs[0], path.Status, path.Points)
		}
	}
	if path := w.ask(nav.Request{From: west, Costs: nav.Costs{{Area: "mud", PerMetre: nav.Banned}}}); path.Status != nav.Unreachable {
		t.Errorf("the way into a banned area is %v", path.Status)
	}
	road, err := nav.Area{Name: "road", Box: geom.Box{Min: at(-15, 0, 12), Max: at(15, 0, 14)}, PerMetre: 0.3}.Change()
	if err != nil {
		t.Fatal(err)
	}
	m.Replace(nil, road)
	path := w.find(at(-15, 0, 9), at(15, 0, 9))
	if !slices.ContainsFunc(path.Points, func(p geom.Vec3) bool { return p.Z > 11.9 }) {
		t.Errorf("the way %v misses the road", path.Points)
	}
}

func TestBadAreasLinksAndMarkersGetAnError(t *testing.T) {
	t.Parallel()
	nan := at(math.NaN(), 0, 0)
	for _, bad := range []interface{ Change() (*nav.Change, error) }{
		nav.Area{PerMetre: 0.01}, nav.Area{PerMetre: math.NaN()}, nav.Area{Box: geom.Box{Min: east}}, nav.Area{Box: geom.Box{Max: nan}},
		nav.Link{}, nav.Link{Kind: nav.Jump | nav.Drop}, nav.Link{Kind: nav.Lift}, nav.Link{Kind: nav.Custom, To: nan}, nav.Link{Kind: nav.Custom, Cost: -1},
	} {
		if _, err := bad.Change(); err == nil {
			t.Errorf("%+v is accepted", bad)
		}
	}
	for _, extras := range []string{`{"nav_link": "rope"}`, `{"nav_link": "jump"}`, `{"nav_link": "jump", "nav_to": "nowhere"}`, `{"nav_area": "a", "nav_cost": -5}`} {
		l, _ := level.Bake(level.Source{Triangles: floor(0, 0, 0, 4, 4), Markers: []level.Marker{{Extras: extras}}})
		mesh, _ := nav.OnDemand(l, move.DefaultParams(), nil)
		if m, err := nav.NewMap(mesh, l, move.DefaultParams()); m == nil || err == nil {
			t.Errorf("%s gives %v", extras, err)
		}
	}
}

func TestQueriesAgreeOnAMeshAndAMap(t *testing.T) {
	t.Parallel()
	whole := build(t, floor(0, -20, -20, 20, 20), wall(0, -20, 0, 5), box(at(-9, 0, 3), at(-6, 3, 6)))
	mapped, _ := whole.mapped(t)
	for _, w := range []world{whole, mapped} {
		f := w.finder
		if ray := f.Ray(nav.Request{From: west, To: east}); ray.Status != nav.Partial || math.Abs(ray.End.X+0.5) > 0.11 || ray.Normal != (geom.Vec2{X: -1}) {
			t.Errorf("at the wall, the ray is %+v", ray)
		}
		for path, i := w.find(west, east), 1; i < len(path.Points); i++ {
			if ray := f.Ray(nav.Request{From: path.Points[i-1], To: path.Points[i]}); ray.Status != nav.Complete {
				t.Errorf("along a path, the ray is %+v", ray)
			}
		}
		if p, status := f.Nearest(nav.Request{From: at(23, 0, 1), Reach: 5}); status != nav.Complete || p.Sub(at(19.8, 0, 1)).Len() > 0.3 {
			t.Errorf("the nearest point is %v, %v", p, status)
		}
		if _, status := f.Nearest(nav.Request{From: at(23, 0, 1)}); status != nav.OffMesh {
			t.Errorf("out of reach, it is %v", status)
		}
		var sum geom.Vec3
		for seed := range uint64(200) {
			p, status := f.Random(nav.Request{From: at(-3, 0, -3)}, 7, seed)
			if sum = sum.Add(p); status != nav.Complete || p.X > 0 || p.Y != 0 || p.Sub(at(-3, 0, -3)).Len() > 7.001 {
				t.Fatalf("a random point is %v, %v", p, status)
			}
		}
		if mean := sum.Scale(1.0 / 200); mean.Sub(at(-4.7, 0, -3)).Len() > 0.7 {
			t.Errorf("random points average %v", mean)
		}
	}
}
