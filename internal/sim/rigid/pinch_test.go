package rigid

import "testing"

func TestABallPinchedAgainstAWallLeavesNoFasterThanFromAHit(t *testing.T) {
	t.Parallel()
	const speed, bounce = 6, 0.5
	pushers := map[string]func(s *stage){
		"a runner": func(s *stage) { s.addCharacter(v(-1.6, -0.9, 0), 80).Vel.X = speed },
		"a boulder": func(s *stage) {
			b := s.add(ball(0.4), v(-1.6, 0, 0))
			b.Mass, b.Vel.X = 80, speed
		},
	}
	for name, push := range pushers {
		for _, hz := range tickRates {
			for _, aside := range []float64{0.02, 0.05, 0.1, 0.2} {
				s := space(hz, wall(0)...)
				b := s.add(ball(0.5), v(-0.5, 0, aside))
				b.Bounce, b.Friction = bounce, 0
				push(s)
				fastest := 0.0
				s.run(1, func() { fastest = max(fastest, b.Vel.Len()) })
				// Hits that follow each other approach this.
				if most := 2 * speed / (1 - bounce); fastest > most || b.Pos.X > -0.49 {
					t.Errorf("%s, %g m to one side at %d Hz, sends it off at %g m/s, to %v", name, aside, hz, fastest, b.Pos)
				}
			}
		}
	}
}
