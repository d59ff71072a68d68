package rigid

import (
	"math"

	"github.com/gaitnet/gait/internal/sim/rigid/convex"
)

// constraint is a manifold, made ready to solve.
//
// It works at the middle of the patch, on two groups of three rows. The press rows are the speed along
// the normal and the spins about the two tangents, from which each point's speed follows. The rub rows
// are the speeds along the tangents and the spin about the normal, on which friction acts.
type constraint struct {
	a, b       *mover
	velA, velB *motion
	// belt is what velB points to on a conveyor.
	belt       motion
	armA, armB vec
	// normal, u and v are the axes.
	normal, u, v vec
	// These say how the rows' speeds answer to impulses. coupling takes press impulses to rub speeds.
	press, rub, coupling convex.Matrix
	slideMass, twistMass float64
	friction, bounce     float64
	// most is the greatest impulse at a point.
	most float64
	// commotion is the square of the speed between the two before the step.
	commotion float64

	count   int
	impulse impulses
	points  [4]contactPoint
	// last is the impulse after the iteration before.
	last     impulses
	manifold *manifold
}

// impulses are those of one substep.
type impulses struct {
	points [4]float64
	rub    vec
}

type contactPoint struct {
	// The point's speed is the product of row and the press speeds, which a unit impulse here changes by response.
	row, response vec
	mass          float64
	// target is the least speed at which it may part.
	target float64
	// lever is the distance from the middle.
	lever float64
	gap   float64
	// rebound is the speed at which it parts if it is hit.
	rebound float64
	// total is the sum of its impulses in the substeps so far.
	total float64
}

func (c *constraint) prepare(a, b *mover, m *manifold, h float64) {
	c.a, c.b, c.velA, c.velB, c.manifold = a, b, &a.vel, &b.vel, m
	c.normal, c.count, c.impulse, c.last = m.normal, m.count, impulses{}, impulses{}
	c.u = convex.Perpendicular(c.normal)
	c.v = c.normal.Cross(c.u)
	c.armA = m.middle()
	c.armB = c.armA.Add(m.offset)
	c.setResponses()
	if b.solid != nil {
		c.revolve(h / 2)
		if b.belt != (vec{}) {
			c.meetConveyor()
		}
	}
	press, slide := c.speeds()
	c.commotion = float64(press.X*press.X) + slide.Dot(slide)
	for i := range c.count {
		p, offset := &c.points[i], m.points[i].At.Sub(c.armA)
		p.row = vec{X: 1, Y: offset.Dot(c.v), Z: -offset.Dot(c.u)}
		p.response = c.press.Apply(p.row)
		p.mass = 1 / (p.row.Dot(p.response) + 1e-15)
		p.lever = math.Sqrt(float64(p.row.Y*p.row.Y) + float64(p.row.Z*p.row.Z))
		p.gap, p.rebound, p.total = m.points[i].Gap, 0, 0
		p.aim(1 / h)
	}
	// One mass for both tangents keeps friction opposite to the slide.
	c.slideMass = 1 / convex.Max(convex.Max(c.rub.X.X, c.rub.Y.Y)+math.Abs(c.rub.X.Y), 1e-12)
	c.twistMass = 1 / convex.Max(c.rub.Z.Z, 1e-20)

	c.friction, c.bounce, c.most = convex.Clamp(a.body.Friction, 0, 1e3), convex.Clamp(a.body.Bounce, 0, 1), 1e100
	switch {
	case b.body != nil:
		c.friction = math.Sqrt(c.friction * convex.Clamp(b.body.Friction, 0, 1e3))
		c.bounce = convex.Max(c.bounce, convex.Clamp(b.body.Bounce, 0, 1))
	case b.character != nil:
		c.friction, c.most = 0, c.strength(press.X)
	case b.slippery != 0:
		c.friction = float64(c.friction * Traction(b.slippery))
	}
	if c.bounce > 0 {
		c.planBounce(press, h)
	}
}

