package physics

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/bodies"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Forces is one body just before its step. The room and every client that predicts the body run the code that is given
// this, a client many times, so it must depend on nothing else. Numbers that are not finite are ignored.
type Forces struct{ inner *bodies.Forces }

// Forces adds predicted code that pushes each body of the kind on every tick: a boat's buoyancy and motor, a thruster, a wind.
// It does not keep a body awake, and does not run for one that is asleep. A driver's input wakes that.
func (k *Kind) Forces(run func(f Forces)) {
	k.declare(run == nil, func(*world.Rules) {
		k.decl.Forces = append(k.decl.Forces, func(f *bodies.Forces) { run(Forces{f}) })
	})
}

// Now returns the step's tick.
func (f Forces) Now() gait.Tick { return gait.Tick(f.inner.Scene().Tick) }

// Seconds returns how long the step lasts.
func (f Forces) Seconds() float64 { return 1 / float64(f.inner.Scene().Stage.Hz) }

// Gravity returns what pulls the body down, in metres a second squared.
func (f Forces) Gravity() float64 {
	return float64(f.inner.Scene().Stage.Params.Gravity * f.inner.Body.Spec.GravityScale)
}

// State returns the body's state, with the forces so far.
func (f Forces) State() State { return stateOf(&f.inner.Body.State) }

// Mass is in kilograms.
func (f Forces) Mass() float64 { return f.inner.Body.Mass }

// World takes a point from the body's frame into the world's.
func (f Forces) World(local geom.Vec3) geom.Vec3 { return f.inner.Body.World(local) }

// VelocityAt returns the velocity of the body's point that is at a place in the world.
func (f Forces) VelocityAt(point geom.Vec3) geom.Vec3 { return f.inner.Body.VelocityAt(point) }

// Push applies a force, in newtons, without turning the body.
func (f Forces) Push(force geom.Vec3) { f.PushAt(force, f.inner.Body.Centre()) }

// PushAt applies a force at a point in the world.
func (f Forces) PushAt(force, point geom.Vec3) {
	if force.Finite() && point.Finite() {
		f.inner.Body.Push(force.Scale(f.Seconds()), point)
	}
}

// Turn applies a torque, in newton metres.
func (f Forces) Turn(torque geom.Vec3) {
	if torque.Finite() {
		f.inner.Body.Twist(torque.Scale(f.Seconds()))
	}
}

// Pedals is a driver's input. Its keys mean the same whichever way it looks, so looking about does not steer.
type Pedals struct {
	// Throttle is ahead, and Steer to the right, each from -1 to 1.
	Throttle, Steer float64
	// Input is all of it, with the way that the driver looks. Its buttons are Run, Jump and Crouch alone, as others are sent no more.
	Input gait.Input
}

// Driver returns the pedals of the one in the first seat, if there is one.
func (f Forces) Driver() (Pedals, bool) {
	in, ok := f.inner.Driver()
	if in.Move.Len() <= f.inner.Scene().Stage.Params.DeadZone {
		return Pedals{Input: in}, ok
	}
	// A stick's circle is stretched to a square, so that turning at full throttle is possible.
	ahead := geom.Heading(in.Yaw)
	throttle, steer := in.Move.Dot(ahead), in.Move.Dot(geom.Vec2{X: -ahead.Y, Y: ahead.X})
	stretch := min(in.Move.Len(), 1) / max(throttle, -throttle, steer, -steer)
	// Rounding the input leaves a trace of each pedal in the other.
	settle := func(pedal float64) float64 {
		if pedal = float64(pedal * stretch); max(pedal, -pedal) > 0.005 {
			return geom.Clamp(pedal, -1, 1)
		}
		return 0
	}
	return Pedals{settle(throttle), settle(steer), in}, ok
}

// Ground is where a ray has met something.
type Ground struct {
	Point, Normal geom.Vec3
	Distance      float64
	// Velocity is that of what it met, at that point.
	Velocity geom.Vec3
}

// Ray returns the first of the level, its platforms and the other bodies between two points. Keep it within a few metres of the body.
func (f Forces) Ray(from, to geom.Vec3) (Ground, bool) {
	if !from.Finite() || !to.Finite() {
		return Ground{}, false
	}
	hit, ok := f.inner.Ray(from, to)
	return Ground{hit.Point, hit.Normal, float64(hit.Fraction * to.Sub(from).Len()), hit.Velocity}, ok
}
