package geom_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait/geom"
)

func TestAFrameTiltsAndThenTurns(t *testing.T) {
	f := geom.Frame{Placement: geom.Placement{Pos: geom.Vec3{Y: 1}, Yaw: math.Pi / 2}, Tilt: geom.Tilt{X: math.Pi / 6}}
	if got, want := f.World(geom.Vec3{Z: 2}), (geom.Vec3{X: math.Sqrt(3)}); got.Sub(want).Len() > 1e-12 {
		t.Errorf("its front is at %v, want %v", got, want)
	}
	f.Tilt.Z = -2
	p := geom.Vec3{X: 1, Y: 2, Z: 3}
	if back, turned := f.Local(f.World(p)), f.Quat().Rotate(p); back.Sub(p).Len() > 1e-12 || turned.Sub(f.Rotate(p)).Len() > 1e-12 {
		t.Errorf("%v comes back as %v, and the quaternion turns it to %v", p, back, turned)
	}
}

func TestFramesBlendTheShortWayOverALoopsSeam(t *testing.T) {
	from, to := geom.Frame{Tilt: geom.Tilt{Z: 2*math.Pi - 0.1}}, geom.Frame{Tilt: geom.Tilt{Z: 0.1}}
	if up := from.Lerp(to, 0.5).Rotate(geom.Vec3{Y: 1}); math.Abs(up.Y-1) > 1e-12 {
		t.Errorf("half way, up is %v", up)
	}
}
