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
	ball  = level.Shape{Kind: level.SphereShape, Radius: 0.3}
	spike = level.Shape{Kind: level.HullShape, Points: []geom.Vec3{{}, {X: 1}, {Y: 1}, {Z: 1}}}
)

func compound(parts ...level.Part) level.Shape {
	return level.Shape{Kind: level.CompoundShape, Parts: parts}
}

// litter has every kind of shape, and each option both set and unset.
func litter() []level.Body {
	return []level.Body{
		{Name: "ball", Kind: "football", Pos: at(1, 2, 3)},
		{Name: "rock", Rot: geom.Quat{Y: 0.6, W: 0.8}, Shape: spike, Mass: new(30.0), Friction: new(0.0), Bounce: new(0.1), Layer: new(0), Sensor: new(false)},
		{Shape: ball, Damping: new(0.2), SpinDamping: new(0.3), GravityScale: new(-1.0), Layer: new(14), Sensor: new(true), Fixed: new(true)},
		{Shape: compound(
			level.Part{Shape: level.Shape{Kind: level.BoxShape, Size: at(1, 2, 3)}, Pos: at(0, 1, 0)},
			level.Part{Shape: level.Shape{Kind: level.CapsuleShape, Radius: 0.1, Height: 1}, Rot: geom.Quat{X: 1}},
		)},
	}
}

func withBodies(bodies ...level.Body) (*level.Level, error) {
	return level.Bake(level.Source{Triangles: []level.Triangle{unit}, Bodies: bodies})
}

func littered(t testing.TB) *level.Level {
	l, err := withBodies(litter()...)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestBodiesSurviveBaking(t *testing.T) {
	for _, src := range []level.Source{{Triangles: []level.Triangle{unit}}, furniture()} {
		bare, err := level.Bake(src)
		if err != nil {
			t.Fatal(err)
		}
		src.Bodies = litter()
		l, err := level.Bake(src)
		if err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(l.Bodies(), src.Bodies) || !slices.Equal(l.Markers(), src.Markers) {
			t.Errorf("bodies %+v, markers %v", l.Bodies(), l.Markers())
		}
		if !bytes.HasPrefix(l.Bytes(), bare.Bytes()) || l.Hash() == bare.Hash() || l.Bounds() != bare.Bounds() {
			t.Error("bodies must follow the rest of the level, and leave it as it was")
		}
	}
}

func TestBodiesThatAreCutShortAreRefused(t *testing.T) {
	data := littered(t).Bytes()
	for size := len(bake(t, unit).Bytes()) + 1; size < len(data); size++ {
		if _, err := level.Decode(data[:size]); err == nil {
			t.Fatalf("accepted the first %d of %d bytes", size, len(data))
		}
	}
}

func TestBadBodiesAreRefused(t *testing.T) {
	for want, bodies := range map[string][]level.Body{
		`body 0 ("a"): it needs a shape`:              {{Name: "a"}},
		`body 1 ("a"): another body has that name`:    {{Name: "a", Shape: ball}, {Name: "a", Shape: ball}},
		"1025 bodies, over the limit of 1024":         make([]level.Body, level.MaxBodies+1),
		"the kind's name takes 256 bytes":             {{Kind: strings.Repeat("k", 256)}},
		"(NaN, 0, 0) is not finite":                   {{Shape: ball, Pos: at(math.NaN(), 0, 0)}},
		"the rotation is not finite":                  {{Shape: ball, Rot: geom.Quat{W: 1e200}}},
		"mass must be from 0.001 to 1e+09, and is 0":  {{Shape: ball, Mass: new(0.0)}},
		"bounce must be from 0 to 1, and is NaN":      {{Shape: ball, Bounce: new(math.NaN())}},
		"layer must be from 0 to 14, and is 15":       {{Shape: ball, Layer: new(15)}},
		"9 is not a kind of shape":                    {{Shape: level.Shape{Kind: 9}}},
		"a sphere's radius must be":                   {{Shape: level.Shape{Kind: level.SphereShape}}},
		"a capsule's height must be from 2 to":        {{Shape: level.Shape{Kind: level.CapsuleShape, Radius: 1, Height: 1}}},
		"a box's side must be from 0.01 to 200":       {{Shape: level.Shape{Kind: level.BoxShape, Size: at(1, 0, 1)}}},
		"hull's points must be from 4 to 64":          {{Shape: level.Shape{Kind: level.HullShape, Points: make([]geom.Vec3, 65)}}},
		"compound's parts must be from 1 to 32":       {{Shape: compound()}},
		"part 1: a compound cannot hold another":      {{Shape: compound(level.Part{Shape: ball}, level.Part{Shape: compound()})}},
		"part 0: each coordinate in a shape must be ": {{Shape: compound(level.Part{Shape: ball, Pos: at(0, 201, 0)})}},
	} {
		if _, err := withBodies(bodies...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
