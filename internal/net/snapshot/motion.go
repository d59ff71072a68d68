package snapshot

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
)

// motion is an entity's quantised velocity, used only to predict its next position and so shrink the record. The course
// is relative to the yaw, so it stays the same while a character holds its keys and turns, which is the usual case.
//
// A rigid body has no yaw to go by, so its three are along X, Z and Y: see Sample.velocities.
type motion struct{ speed, course, climb int16 }

const (
	// speedSteps is the steps in 1 m/s, and sineSteps the fixed-point 1 of the sine table.
	speedSteps, sineSteps = 32, 1 << 14
	// longestPrediction is in ticks, and prevents overflow.
	longestPrediction = 1 << 12
)

var sines = func() (table [world.AngleSteps]int64) {
	for i := range table {
		sin, _ := geom.SinCos(float64(i) * 2 * math.Pi / world.AngleSteps)
		table[i] = int64(math.Round(float64(sin * sineSteps)))
	}
	return table
}()

// velocity is in 1/(speedSteps × sineSteps) metres a second.
func (m motion) velocity(yaw int16) (x, y, z int64) {
	const mask = world.AngleSteps - 1
	way := int(yaw) + int(m.course)
	return int64(m.speed) * sines[way&mask], int64(m.climb) * sineSteps, int64(m.speed) * sines[(way+world.AngleSteps/4)&mask]
}

// follow returns the motion for a measured velocity. Small changes are ignored, so that they cost no bits.
func (m motion) follow(v geom.Vec3, yaw int16) motion {
	steps := func(x float64) int16 { return int16(geom.Clamp(math.Round(x), -math.MaxInt16, math.MaxInt16)) }
	v = v.Scale(speedSteps)
	if v.Y == 0 || math.Abs(v.Y-float64(m.climb)) > 1 {
		m.climb = steps(v.Y)
	}
	x, _, z := m.velocity(yaw)
	ground := v.Ground()
	speed, off := ground.Len(), ground.Sub(geom.Vec2{X: float64(x), Y: float64(z)}.Scale(1.0/sineSteps)).Len()
	if speed < 0.5 {
		m.speed = 0
	} else if off > 1+float64(speed/100) {
		m.speed, m.course = steps(speed), wrap(int64(steps(float64(ground.Yaw()*(world.AngleSteps/(2*math.Pi)))))-int64(yaw))
	}
	return m
}

// wrap returns the same angle in the range that is centred on zero.
func wrap(angle int64) int16 {
	return int16((angle+world.AngleSteps/2)&(world.AngleSteps-1) - world.AngleSteps/2)
}

// predict extrapolates a position from a baseline that is ticks and age snapshots older, assuming constant
// acceleration between the two velocities. It uses only integers, so both ends get the same result.
func predict(base, now *Sample, ticks, age int64, hz int) (x, y, z int64) {
	x, y, z = int64(base.Pose.X), int64(base.Pose.Y), int64(base.Pose.Z)
	if age == 0 {
		return x, y, z
	}
	// A sample's velocity is that of the time before it, so the newer counts for a little more.
	ticks, over := min(max(ticks, 0), longestPrediction), 2*age*int64(hz)*speedSteps*sineSteps/world.PoseSteps
	travelled := func(was, is int64) int64 {
		sum := ticks * ((age-1)*was + (age+1)*is)
		if sum < 0 {
			return -((over/2 - sum) / over)
		} else if sum > 0 {
			return (over/2 + sum) / over
		}
		return 0
	}
	ax, ay, az := base.motion.velocity(base.Pose.Yaw)
	bx, by, bz := now.motion.velocity(now.Pose.Yaw)
	return x + travelled(ax, bx), y + travelled(ay, by), z + travelled(az, bz)
}
