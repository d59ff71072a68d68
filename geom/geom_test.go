package geom

import (
	"math"
	"testing"
)

func TestTrigonometryAgreesWithPackageMath(t *testing.T) {
	for a := -50.0; a < 50; a += 0.0137 {
		sin, cos := SinCos(a)
		if math.Abs(sin-math.Sin(a)) > 1e-14 || math.Abs(cos-math.Cos(a)) > 1e-14 {
			t.Fatalf("SinCos(%v) = %v, %v", a, sin, cos)
		}
		if got := Atan2(3*sin, 3*cos); math.Abs(got-math.Atan2(sin, cos)) > 1e-14 {
			t.Fatalf("Atan2 at %v = %v", a, got)
		}
		if got := Exp(a); math.Abs(got/math.Exp(a)-1) > 1e-13 {
			t.Fatalf("Exp(%v) = %v", a, got)
		}
	}
}

func TestYawZeroFacesZAndAQuarterTurnFacesX(t *testing.T) {
	if got := Heading(0); got != (Vec2{0, 1}) {
		t.Errorf("Heading(0) = %v", got)
	}
	if got := Heading(Radians(90)); got != (Vec2{1, 0}) {
		t.Errorf("Heading(90°) = %v", got)
	}
	if got := Degrees(Vec2{-1, 0}.Yaw()); got != -90 {
		t.Errorf("the yaw of -X is %v°", got)
	}
}

func TestAnglesTurnTheShortWay(t *testing.T) {
	if got := Degrees(LerpAngle(Radians(170), Radians(-170), 0.75)); math.Abs(got+175) > 1e-9 {
		t.Errorf("got %v°, want -175°", got)
	}
}

func TestLimitKeepsTheDirectionOfAnyFiniteVector(t *testing.T) {
	for _, scale := range []float64{1, 1e10, 1e300} {
		if got := (Vec2{3 * scale, -4 * scale}).Limit(1); got.Sub(Vec2{0.6, -0.8}).Len() > 1e-12 {
			t.Errorf("at scale %g: %v", scale, got)
		}
	}
	if short := (Vec2{0.3, 0.1}); short.Limit(1) != short {
		t.Error("a short vector changed")
	}
}
