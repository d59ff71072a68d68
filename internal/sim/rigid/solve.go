package rigid

import (
	"math"

	"github.com/gaitnet/gait/internal/sim/rigid/convex"
)

// This file is most of a step's time. It repeats a few lines rather than make calls, which are slow in WebAssembly.

// speeds returns the speeds of the press rows, and of the slide.
func (c *constraint) speeds() (press, slide vec) { return c.speedsOf(c.velA, c.velB) }

func (c *constraint) speedsOf(a, b *motion) (press, slide vec) {
	vel, spin := a.at(c.armA).Sub(b.at(c.armB)), a.angular.Sub(b.angular)
	return vec{X: vel.Dot(c.normal), Y: spin.Dot(c.u), Z: spin.Dot(c.v)}, vec{X: vel.Dot(c.u), Y: vel.Dot(c.v)}
}

// solve makes one pass over the rows. It returns about the square of the change in speed.
func (c *constraint) solve() float64 {
	a, b := c.velA, c.velB
	vel := a.linear.Add(a.angular.Cross(c.armA)).Sub(b.linear).Sub(b.angular.Cross(c.armB))
	spin := a.angular.Sub(b.angular)
	press := vec{X: vel.Dot(c.normal), Y: spin.Dot(c.u), Z: spin.Dot(c.v)}
	was, rub := press, vec{X: vel.Dot(c.u), Y: vel.Dot(c.v), Z: spin.Dot(c.normal)}
	var pressed vec
	var load, leverage float64
	for i := range c.count {
		p, impulse := &c.points[i&3], &c.impulse.points[i&3]
		speed := press.X + float64(p.row.Y*press.Y) + float64(p.row.Z*press.Z)
		next := convex.Clamp(*impulse+float64((p.target-speed)*p.mass), 0, c.most)
		change := next - *impulse
		*impulse = next
		press, pressed = press.Add(p.response.Scale(change)), pressed.Add(p.row.Scale(change))
		load, leverage = load+next, leverage+float64(next*p.lever)
	}
	old := &c.impulse.rub
	if load == 0 && pressed.X == 0 && *old == (vec{}) {
		return 0
	}

	rub = rub.Add(c.coupling.Apply(pressed))
	slideX, slideY := old.X-float64(rub.X*c.slideMass), old.Y-float64(rub.Y*c.slideMass)
	if most, square := c.friction*load, float64(slideX*slideX)+float64(slideY*slideY); square > most*most {
		kept := most / math.Sqrt(square)
		slideX, slideY = float64(slideX*kept), float64(slideY*kept)
	}
	x, y := slideX-old.X, slideY-old.Y
	twist := old.Z - float64((rub.Z+float64(c.rub.Z.X*x)+float64(c.rub.Z.Y*y))*c.twistMass)
	most := float64(c.friction * leverage)
	twist = convex.Clamp(twist, -most, most)
	rubbed := vec{X: x, Y: y, Z: twist - old.Z}
	*old = vec{X: slideX, Y: slideY, Z: twist}

	// Twice the energy of the change, over the mass at the middle.
	change := float64((pressed.Dot(press.Sub(was)) + times(rubbed, rubbed).Dot(vec{X: c.rub.X.X, Y: c.rub.Y.Y, Z: c.rub.Z.Z})) * c.press.X.X)
	c.apply(pressed, rubbed)
	return change
}

// apply applies impulses to the rows.
func (c *constraint) apply(press, rub vec) {
	push := c.normal.Scale(press.X).Add(c.u.Scale(rub.X)).Add(c.v.Scale(rub.Y))
	twist := c.normal.Scale(rub.Z).Add(c.u.Scale(press.Y)).Add(c.v.Scale(press.Z))
	if m, vel := c.a, c.velA; m.awake {
		vel.linear = vel.linear.Add(times(m.inverseMass, push))
		vel.angular = vel.angular.Add(m.inverseInertia.Apply(c.armA.Cross(push).Add(twist)))
	}
	if m, vel := c.b, c.velB; m.awake {
		vel.linear = vel.linear.Sub(times(m.inverseMass, push))
		vel.angular = vel.angular.Sub(m.inverseInertia.Apply(c.armB.Cross(push).Add(twist)))
	}
}

// aim lets a point close its gap in a time, and no more.
func (p *contactPoint) aim(inverseTime float64) {
	p.target = 0
	if p.gap > skin {
		p.target = -p.gap * inverseTime
	}
}

// advance follows the gaps through a substep, and adds up the impulses.
func (c *constraint) advance(h, inverseH float64) {
	a, b := c.velA, c.velB
	vel := a.linear.Add(a.angular.Cross(c.armA)).Sub(b.linear).Sub(b.angular.Cross(c.armB))
	spin := a.angular.Sub(b.angular)
	opened := vec{X: vel.Dot(c.normal), Y: spin.Dot(c.u), Z: spin.Dot(c.v)}.Scale(h)
	for i := range c.count {
		p := &c.points[i&3]
		p.gap, p.total = p.gap+p.row.Dot(opened), p.total+c.impulse.points[i&3]
		p.aim(inverseH)
	}
	if c.b.solid != nil {
		c.revolve(h)
	}
}

// revolve takes the patch round with a turntable, or what rides on it would spiral outwards.
func (c *constraint) revolve(time float64) {
	c.armB = c.armB.Add(c.b.vel.angular.Cross(c.armB).Scale(time))
}
