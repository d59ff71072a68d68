package physics

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/bodies"
	"github.com/gaitnet/gait/internal/sim/rigid"
)

const (
	// crawl is the speed below which a vehicle counts as stopped: its brakes hold it, or it changes gear.
	crawl = 0.5
	// stirring is the speed of the ground under a wheel that wakes a vehicle.
	stirring = 0.02
	// passes is how often each step goes round the wheels, so that they agree on who bears what.
	passes = 8
)

// chassis is a checked Vehicle, with what follows from it: a [bodies.Wheels].
type chassis struct {
	Vehicle
	driven float64
	// pivot is the Z of the line on which the centre of a turn lies.
	pivot float64
}

func newChassis(v Vehicle, centre geom.Vec3) *chassis {
	c, fixed := &chassis{Vehicle: v}, 0.0
	for _, w := range v.Wheels {
		if w.Driven {
			c.driven++
		}
		if !w.Steers {
			fixed, c.pivot = fixed+1, c.pivot+w.Pos.Z
		}
	}
	if fixed == 0 {
		fixed, c.pivot = 1, centre.Z
	}
	c.pivot /= fixed
	return c
}

// ray returns the ends of a wheel's, in the body's frame: from its hub at its highest to its tread at its lowest.
func (c *chassis) ray(w *Wheel) (from, to geom.Vec3) {
	return w.Pos.Add(geom.Vec3{Y: c.Travel}), w.Pos.Sub(geom.Vec3{Y: c.Travel + w.Radius})
}

// lift returns how far above its Pos a wheel is, if that share of its ray is clear.
func (c *chassis) lift(w *Wheel, free float64) float64 {
	return float64((1-free)*(c.Travel+c.Travel+w.Radius)) - c.Travel
}

// heading returns the way that a wheel rolls, in the body's frame, on a path that bends to the left by
// so many radians a metre. All circle one point, as with Ackermann's linkage, so none fights another.
func (c *chassis) heading(w *Wheel, bend float64) geom.Vec3 {
	if !w.Steers {
		return geom.Vec3{Z: 1}
	}
	return geom.Vec3{X: float64(bend * (w.Pos.Z - c.pivot)), Z: max(1-float64(bend*w.Pos.X), 0.1)}.Unit()
}

// Include implements bodies.Wheels.
func (c *chassis) Include(b *bodies.Body, box geom.Box) geom.Box {
	for i := range c.Wheels {
		from, to := c.ray(&c.Wheels[i])
		box = box.Include(b.World(from)).Include(b.World(to))
	}
	return box
}

// Roll implements bodies.Wheels.
func (c *chassis) Roll(inner *bodies.Forces) (standing bool) {
	var all [MaxWheels]tyre
	f, b := Forces{inner}, inner.Body
	up, tyres := b.Rot.Rotate(geom.Vec3{Y: 1}), all[:0]
	for i := range c.Wheels {
		w := &c.Wheels[i]
		from, to := c.ray(w)
		if ground, ok := inner.Ray(b.World(from), b.World(to)); ok && ground.Normal.Dot(up) > 0.3 {
			tyres = append(tyres, tyre{Wheel: w, ground: ground})
			if b.Asleep() && ground.Velocity.Len() > stirring {
				b.Wake()
			}
		}
	}
	if b.Asleep() {
		return len(tyres) > 0
	}
	pedals, driven := f.Driver()
	if len(tyres) < 3 && (pedals.Throttle != 0 || pedals.Steer != 0) {
		c.right(b, up)
	}
	if len(tyres) == 0 {
		return false
	}

	b.Vel.Y -= float64(f.Gravity() * f.Seconds())
	speed := 0.0
	for i := range tyres {
		speed += b.Vel.Sub(tyres[i].ground.Velocity).Dot(b.Rot.Rotate(geom.Vec3{Z: 1})) / float64(len(tyres))
	}
	bend := -pedals.Steer / max(c.TurnRadius, speed*speed/c.Cornering)
	for i := range tyres {
		t := &tyres[i]
		t.prepare(c, f, bend)
		t.motor = c.motor(t.Wheel, pedals.Throttle, speed, driven)
		t.motor.speed *= 1 - float64(bend*t.Pos.X) // as with a differential
		if t.Handbrake && pedals.Input.Buttons&c.Handbrake != 0 {
			t.motor, t.grip = locked, c.LockedGrip
		}
		t.grip = float64(t.grip * rigid.Traction(t.ground.Slippery))
	}
	for range passes {
		for i := range tyres {
			tyres[i].bear(b)
		}
		for i := range tyres {
			tyres[i].pull(b, float64(b.Mass*f.Seconds()))
		}
	}
	for i := range tyres {
		tyres[i].pushBack(b, b.Mass/float64(len(c.Wheels)))
	}
	return true
}

// motor is the speed that a wheel tries to roll at, and the least and the most by which it may accelerate the vehicle to that end.
type motor struct{ speed, least, most float64 }

var locked = motor{0, math.Inf(-1), math.Inf(1)}

func (c *chassis) motor(w *Wheel, throttle, speed float64, driven bool) motor {
	count := float64(len(c.Wheels))
	braking, coasting := c.Braking/count, c.Coasting/count
	switch {
	case !driven || throttle*speed < 0 && math.Abs(speed) > crawl || throttle == 0 && math.Abs(speed) <= crawl:
		return motor{0, -braking, braking}
	case throttle == 0:
		return motor{0, -coasting, coasting}
	case !w.Driven:
		return motor{}
	case throttle > 0:
		return motor{float64(throttle * c.TopSpeed), -c.Coasting / c.driven, c.Acceleration / c.driven}
	}
	return motor{float64(throttle * c.ReverseSpeed), -c.Acceleration / c.driven, c.Coasting / c.driven}
}

// right turns a vehicle that is past 60 degrees towards upright.
func (c *chassis) right(b *bodies.Body, up geom.Vec3) {
	if up.Y > 0.5 || c.Righting == 0 {
		return
	}
	axis := up.Cross(geom.Vec3{Y: 1})
	if ahead := b.Rot.Rotate(geom.Vec3{Z: 1}); up.Y < -0.7 { // on its roof, the easy way is sideways
		axis = ahead.Scale(math.Copysign(1, ahead.Dot(axis)+0.1))
	}
	axis = axis.Unit()
	b.Spin = b.Spin.Add(axis.Scale(max(c.Righting-b.Spin.Dot(axis), 0)))
}
