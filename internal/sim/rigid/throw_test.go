package rigid

import (
	"testing"

	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/level"
)

// CheckThrows throws bodies about in a level. Its test is outside the package, which the loader of levels imports.
func CheckThrows(t *testing.T, l *level.Level) {
	shapes := everyShape(0.4)
	r, triangles := random(1), l.Triangles()
	for thrown := 0; thrown < sweep.Size(6, 600); {
		tri := triangles[r.IntN(len(triangles))]
		pos := tri[0].Add(tri[1]).Add(tri[2]).Scale(1.0 / 3).Add(v(0, 0.8, 0))
		if _, sunk := l.Overlap(level.Capsule{Feet: pos.Sub(v(0, 0.4, 0)), Radius: 0.4}); sunk || tri.Normal().Y < 0.8 {
			continue
		}
		s := newStage(tickRates[thrown/6%3], l)
		b := s.add(shapes[thrown%len(shapes)], pos)
		b.Vel, b.Spin, b.Bounce, b.SpinDamping, b.Report = randomVec(r, 3+float64(r.IntN(2))*40), randomVec(r, 9), 0.3, 3, true
		core := func() vec { return b.Pos.Add(b.Rot.Rotate(b.Shape.pieces[0].Centre)) }
		for b.moves() && b.Pos.Y > s.world.Lowest && s.tick < int64(30*s.Hz) {
			from := core()
			s.step()
			if hit, crossed := l.Ray(from, core()); crossed {
				t.Fatalf("throw %d went through at %v", thrown, hit.Point)
			}
		}
		thrown++
		if kind := b.Shape.Form().Kind; b.moves() && b.Pos.Y > s.world.Lowest && kind > Capsule { // what is round may roll for long
			t.Errorf("throw %d is still awake: %+v", thrown-1, b.State)
		}
		if b.Asleep() && (len(s.contacts) != 1 || s.contacts[0].Gap < -0.01 || s.contacts[0].Gap > 0.002) {
			t.Errorf("throw %d sleeps with %+v", thrown-1, s.contacts)
		}
	}
}
