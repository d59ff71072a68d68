package level_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

func TestALargeMeshsFormGivesTheSameBits(t *testing.T) {
	small := bake(t, newDice(3).soup(500)...)
	large, err := small.Unexpanded()
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(large.Triangles(), small.Triangles()) || large.TriangleCount() != len(small.Triangles()) ||
		!slices.Equal(slices.Collect(large.AllTriangles()), small.Triangles()) {
		t.Error("the triangles differ")
	}
	d, region := newDice(4), new(level.Region)
	for range 2000 {
		c, delta := level.Capsule{Feet: d.vec(10), Radius: 0.4, Height: 1.8}, d.vec(3)
		region.Focus(large, geom.BoxAt(c.Feet).Grow(at(3, 3, 3)))
		ray, _ := small.Ray(c.Feet, delta)
		swept, _ := small.Sweep(c, delta)
		sunk, _ := small.Overlap(c)
		gotRay, _ := large.Ray(c.Feet, delta)
		gotSwept, _ := region.Sweep(c, delta)
		if gotSunk, _ := region.Overlap(c); gotRay != ray || gotSwept != swept || gotSunk != sunk {
			t.Fatalf("%v by %v gives %v, %v and %v", c, delta, gotRay, gotSwept, gotSunk)
		}
	}
	c := level.Capsule{Radius: 3}
	if n := testing.AllocsPerRun(5, func() { large.Ray(c.Feet, at(9, 9, 9)); large.Sweep(c, at(9, 0, 0)); large.Overlap(c) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// Navmeshes, checkpoints and recordings name their level by its hash. This one is what the first release bakes.
func TestASourceOfSeveralBatchesKeepsItsHash(t *testing.T) {
	t.Parallel()
	var triangles []level.Triangle
	corner := func(x, z int) geom.Vec3 {
		return at(float64(x), math.Copysign(float64(x*z%7/3), float64(z%2)-0.5), float64(z))
	}
	for i := range 20_000 {
		x, z := i%200, i/200
		triangles = append(triangles, level.Triangle{corner(x, z), corner(x, z+1), corner(x+1, z+1)}, unit)
		triangles = append(triangles, level.Triangle{at(float64(x), 0, float64(z)), corner(x+1, z+1).Add(at(0, 0.1, 0)), at(float64(i%3), float64(i%5), -1)})
	}
	if got := bake(t, triangles...).Hash().String(); got != "d097f0f8823024c44058aebd8f95d09624db927bd43b5bd580dc2f36adcc2edb" {
		t.Errorf("the hash is %s", got)
	}
}
