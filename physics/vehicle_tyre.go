package physics

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/bodies"
)

// tyre is a wheel that is on the ground, for one step. Its spring and its friction are solved as impulses
// on the velocity with which the step ends, so they are stable at any tick rate, and hold still on a slope.
type tyre struct {
	*Wheel
	ground bodies.Ground
	motor  motor
	grip   float64

	normal, ahead, side axis
	// The spring's impulse is preload, less damper for each metre a second at which it extends.
	preload, damper float64
	// floor is the least such speed, which keeps the wheel within its travel.
	floor float64
}

// axis is a direction in which a tyre pushes at a point, the body's mass as felt there, and the impulse so far.
type axis struct {
	at, along     geom.Vec3
	mass, impulse float64
}

func newAxis(b *bodies.Body, at, along geom.Vec3) axis {
	return axis{at: at, along: along, mass: b.MassAt(at, along)}
}

func (a *axis) set(b *bodies.Body, impulse float64) {
	b.Push(a.along.Scale(impulse-a.impulse), a.at)
	a.impulse = impulse
}

func (t *tyre) speed(b *bodies.Body, a *axis) float64 {
	return b.VelocityAt(a.at).Sub(t.ground.Velocity).Dot(a.along)
}

func (t *tyre) prepare(c *chassis, f Forces, bend float64) {
	b, seconds, normal, point := f.inner.Body, f.Seconds(), t.ground.Normal, t.ground.Point
	side := normal.Cross(b.Rot.Rotate(c.heading(t.Wheel, bend))).Unit()
	// Friction has less leverage the nearer it acts to the height of the centre of mass.
	raised := point.Add(normal.Scale(float64(b.Centre().Sub(point).Dot(normal) * (1 - c.Lean))))
	t.normal, t.ahead, t.side = newAxis(b, point, normal), newAxis(b, raised, side.Cross(normal)), newAxis(b, raised, side)

	share, rate, lift := float64(b.Mass/float64(len(c.Wheels))*seconds), float64(2*math.Pi*c.Frequency), c.lift(t.Wheel, t.ground.Fraction)
	t.preload = float64(share * (f.Gravity() + float64(rate*rate*lift)))
	t.damper = float64(share * rate * max(2*c.Damping, rate*seconds))
	t.floor, t.grip = min((lift-c.Travel)/seconds, crawl), c.Grip
}

// bear solves the spring.
func (t *tyre) bear(b *bodies.Body) {
	n := &t.normal
	free := t.speed(b, n) - n.impulse/n.mass
	spring := (t.preload - float64(t.damper*free)) / (1 + t.damper/n.mass)
	n.set(b, max(spring, float64((t.floor-free)*n.mass), 0))
}

// pull solves the friction, which slides past its grip. Scale turns an acceleration of the body into an impulse.
func (t *tyre) pull(b *bodies.Body, scale float64) {
	ahead := t.ahead.impulse + float64((t.motor.speed-t.speed(b, &t.ahead))*t.ahead.mass)
	wanted := geom.Vec2{
		X: geom.Clamp(ahead, float64(t.motor.least*scale), float64(t.motor.most*scale)),
		Y: t.side.impulse - float64(t.speed(b, &t.side)*t.side.mass),
	}.Limit(float64(t.grip * t.normal.impulse))
	t.ahead.set(b, wanted.X)
	t.side.set(b, wanted.Y)
}

// pushBack gives a body under the wheel its share. One lighter than the wheel's load feels a wheel of its own mass, or it would be shot away.
func (t *tyre) pushBack(b *bodies.Body, load float64) {
	under := t.ground.Body
	if under == nil || under.Fixed || under.Held {
		return
	}
	if under.Asleep() && b.Rest == 0 {
		under.Wake()
	}
	if !under.Asleep() {
		impulse := t.normal.along.Scale(t.normal.impulse).Add(t.ahead.along.Scale(t.ahead.impulse)).Add(t.side.along.Scale(t.side.impulse))
		under.Push(impulse.Scale(-min(under.MassAt(t.ground.Point, impulse)/load, 1)), t.ground.Point)
	}
}
