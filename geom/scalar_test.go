package geom

import (
	"math"
	"math/rand/v2"
	"testing"
)

// near allows a relative error, and wants infinities and NaNs to match.
func near(got, want, tolerance float64) bool {
	return got == want || math.IsNaN(got) && math.IsNaN(want) || Finite(want) && math.Abs(got-want) <= tolerance*math.Abs(want)
}

func TestPowersAndInverseAnglesAgreeWithPackageMath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		wide, unit, y := math.Exp(1400*random.Float64()-700), 2*random.Float64()-1, 40*random.Float64()-20
		for _, c := range []struct {
			name                 string
			got, want, tolerance float64
		}{
			{"Log", Log(wide), math.Log(wide), 1e-15},
			{"Log near 1", Log(1 + unit/1000), math.Log(1 + unit/1000), 1e-15},
			{"Pow", Pow(50*(unit+1), y), math.Pow(50*(unit+1), y), 1e-14},
			{"Hypot", Hypot(wide, wide*y), math.Hypot(wide, wide*y), 1e-15},
			{"Sin of Asin", math.Sin(Asin(unit)), unit, 2e-15},
			{"Acos", Acos(unit), 2 * math.Atan2(math.Sqrt(1-unit), math.Sqrt(1+unit)), 2e-15},
			{"Atan", Atan(wide * unit), math.Atan(wide * unit), 2e-15},
			{"Tan", Tan(1.5 * unit), math.Tan(1.5 * unit), 1e-14},
			{"Sin and Cos", Sin(y) + 3*Cos(y) + 5, math.Sin(y) + 3*math.Cos(y) + 5, 1e-14},
		} {
			if !near(c.got, c.want, c.tolerance) {
				t.Fatalf("%s with %v, %v and %v is %v, not %v", c.name, wide, unit, y, c.got, c.want)
			}
		}
	}
}

func TestSpecialValuesAreAsInPackageMath(t *testing.T) {
	special := []float64{math.Inf(-1), -1e300, -3, -2, -1, -0.5, 0, 1e-300, 0.5, 1, 2, 3, 1e300, math.Inf(1), math.NaN()}
	for _, x := range special {
		if !near(Log(x), math.Log(x), 1e-15) || !near(Atan(x), math.Atan(x), 1e-15) {
			t.Errorf("Log and Atan of %v are %v and %v", x, Log(x), Atan(x))
		}
		for _, y := range special {
			want := math.Pow(x, y)
			if x < 0 && Finite(y) && y != math.Trunc(y) {
				want = math.NaN()
			}
			if !near(Pow(x, y), want, 1e-13) || !near(Hypot(x, y), math.Hypot(x, y), 1e-15) {
				t.Errorf("Pow and Hypot of %v and %v are %v and %v", x, y, Pow(x, y), Hypot(x, y))
			}
		}
	}
	if Pow(2, 10) != 1024 || Pow(-3, 3) != -27 || Hypot(3, 4) != 5 || Acos(1.001) != 0 || Asin(-1.001) != -math.Pi/2 || !math.IsInf(Tan(math.Pi/2), 1) {
		t.Error("an exact result is not")
	}
}

func TestIntHoldsToItsRange(t *testing.T) {
	for x, want := range map[float64]int64{2.9: 2, -2.9: -2, 1 << 63: math.MaxInt64, -1e30: math.MinInt64, math.Inf(1): math.MaxInt64, math.NaN(): 0} {
		if got := Int(x); got != want {
			t.Errorf("Int(%v) = %d", x, got)
		}
	}
}