// middle returns where friction acts: among the points that are nearest to touching.
func (m *manifold) middle() vec {
	const fade = 0.004
	least := m.least()
	var sum vec
	total := 0.0
	for i := range m.count {
		above := (m.points[i].Gap - least) / fade
		weight := 1 / (1 + float64(above*above))
		sum, total = sum.Add(m.points[i].At.Scale(weight)), total+weight
	}
	return sum.Scale(1 / total)
}

// strength bounds a character's impulse. It cannot always give way, and
// would otherwise squeeze a trapped body without limit, or be flung off one that it lands on.
func (c *constraint) strength(speed float64) float64 {
	mass := 0.0
	if c.a.awake {
		mass = 4 / c.a.inverseMass.X
	}
	if c.b.awake {
		mass += float64(2*c.normal.Ground().Len()) / c.b.inverseMass.X
	}
	return mass * (math.Abs(speed) + 1)
}

func (c *constraint) setResponses() {
	c.press, c.rub, c.coupling = convex.Matrix{}, convex.Matrix{}, convex.Matrix{}
	c.addResponses(c.a, c.armA)
	c.addResponses(c.b, c.armB)
	c.press.Y.X, c.press.Z.X, c.press.Z.Y = c.press.X.Y, c.press.X.Z, c.press.Y.Z
	c.rub.Y.X, c.rub.Z.X, c.rub.Z.Y = c.rub.X.Y, c.rub.X.Z, c.rub.Y.Z
}

func (c *constraint) addResponses(m *mover, arm vec) {
	if !m.awake {
		return
	}
	n, u, v := c.normal, c.u, c.v
	if m.character != nil { // it has no friction, and does not turn
		c.press.X.X += times(m.inverseMass, n).Dot(n)
		return
	}
	mass, inertia := m.inverseMass.X, &m.inverseInertia
	armN, armU, armV := arm.Cross(n), arm.Cross(u), arm.Cross(v)
	x, y, z := inertia.Apply(armN), inertia.Apply(u), inertia.Apply(v)
	c.press.X = c.press.X.Add(vec{X: mass + x.Dot(armN), Y: x.Dot(u), Z: x.Dot(v)})
	c.press.Y.Y, c.press.Y.Z, c.press.Z.Z = c.press.Y.Y+y.Dot(u), c.press.Y.Z+y.Dot(v), c.press.Z.Z+z.Dot(v)
	c.coupling.X = c.coupling.X.Add(vec{X: x.Dot(armU), Y: y.Dot(armU), Z: z.Dot(armU)})
	c.coupling.Y = c.coupling.Y.Add(vec{X: x.Dot(armV), Y: y.Dot(armV), Z: z.Dot(armV)})
	c.coupling.Z = c.coupling.Z.Add(vec{X: x.Dot(n), Y: y.Dot(n), Z: z.Dot(n)})
	x, y, z = inertia.Apply(armU), inertia.Apply(armV), inertia.Apply(n)
	c.rub.X = c.rub.X.Add(vec{X: mass + x.Dot(armU), Y: x.Dot(armV), Z: x.Dot(n)})
	c.rub.Y.Y, c.rub.Y.Z, c.rub.Z.Z = c.rub.Y.Y+mass+y.Dot(armV), c.rub.Y.Z+y.Dot(n), c.rub.Z.Z+z.Dot(n)
}

// planBounce works out how fast each point would hit, since the solver slows it before it touches.
func (c *constraint) planBounce(press vec, h float64) {
	const leastSpeed = 0.5 // a slower hit does not bounce
	pull := float64((c.a.falling() - c.b.falling()) * c.normal.Y)
	// A velocity lags half a substep behind its position.
	lag := float64(pull * h / 2)
	for i := range c.count {
		p := &c.points[i]
		closing := lag - p.row.Dot(press)
		square := float64(closing*closing) + float64(2*pull*convex.Max(p.gap, 0))
		if square > leastSpeed*leastSpeed && (closing > 0 || p.gap > skin) {
			p.rebound = float64(c.bounce*math.Sqrt(square)) + lag
		}
	}
}

// falling returns the gravity on a mover that is in flight.
func (m *mover) falling() float64 {
	if math.Abs(m.start.linear.Y) < 0.01 {
		return 0
	}
	return m.gravity
}
