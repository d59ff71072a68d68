package level_test

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

var (
	slab  = geom.Box{Min: at(-1, -0.2, -2), Max: at(3, 0, 1)}
	swing = geom.Curve{{}, {Time: 1, Placement: geom.Placement{Yaw: 2}}}
)

func furniture() level.Source {
	return level.Source{
		Triangles: []level.Triangle{unit},
		Platforms: []level.Platform{
			{Name: "lift", Triangles: level.Cuboid(slab), Path: level.Shuttle(at(0, 0, 0), at(1, 4, 0), 2, 1)},
			{Triangles: level.Cuboid(slab), Path: level.Spin(at(9, 0, 0), -7.3)},
			{Triangles: level.Cuboid(slab), Path: geom.Curve{{Placement: geom.Placement{Yaw: 1}}}},
			{Name: "door", Triangles: level.Cuboid(slab), Path: swing, Driven: true},
		},
		Markers: []level.Marker{
			{Name: "pad", Placement: geom.Placement{Pos: at(1, 2, 3), Yaw: 0.5}, Box: slab, Extras: `{"push":[0,9,1],"say":"h\u00e9"}`},
			{Name: "pad"},
		},
	}
}

func furnished(t testing.TB) *level.Level {
	l, err := level.Bake(furniture())
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestPlatformsAndMarkersSurviveBaking(t *testing.T) {
	src := furniture()
	l, err := level.Decode(furnished(t).Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(l.Markers(), src.Markers) || len(l.Platforms()) != len(src.Platforms) {
		t.Fatalf("markers %v, %d platforms", l.Markers(), len(l.Platforms()))
	}
	for i, s := range l.Platforms() {
		p := src.Platforms[i]
		if s.Name != p.Name || s.Driven != p.Driven || !slices.Equal(s.Path, p.Path) || !reflect.DeepEqual(s.Shape, bake(t, p.Triangles...)) {
			t.Errorf("platform %d became %+v", i, s)
		}
	}
	if _, hit := l.Ray(at(2, 1, -1), at(2, -1, -1)); hit || l.Bounds() != bake(t, unit).Bounds() {
		t.Error("the static level includes a platform")
	}
	first, found := l.Marker("pad")
	if _, partly := l.Marker("pa"); !found || partly || first != src.Markers[0] {
		t.Errorf("found %+v", first)
	}
}

func TestALoopingPlatformRepeatsAtAnyTick(t *testing.T) {
	platforms := furnished(t).Platforms()
	lift, still, door := platforms[0], platforms[2], platforms[3]
	for tick, want := range map[int64]float64{0: 0, 60: 0, 120: 2, 180: 4, 240: 4, 300: 2, 360: 0, -60: 2, -150: 4} {
		if got := lift.At(tick, 60).Pos.Y; got != want {
			t.Errorf("at tick %d the height is %v, want %v", tick, got, want)
		}
	}
	for tick := range int64(360) {
		if now, later := lift.At(tick, 60), lift.At(tick+360<<39, 60); now != later {
			t.Fatalf("tick %d: %v, but %v much later", tick, now, later)
		}
	}
	if still.At(77, 60).Yaw != 1 || door.At(30, 60) != (geom.Placement{}) {
		t.Error("a platform that should rest has moved")
	}
	if got := platforms[1].At(73, 40).Yaw; math.Abs(got+math.Pi/2) > 1e-12 {
		t.Errorf("a quarter of the period backwards gives yaw %v", got)
	}
}

func TestReachHoldsTheWholePath(t *testing.T) {
	platforms := furnished(t).Platforms()
	for i, s := range platforms {
		for _, k := range geom.Sample(s.Path.Duration(), 200, s.Path.At) {
			for _, tri := range s.Shape.Triangles() {
				if p := k.World(tri[1]); !s.Reach.Contains(p) {
					t.Fatalf("platform %d reaches %v, outside %v", i, p, s.Reach)
				}
			}
		}
	}
	if size := platforms[0].Reach.Size(); size.Sub(at(5, 4.2, 3)).Len() > 1e-5 {
		t.Errorf("the lift's reach is loose: %v", size)
	}
}

func TestAShuttleNeverJerks(t *testing.T) {
	path := level.Shuttle(at(0, 0, 0), at(1, 0, 0), 1, 0)
	before := 0.0
	for i, k := range path[1:] {
		speed := (k.Pos.X - path[i].Pos.X) / (k.Time - path[i].Time)
		if !(math.Abs(speed-before) < 0.1) {
			t.Fatalf("key %d: from %v to %v m/s", i, before, speed)
		}
		before = speed
	}
}

func TestACuboidFacesOutwards(t *testing.T) {
	area := 0.0
	for _, tri := range level.Cuboid(slab) {
		area += tri.Area()
		if tri.Normal().Dot(tri[0].Sub(slab.Center())) <= 0 {
			t.Errorf("%v faces inwards", tri)
		}
	}
	if math.Abs(area-26.8) > 1e-9 {
		t.Errorf("the area is %v", area)
	}
}

func TestBakeRefusesBadPlatformsAndMarkers(t *testing.T) {
	for want, spoil := range map[string]func(*level.Source){
		`platform 3 ("door"): the path loops but`: func(s *level.Source) { s.Platforms[3].Driven = false },
		`platform 3 ("lift"): another platform`:   func(s *level.Source) { s.Platforms[3].Name = "lift" },
		`("lift"): no solid triangle`:             func(s *level.Source) { s.Platforms[0].Triangles = nil },
		"path: a curve needs 1 to":                func(s *level.Source) { s.Platforms[0].Path = nil },
		"path: key 1 is at 0 s":                   func(s *level.Source) { s.Platforms[0].Path = level.Spin(at(0, 0, 0), 0) },
		"1024 platforms":                          func(s *level.Source) { s.Platforms = make([]level.Platform, 1024) },
		"16385 markers":                           func(s *level.Source) { s.Markers = make([]level.Marker, level.MaxMarkers+1) },
		"the name takes 256 bytes":                func(s *level.Source) { s.Markers[0].Name = strings.Repeat("x", 256) },
		"the extras take 16385 bytes":             func(s *level.Source) { s.Markers[0].Extras = strings.Repeat(" ", level.MaxExtras+1) },
		"not a JSON object":                       func(s *level.Source) { s.Markers[0].Extras = "{speed: 3}" },
		`marker 1 ("pad"): the box's Min`:         func(s *level.Source) { s.Markers[1].Box.Min.Y = 1 },
		"the yaw is not finite":                   func(s *level.Source) { s.Markers[1].Yaw = math.NaN() },
	} {
		src := furniture()
		spoil(&src)
		if _, err := level.Bake(src); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDecodeRefusesBadPlatformsAndMarkers(t *testing.T) {
	good, plain := furnished(t).Bytes(), bake(t, unit).Bytes()
	for size := len(plain) + 1; size < len(good); size++ {
		if _, err := level.Decode(good[:size]); err == nil {
			t.Fatalf("accepted the first %d of %d bytes", size, len(good))
		}
	}
	oneKey := append([]byte{1, 0, 0, 1}, make([]byte, 40)...)
	for want, data := range map[string][]byte{
		"the body count is cut short": append(plain, 0, 0),
		"the driven flag is 2":        bytes.Replace(good, []byte("door\x01"), []byte("door\x02"), 1),
		"platform 3: the path lo":     bytes.Replace(good, []byte("door\x01"), []byte("door\x00"), 1),
		"platform 3: another":         bytes.Replace(good, []byte("door"), []byte("lift"), 1),
		"marker 0: the extras":        bytes.Replace(good, []byte(`{"push`), []byte(`["push`), 1),
		// A shape cannot have platforms of its own.
		"2 bytes follow the end": slices.Concat(plain, oneKey, []byte{byte(len(plain) + 2)}, plain, []byte{0, 0, 0}),
	} {
		if _, err := level.Decode(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
