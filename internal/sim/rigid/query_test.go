package rigid

import (
	"math"
	"testing"

	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/level"
)

// surface returns a level that is a polyhedron's surface.
func surface(b *Body) *level.Level {
	var all []level.Triangle
	for _, corners := range b.Shape.Triangles(0) {
		var t level.Triangle
		for i, corner := range corners {
			t[i] = b.Rot.Rotate(b.Shape.pieces[0].Points[corner]).Add(b.Pos)
		}
		all = append(all, t)
	}
	return bake(all)
}

func TestQueriesAgreeWithALevel(t *testing.T) {
	t.Parallel()
	shapes, hits := everyShape(2), 0
	for seed := range int64(sweep.Size(12, 600)) {
		r := random(seed)
		b := &Body{Shape: shapes[1+2*(seed%3)], State: State{Pos: randomVec(r, 50)}}
		if seed%2 == 0 {
			b.Rot = randomRot(r)
		}
		l := surface(b)
		near(t, "the bounds' error", b.Bounds().Min.Sub(l.Bounds().Min).Len()+b.Bounds().Max.Sub(l.Bounds().Max).Len(), 0, 1e-9)
		for range 200 {
			from, to := b.Pos.Add(randomVec(r, 2.5)), b.Pos.Add(randomVec(r, 2))
			same := func(what string, got, want level.Hit, ok, wantOK bool) {
				if ok != wantOK || math.Abs(got.Fraction-want.Fraction) > 1e-5 || got.Normal.Sub(want.Normal).Len() > 1e-3 ||
					want.Normal.Dot(want.Face) > 1-1e-12 && got.Face.Sub(want.Face).Len() > 1e-6 || math.Abs(got.Point.Sub(want.Point).Dot(want.Normal)) > 1e-5 {
					t.Fatalf("seed %d: the %s gives\n%+v, not\n%+v", seed, what, got, want)
				}
				if ok {
					hits++
				}
			}
			got, ok := b.Ray(from, to)
			want, wantOK := l.Ray(from, to)
			same("ray", got, want, ok, wantOK)

			c := level.Capsule{Feet: from, Radius: 0.3, Height: 2 * r.Float64()}
			at, sunk := b.Overlap(c)
			if sunk && at.Depth >= c.Radius { // a level has no inside
				continue
			}
			wantAt, _ := l.Overlap(c)
			near(t, "the depth", at.Depth, wantAt.Depth, 1e-9)
			near(t, "the normal's error", at.Normal.Sub(wantAt.Normal).Len(), 0, 1e-6)
			got, ok = b.Sweep(c, to.Sub(from))
			if sunk {
				if ok != (to.Sub(from).Dot(at.Normal) < 0) || got.Fraction != 0 {
					t.Fatalf("seed %d: from inside, the sweep gives %+v", seed, got)
				}
				continue
			}
			want, wantOK = l.Sweep(c, to.Sub(from))
			same("sweep", got, want, ok, wantOK)
		}
	}
	if hits < 500 {
		t.Errorf("only %d hits", hits)
	}
}

func TestOverlapLeadsOutOfEveryShape(t *testing.T) {
	t.Parallel()
	r := random(1)
	for kind, shape := range everyShape(3)[:4] {
		for i := range 300 {
			b := &Body{Shape: shape}
			c := level.Capsule{Feet: v(0, -0.9, 0), Radius: 0.4, Height: 1.8}
			if i > 0 {
				b.Rot, c.Feet = randomRot(r), c.Feet.Add(randomVec(r, 0.5))
			}
			at, ok := b.Overlap(c)
			c.Feet = c.Feet.Add(at.Normal.Scale(at.Depth - 1e-4))
			left, _ := b.Overlap(c)
			if !ok || math.Abs(left.Depth-1e-4) > 1e-6 {
				t.Fatalf("shape %d: %+v leaves %+v", kind, at, left)
			}
		}
	}
}

func TestCastsAtRoundShapes(t *testing.T) {
	t.Parallel()
	b := &Body{Shape: capsule(1, 4), State: State{Pos: v(10, 0, 0)}}
	hit, _ := b.Ray(v(0, 1.6, 0), v(20, 1.6, 0))
	near(t, "the ray's fraction", hit.Fraction, 9.2/20, 1e-7)
	near(t, "the face's error", hit.Face.Sub(v(-0.8, 0.6, 0)).Len()+hit.Face.Sub(hit.Normal).Len(), 0, 1e-6)
	hit, _ = b.Ray(b.Pos, v(10, 4, 0))
	near(t, "the fraction from inside", hit.Fraction, 0.5, 1e-7)
	hit, _ = b.Sweep(level.Capsule{Feet: v(0, -1, 0), Radius: 0.5, Height: 2}, v(10, 0, 0))
	near(t, "the sweep's fraction", hit.Fraction, 0.85, 1e-7)
	if hit, ok := b.Ray(v(0, 2.001, 0), v(20, 2.001, 0)); ok {
		t.Errorf("a miss gives %+v", hit)
	}
	if hit, ok := b.Ray(b.Pos, v(math.NaN(), 0, 0)); ok {
		t.Errorf("NaN gives %+v", hit)
	}
}
