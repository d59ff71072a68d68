package page

import (
	"testing"

	"github.com/gaitnet/gait/geom"
)

func TestATrailKeepsItsShapeAndItsCutsWithinItsBudget(t *testing.T) {
	trail := Trail{Budget: 200}
	for i := range 20_000 {
		// Ten laps of a circle, with a cut to another circle half-way.
		trail.Add(Point{Pos: geom.Heading(float64(i) / 318).Scale(10).AtHeight(float64(i / 10_000)), Time: float64(i) / 60, Cut: i == 10_000})
	}
	points, cuts := trail.Points(), 0
	for i := 1; i < len(points); i++ {
		if points[i].Cut {
			cuts++
		} else if middle := points[i].Pos.Lerp(points[i-1].Pos, 0.5); 10-middle.Ground().Len() > 2*trail.Tolerance || points[i].Pos.Y != points[i-1].Pos.Y {
			t.Fatalf("the leg to point %d is off by more than %g m, or crosses the cut", i, trail.Tolerance)
		}
	}
	if len(points) > 200 || cuts != 1 || trail.Tolerance > 1 {
		t.Errorf("%d points and %d cuts, to within %g m", len(points), cuts, trail.Tolerance)
	}
	if recent := trail.Since(19_879.5 / 60); len(recent) != 121 {
		t.Errorf("the last 2 s have %d points", len(recent))
	}
}

func TestATrailOfNothingButCutsIsBounded(t *testing.T) {
	trail := Trail{Budget: 50}
	for i := range 1000 {
		trail.Add(Point{Pos: geom.Vec3{X: float64(i)}, Time: float64(i), Cut: true})
	}
	if n := len(trail.Points()); n != 50 {
		t.Errorf("%d points", n)
	}
}
