package world

import (
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/timeline"
)

func degreesBetween(q, r geom.Quat) float64 {
	return geom.Degrees(2 * math.Acos(min(math.Abs(q.X*r.X+q.Y*r.Y+q.Z*r.Z+q.W*r.W), 1)))
}

// randomRotation is often nearly upright or upside down, where the grid's circles are small.
func randomRotation(random *rand.Rand) geom.Quat {
	a, b := math.Pow(random.Float64(), 3), math.Pow(random.Float64(), 3)
	return geom.Quat{W: a * random.NormFloat64(), Y: a * random.NormFloat64(), X: b * random.NormFloat64(), Z: b * random.NormFloat64()}.Unit()
}

func TestARigidPoseIsWithinADegreeAndCanBeReachedFromAnyGuess(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		rot, guess := randomRotation(random), randomRotation(random)
		pose := RigidPose(geom.Vec3{}, rot, 0, false)
		if off := degreesBetween(pose.Rotation(), rot); off > 1 {
			t.Fatalf("%v is %g° out", rot, off)
		}
		if opposite := (geom.Quat{X: -rot.X, Y: -rot.Y, Z: -rot.Z, W: -rot.W}); pose.StepsFrom(opposite) != [3]int64{} {
			t.Fatalf("%v is %v steps from its negative", rot, pose.StepsFrom(opposite))
		}
		again := RigidPose(geom.Vec3{}, geom.Quat{}, 0, false)
		if !again.SetRotation(guess, pose.StepsFrom(guess)) || again != pose {
			t.Fatalf("from %v, %+v comes back as %+v", guess, pose, again)
		}
	}
}

func TestARigidPoseGivesItsPlaceHeadingCutAndSleep(t *testing.T) {
	pose := RigidPose(geom.Vec3{X: 1.234, Y: -5.678}, geom.AxisAngle(geom.Vec3{Y: 1}, math.Pi/2), 7, true)
	got := new(Stage).PoseOf(&pose, 0, timeline.Moment{})
	if got.Pos != (geom.Vec3{X: 1.23, Y: -5.68}) || math.Abs(got.Yaw-math.Pi/2) > 1e-9 || got.Cut != 7 || got.Kind != Rigid || !pose.Asleep() {
		t.Errorf("%+v is %+v", pose, got)
	}
	if awake := RigidPose(geom.Vec3{}, geom.Quat{}, 0, false); awake.Asleep() || awake.Rotation() != (geom.Quat{W: 1}) {
		t.Errorf("%+v has the rotation %v", awake, awake.Rotation())
	}
	if size := unsafe.Sizeof(pose) - unsafe.Sizeof(pose.Condition); size > 28 {
		t.Errorf("a pose takes %d bytes in every sample of every entity, besides a character's size", size)
	}
}
