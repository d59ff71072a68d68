package level_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

var unit = level.Triangle{at(0, 0, 0), at(0, 0, 1), at(1, 0, 0)}

func TestBakeSaysWhatIsWrongAndWhere(t *testing.T) {
	line := level.Triangle{at(0, 0, 0), at(0.1, 0.2, 0.3), at(0.3, 0.6, 0.9)}
	for want, src := range map[string]level.Source{
		"no solid triangle: 0 given":                    {},
		"no solid triangle: 2 given":                    {Triangles: []level.Triangle{{}, line}},
		"triangle 1, corner 2: (0, NaN, 0) is not":      {Triangles: []level.Triangle{unit, {2: at(0, math.NaN(), 0)}}},
		"triangle 0, corner 0: (-2e+06, 0, 0) is over ": {Triangles: []level.Triangle{{at(-2e6, 0, 0)}}},
		"spawn 0: (+Inf, 0, 0) is not finite":           {Triangles: []level.Triangle{unit}, Spawns: []level.Spawn{{Pos: at(math.Inf(1), 0, 0)}}},
		"spawn 1: the yaw is not finite":                {Triangles: []level.Triangle{unit}, Spawns: []level.Spawn{{}, {Yaw: math.NaN()}}},
	} {
		if _, err := level.Bake(src); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBakeKeepsExactlyTheTrianglesWithArea(t *testing.T) {
	src := append(newDice(1).soup(500), level.Triangle{}, level.Triangle{unit[0], unit[1], unit[1]})
	l := bake(t, src...)
	want := slices.DeleteFunc(slices.Clone(src), func(tri level.Triangle) bool { return tri.Area() < 1e-12 })
	if len(want) == len(src) || len(l.Triangles()) != len(want) {
		t.Fatalf("kept %d of %d, want %d", len(l.Triangles()), len(src), len(want))
	}
	bounds := geom.BoxAt(want[0][0])
	for _, tri := range want {
		bounds = bounds.Include(tri[0]).Include(tri[1]).Include(tri[2])
		if !slices.Contains(l.Triangles(), tri) {
			t.Fatalf("lost %v", tri)
		}
	}
	if l.Bounds() != bounds {
		t.Errorf("bounds %v, want %v", l.Bounds(), bounds)
	}
}

func TestLopsidedSourcesBake(t *testing.T) {
	var nested []level.Triangle
	for size := 1e6; size > 1e-60; size /= 1.5 {
		nested = append(nested, level.Triangle{at(size, 0, 0), at(size, 0, 1), at(size, 1, 0)})
	}
	for _, src := range [][]level.Triangle{nested, slices.Repeat([]level.Triangle{unit}, 5000)} {
		l := bake(t, src...)
		from, to := at(-1, 1, 0.2), at(1, -0.5, 0.2)
		want, _ := l.BruteRay(from, to)
		if got, ok := l.Ray(from, to); !ok || got != want || len(l.Triangles()) != len(src) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func sample(t testing.TB) *level.Level {
	l, err := level.Bake(level.Source{Triangles: newDice(2).soup(24), Spawns: []level.Spawn{{Pos: at(1, 2, 3), Yaw: 0.1}}})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestADecodedLevelIsTheSameLevel(t *testing.T) {
	l := sample(t)
	data := l.Bytes()
	if !bytes.Equal(data, sample(t).Bytes()) {
		t.Error("two bakes differ")
	}
	if want := fmt.Sprintf("%x", sha256.Sum256(data)); l.Hash().String() != want {
		t.Errorf("hash %v, want %v", l.Hash(), want)
	}
	decoded, err := level.Decode(data)
	clear(data)
	if err != nil || !reflect.DeepEqual(decoded, l) || decoded.Spawns()[0] != (level.Spawn{Pos: at(1, 2, 3), Yaw: 0.1}) {
		t.Errorf("decoded to something else: %v", err)
	}
}

func TestSharedVerticesAreStoredOnce(t *testing.T) {
	var grid []level.Triangle
	for i := range 2500 {
		x, z := float64(i%50), float64(i/50)
		grid = append(grid,
			level.Triangle{at(x, 0, z), at(x, 0, z+1), at(x+1, 0, z)},
			level.Triangle{at(x+1, 0, z+1), at(x+1, 0, z), at(x, 0, z+1)})
	}
	// Half a vertex of float32s and three short indices.
	if size := len(bake(t, grid...).Bytes()); size > 11*len(grid) {
		t.Errorf("%d bytes for %d triangles", size, len(grid))
	}
}

func TestDecodeRefusesBadBytes(t *testing.T) {
	good := sample(t).Bytes()
	for size := range good {
		if _, err := level.Decode(good[:size]); err == nil {
			t.Fatalf("accepted the first %d of %d bytes", size, len(good))
		}
	}
	many := slices.Repeat([]level.Triangle{unit}, 100)
	for want, data := range map[string][]byte{
		"not a baked level":         []byte("<!doctype html>"),
		"baked as version 9":        []byte("GAITLEVEL\x09\x04"),
		"3 bytes wide":              []byte("GAITLEVEL\x01\x03"),
		"the data is cut short":     binary.AppendUvarint([]byte("GAITLEVEL\x01\x04"), 1<<23),
		"1 bytes follow the end":    append(littered(t).Bytes(), 0),
		"the body count is 0":       append(furnished(t).Bytes(), 0),
		"is not finite":             level.Encode([]level.Triangle{{unit[0], unit[1], at(math.Inf(1), 0, 0)}}, nil, nil),
		"triangle 1 has no area":    level.Encode([]level.Triangle{unit, {}}, nil, nil),
		"a split of the tree is 0":  level.Encode(many, []int{0}, nil),
		"the tree is over 64 deep":  level.Encode(many, slices.Repeat([]int{1}, 96), nil),
		"spawn 0: the yaw is not f": level.Encode(many[:1], nil, []level.Spawn{{Yaw: math.NaN()}}),
	} {
		if _, err := level.Decode(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheDeepestTreeThatDecodesCanBeSearched(t *testing.T) {
	var splits []int
	for count := 67; count > 4; count-- {
		splits = append(splits, count-1)
	}
	l, err := level.Decode(level.Encode(slices.Repeat([]level.Triangle{unit}, 67), splits, nil))
	if err != nil {
		t.Fatal(err)
	}
	_, ray := l.Ray(at(0.2, 1, 0.2), at(0.2, -1, 0.2))
	_, overlap := l.Overlap(level.Capsule{Feet: at(0, -0.1, 0), Radius: 1})
	if !ray || !overlap {
		t.Errorf("ray %v, overlap %v", ray, overlap)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(level.Flat().Bytes())
	f.Add(sample(f).Bytes())
	f.Add(furnished(f).Bytes())
	f.Add(littered(f).Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := level.Decode(data)
		if err != nil {
			return
		}
		src := level.Source{Triangles: l.Triangles(), Spawns: l.Spawns(), Markers: l.Markers(), Bodies: l.Bodies()}
		for _, s := range l.Platforms() {
			src.Platforms = append(src.Platforms, level.Platform{Name: s.Name, Triangles: s.Shape.Triangles(), Path: s.Path, Driven: s.Driven})
			if f := s.At(1<<40, 60); !s.Reach.Contains(f.World(s.Shape.Bounds().Min)) {
				t.Fatalf("at %v it is outside %v", f, s.Reach)
			}
		}
		for _, m := range l.Markers() {
			m.Text("say")
			m.Vec3("push")
		}
		if _, err := level.Bake(src); err != nil {
			t.Fatalf("decoded what cannot be baked: %v", err)
		}
		c := level.Capsule{Feet: l.Bounds().Min, Radius: 0.4, Height: 1.8}
		if hit, _ := l.Sweep(c, l.Bounds().Size()); !hit.Normal.Finite() || !(hit.Fraction <= 1) {
			t.Fatalf("%+v", hit)
		}
		l.Ray(l.Bounds().Min, l.Bounds().Max)
		l.Overlap(c)
	})
}
