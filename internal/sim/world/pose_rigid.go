package world

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
)

// A rigid body's rotation is rounded to a grid in Hopf coordinates. A unit quaternion is two points in two planes,
// (W, Y) and (X, Z), at distances cos t and sin t from their origins. Pitch is t, which is half of how far the body's +Y
// leans. Yaw is the angle of the point on the larger circle, and Roll that of the other. Each circle has as many
// steps as its length calls for, so cells are cubes of one size everywhere: no bits go on a precision that only some
// rotations get, as they do when three parts of a quaternion are sent. A level body is exactly level.

// tiltSteps is the steps in t, from upright to upside down. A step turns a body by 1.125°, so the error is under 1°.
const tiltSteps = 160

const perTilt = tiltSteps / (math.Pi / 2)

// circle is a circle of the grid, with so many steps to half a turn.
type circle struct {
	radius float64
	steps  int64
}

// circles has the circle of radius sin t, for each t.
var circles = func() (table [tiltSteps + 1]circle) {
	for i := range table {
		radius := geom.Sin(float64(i) / perTilt)
		table[i] = circle{radius, int64(math.Ceil(float64(2 * tiltSteps * radius)))}
	}
	return table
}()

func (c circle) nearest(x, y float64) int64 {
	return int64(round(geom.Atan2(y, x), float64(c.steps)/math.Pi))
}

func (c circle) point(step int16) (x, y float64) {
	sin, cos := geom.SinCos(float64(float64(step)*math.Pi) / float64(max(c.steps, 1)))
	return float64(cos * c.radius), float64(sin * c.radius)
}

func circlesAt(tilt int64) (large, small circle) {
	return circles[max(tilt, tiltSteps-tilt)], circles[min(tilt, tiltSteps-tilt)]
}

// centred returns a modulo n, in the range that is centred on zero.
func centred(a, n int64) int64 {
	if n == 0 {
		return 0
	}
	return ((a+n/2)%n+n)%n - n/2
}

func tiltOf(q geom.Quat) int64 {
	return int64(round(geom.Atan2(geom.Hypot(q.X, q.Z), geom.Hypot(q.W, q.Y)), perTilt))
}

// anglesOf returns the steps nearest to a rotation on the two circles of a tilt.
func anglesOf(q geom.Quat, tilt int64) (yaw, roll int64) {
	large, small := circlesAt(tilt)
	if tilt > tiltSteps/2 {
		return large.nearest(q.X, q.Z), small.nearest(q.W, q.Y)
	}
	return large.nearest(q.W, q.Y), small.nearest(q.X, q.Z)
}

// RigidPose returns the pose of a rigid body as it is sent: its place to the nearest centimetre, and its rotation to within 1°.
func RigidPose(pos geom.Vec3, rot geom.Quat, cuts uint8, asleep bool) NetPose {
	p := NetPose{X: round(pos.X, PoseSteps), Y: round(pos.Y, PoseSteps), Z: round(pos.Z, PoseSteps)}
	p.Kind, p.Cut = Rigid, cuts
	if !asleep {
		p.Locomotion = move.Airborne
	}
	p.SetRotation(rot.Unit(), [3]int64{})
	return p
}

// Asleep reports whether a rigid body has come to rest, and is not being stepped.
func (p *NetPose) Asleep() bool { return p.Locomotion == move.Idle }

// Rotation returns a rigid body's rotation.
func (p *NetPose) Rotation() geom.Quat {
	large, small := circlesAt(int64(p.Pitch))
	a, b := large.point(p.Yaw)
	c, d := small.point(p.Roll)
	if p.Pitch > tiltSteps/2 {
		return geom.Quat{X: a, Z: b, W: c, Y: d}
	}
	return geom.Quat{W: a, Y: b, X: c, Z: d}
}

// SetRotation sets a rigid body's rotation to one that is some steps from a guess. It reports whether there is one there.
func (p *NetPose) SetRotation(guess geom.Quat, steps [3]int64) bool {
	tilt := tiltOf(guess) + steps[0]
	if tilt < 0 || tilt > tiltSteps {
		return false
	}
	large, small := circlesAt(tilt)
	yaw, roll := anglesOf(guess, tilt)
	yaw, roll = yaw+steps[1], roll+steps[2]
	// q and −q are one rotation, so the yaw needs only half a turn. Taking half a turn off it takes half a turn off the roll.
	half := centred(yaw, large.steps)
	roll += (yaw - half) / large.steps % 2 * small.steps
	p.Pitch, p.Yaw, p.Roll = int16(tilt), int16(half), int16(centred(roll, 2*small.steps))
	return true
}

// StepsFrom returns the steps that take [NetPose.SetRotation] from a guess to this rotation. The better the guess, the fewer.
func (p *NetPose) StepsFrom(guess geom.Quat) [3]int64 {
	tilt := int64(p.Pitch)
	large, small := circlesAt(tilt)
	yaw, roll := anglesOf(guess, tilt)
	yaw, roll = int64(p.Yaw)-yaw, int64(p.Roll)-roll
	half := centred(yaw, large.steps)
	roll += (yaw - half) / large.steps % 2 * small.steps
	return [3]int64{tilt - tiltOf(guess), half, centred(roll, 2*small.steps)}
}
