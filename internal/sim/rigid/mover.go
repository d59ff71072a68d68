package rigid

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/rigid/convex"
	"github.com/gaitnet/gait/level"
)

// motion is a linear and an angular part: a velocity and a spin, or a move and a turn.
type motion struct{ linear, angular vec }

// at returns the motion of the point at the end of an arm.
func (m *motion) at(arm vec) vec { return m.linear.Add(m.angular.Cross(arm)) }

// path is a steady motion over one step.
type path struct {
	motion
	centre vec
	// swing is the furthest that a turn of one radian moves the surface.
	swing float64
}

// whirl returns the furthest that the turn moves the surface.
func (p *path) whirl() float64 { return float64(p.angular.Len() * p.swing) }

// mover is a body, a character, a platform or the level, for the length of one step.
type mover struct {
	// vel is the velocity now, and start what it was before the step.
	vel, start motion
	// inverseMass is by axis, as a character cannot be pushed up or down.
	inverseMass    vec
	inverseInertia convex.Matrix
	// path is a prediction until the mover's island is solved.
	path path
	// pieces and box are as the step starts. swept holds them all along the path.
	pieces     []convex.Convex
	box, swept geom.Box
	inner      float64
	gravity    float64

	// At most one of these is set. A platform is a solid too.
	body      *Body
	character *Character
	solid     *level.Level
	// from and to are where a solid is before and after the step.
	from, to geom.Frame
	// belt and slippery are a solid's surface. oneWay is nil unless it is that.
	belt     vec
	slippery float64
	oneWay   *collide.Solid

	// awake is set if impulses move it in this step.
	awake bool
	// searched is set once all its pairs have been found.
	searched bool
	// suspect is set if it may have passed through something.
	suspect bool
	// touched is set if it has any contact, and carried if it relies on a character or a platform in motion.
	touched, carried bool

	// parent leads to the first mover of the island. From there, next and firstPair start lists of the rest.
	parent, next, firstPair int32
	// The first also notes whether the island touches anything that could hold it up, and how far it was from converging.
	anchored bool
	miss     float64
	// place is its index among the island's members.
	place int32
}

// moving reports whether a character or a platform goes anywhere, or is a conveyor.
func (m *mover) moving() bool {
	return m.start.linear != vec{} || m.start.angular != vec{} || m.belt != vec{}
}

// asleep reports whether it is a body that a touch would wake.
func (m *mover) asleep() bool { return m.body != nil && !m.awake && !m.body.Fixed && !m.body.Held }

// sweep sets the swept box from the path.
func (m *mover) sweep(margin float64) {
	m.swept = m.box
	stretch(&m.swept, m.path.linear, margin+convex.Min(m.path.whirl(), m.path.swing+m.path.swing))
}

// meets reports whether a body is to be tested against another mover.
func (m *mover) meets(other *mover) bool {
	b := m.body
	switch {
	case other.body != nil:
		return b.Layer&other.body.Mask != 0 && b.Mask&other.body.Layer != 0
	case other.character != nil:
		c := other.character
		return b.Layer != 0 && b.Mask&c.Layer != 0 && (b.Ignore != c.ID || c.ID == 0) && (c.On != b.ID || b.ID == 0)
	}
	return !b.Sensor
}

// blocks reports whether a body and another mover push each other.
func (m *mover) blocks(other *mover) bool { return !m.senses(other) && m.meets(other) }

func (m *mover) senses(other *mover) bool {
	return m.body.Sensor || other.body != nil && other.body.Sensor
}

// maxSpin is lower for what is not a ball, since contacts cannot follow a greater turn in one step.
func (m *mover) maxSpin(c *clock) float64 {
	const maxTurn = 1.5
	if m.path.swing < 1e-9 {
		return MaxSpin
	}
	return convex.Min(MaxSpin, maxTurn*float64(c.hz))
}

// wake lets impulses move a body.
func (m *mover) wake(c *clock) {
	var turn convex.Matrix
	turn.SetRotation(m.body.Rot)
	inverseMass := m.body.inverseMass()
	m.inverseInertia.SetTurned(&m.body.Shape.inverseInertia, &turn, inverseMass)
	m.awake, m.inverseMass, m.gravity = true, cube(inverseMass), convex.Clamp(float64(c.gravity*m.body.GravityScale)-m.body.Lift, -1e4, 1e4)
}
