package geom

import "math"

// Finite reports whether x is neither NaN nor infinite.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Lerp returns the value a fraction t of the way from a to b.
func Lerp(a, b, t float64) float64 { return a + float64((b-a)*t) }

// Clamp returns x, held between lo and hi.
func Clamp(x, lo, hi float64) float64 { return min(max(x, lo), hi) }

// Exp returns e to the power x.
func Exp(x float64) float64 {
	x = Clamp(x, -750, 750)
	if math.IsNaN(x) {
		return x
	}
	doublings := math.Round(x / math.Ln2)
	rest := x - float64(doublings*math.Ln2)
	sum := 1.0
	for n := 14.0; n > 0; n-- {
		sum = 1 + float64(sum*rest)/n
	}
	return math.Ldexp(sum, int(doublings))
}
