package rigid

import "testing"

func TestBouncesInARowOfBallsMakeNoEnergy(t *testing.T) {
	t.Parallel()
	const speed = 10
	for _, hz := range tickRates {
		for _, bounce := range []float64{0.6, 0.8, 1} {
			for _, masses := range [][]float64{{10, 1, 10}, {1, 1, 1}, {100, 1, 100}, {100, 30, 10, 3, 1}} {
				for _, gap := range []float64{0, 0.005, 0.02, 0.05} {
					s := space(hz)
					var row []*Body
					for i, mass := range masses {
						b := s.add(ball(0.5), v(float64(i)*(1+gap), 0, 0))
						b.Mass, b.Bounce = mass, bounce
						row = append(row, b)
					}
					row[0].Pos.X, row[0].Vel.X = -2, speed
					s.run(1, func() {})
					energy := 0.0
					for _, b := range row {
						energy += b.Mass * b.Vel.Dot(b.Vel) / (masses[0] * speed * speed)
					}
					if energy > 1.05 {
						t.Errorf("%v kg, %g m apart, with a bounce of %g at %d Hz: %.2f times the energy", masses, gap, bounce, hz, energy)
					}
				}
			}
		}
	}
}
