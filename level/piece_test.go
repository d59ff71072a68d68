package level_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

func crate(pos geom.Vec3) []level.Triangle { return level.Cuboid(geom.BoxAt(pos).Grow(at(1, 1, 1))) }

func pieced() level.Source {
	rocking := geom.Curve{{}, {Time: 1, Placement: geom.Placement{Yaw: 1}, Tilt: geom.Tilt{X: 0.3, Z: -0.9}}, {Time: 2, Tilt: geom.Tilt{X: 2 * math.Pi}}}
	return level.Source{
		Triangles: crate(at(0, 0, 0)),
		Platforms: []level.Platform{
			{Triangles: crate(at(0, 0, 0)), Path: geom.Curve{{}}, Surface: level.Surface{OneWay: true}},
			{Triangles: crate(at(3, 1, 0)), Path: rocking},
		},
		Pieces: []level.Piece{
			{Name: "bridge", Triangles: crate(at(9, -4, 0))},
			{Name: "hut", Prefab: true, Triangles: crate(at(50, 0, 0)), Surface: level.Surface{Slippery: 0.5}},
			{Triangles: crate(at(0, 0, 5)), Surface: level.Surface{OneWay: true, Conveyor: at(1, 2, 3)}},
		},
	}
}

func mustBake(t testing.TB, src level.Source) *level.Level {
	t.Helper()
	l, err := level.Bake(src)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestPiecesSurfacesAndTiltsAreBaked(t *testing.T) {
	src := pieced()
	l, err := level.Decode(mustBake(t, src).Bytes())
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range src.Pieces {
		if got := l.Pieces()[i]; got.Name != want.Name || got.Prefab != want.Prefab || got.Surface != want.Surface || got.Shape.Bounds() != bake(t, want.Triangles...).Bounds() {
			t.Errorf("piece %d is %+v", i, got)
		}
	}
	for i, want := range src.Platforms {
		if got := l.Platforms()[i]; got.Surface != want.Surface || !reflect.DeepEqual(got.Path, want.Path) {
			t.Errorf("platform %d is %+v", i, got)
		}
	}
	if i, ok := l.PieceNamed("hut"); i != 1 || !ok {
		t.Errorf("the hut is piece %d, %v", i, ok)
	}
	if _, ok := l.PieceNamed(""); ok {
		t.Error("a part with no name was found by it")
	}
	if want := (geom.Box{Min: at(-1, -5, -1), Max: at(10, 1, 6)}); l.Bounds() != want {
		t.Errorf("the bounds are %v, want %v: with the parts, and without the prefab", l.Bounds(), want)
	}
}

func TestBadPiecesAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*level.Source){
		"has that name":     func(s *level.Source) { s.Pieces[1].Name = "bridge" },
		"needs a name":      func(s *level.Source) { s.Pieces[1].Name = "" },
		"no solid triangle": func(s *level.Source) { s.Pieces[0].Triangles = nil },
		"slippery must be":  func(s *level.Source) { s.Pieces[0].Surface.Slippery = math.NaN() },
		"conveyor's":        func(s *level.Source) { s.Platforms[0].Surface.Conveyor.X = 101 },
		"does not end as":   func(s *level.Source) { s.Platforms[1].Path[2].Tilt.X = 1 },
		"within a million":  func(s *level.Source) { s.Platforms[1].Path[1].Tilt.Z = math.Inf(1) },
		"over the limit":    func(s *level.Source) { s.Pieces = make([]level.Piece, level.MaxPieces+1) },
	} {
		src := pieced()
		spoil(&src)
		if _, err := level.Bake(src); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
}

func TestTheTreeOfPartsFindsWhatAScanDoes(t *testing.T) {
	d, src := newDice(5), level.Source{}
	for i := range 400 {
		src.Pieces = append(src.Pieces, level.Piece{Triangles: crate(d.vec(20))})
		if i%9 == 0 {
			src.Pieces[i].Name, src.Pieces[i].Prefab = string(rune('A'+i)), true
		}
	}
	l := mustBake(t, src)
	for range 200 {
		box := geom.BoxAt(d.vec(20)).Include(d.vec(20))
		var got, want []int
		l.PartsIn(box, func(i int) { got = append(got, i) })
		for i, p := range l.Pieces() {
			if !p.Prefab && p.Shape.Bounds().Overlaps(box) {
				want = append(want, i)
			}
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Fatalf("in %v it finds %v, want %v", box, got, want)
		}
	}
}

func TestATiltedShapeAnswersAsIfBakedThatWay(t *testing.T) {
	d, hits := newDice(6), 0
	shape := bake(t, d.soup(60)...)
	for range 40 {
		lean := d.vec(4)
		placed := level.Placed{Shape: shape, Frame: geom.Frame{Placement: geom.Placement{Pos: d.vec(3), Yaw: lean.Y}, Tilt: geom.Tilt{X: lean.X, Z: lean.Z + 0.1}}}
		triangles := slices.Clone(shape.Triangles())
		for i, tri := range triangles {
			triangles[i] = level.Triangle{placed.World(tri[0]), placed.World(tri[1]), placed.World(tri[2])}
		}
		baked := bake(t, triangles...)
		for range 100 {
			c, delta := level.Capsule{Feet: d.vec(9).Add(at(0.013, 0.017, 0.019)), Radius: 0.4, Height: 1.8}, d.vec(8)
			got, ok := placed.Sweep(c, delta)
			want, wantOK := baked.Sweep(c, delta)
			if ok != wantOK || math.Abs(got.Fraction-want.Fraction) > 1e-6 || got.Fraction > 0 && got.Normal.Sub(want.Normal).Len() > 1e-3 {
				t.Fatalf("%+v by %v meets %+v, want %+v", c, delta, got, want)
			}
			if ok {
				hits++
			}
			sunk, _ := placed.Overlap(c)
			if want, _ := baked.Overlap(c); math.Abs(sunk.Depth-want.Depth) > 1e-9 {
				t.Fatalf("%+v is sunk by %+v, want %+v", c, sunk, want)
			}
			got, _ = placed.Ray(c.Feet, c.Feet.Add(delta))
			if want, _ := baked.Ray(c.Feet, c.Feet.Add(delta)); got.Point.Sub(want.Point).Len() > 1e-9 {
				t.Fatalf("a ray meets %+v, want %+v", got, want)
			}
		}
	}
	if hits < 400 {
		t.Errorf("only %d sweeps hit anything", hits)
	}
}

func FuzzPieces(f *testing.F) {
	src := pieced()
	f.Add(mustBake(f, src).Bytes())
	src.Platforms = nil
	f.Add(mustBake(f, src).Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := level.Decode(data)
		if err != nil {
			return
		}
		parts := 0
		l.PartsIn(l.Bounds(), func(int) { parts++ })
		for _, p := range l.Pieces() {
			if !p.Prefab {
				parts--
			}
			if err := p.Surface.Validate(); err != nil {
				t.Fatal(err)
			}
		}
		if parts != 0 {
			t.Fatalf("the tree has %d parts too many", parts)
		}
		for _, p := range l.Platforms() {
			for tick := int64(0); tick < 120; tick += 7 {
				if corner := p.FrameAt(tick, 60).World(p.Shape.Bounds().Max); !p.Reach.Contains(corner) {
					t.Fatalf("at tick %d, %v is outside %v", tick, corner, p.Reach)
				}
			}
		}
	})
}
