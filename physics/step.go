package physics

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/mechanics/bodies"
	"github.com/gaitnet/gait/internal/sim/world"
)

// aroundOf returns the bodies that a step can reach, or nil for a spectator's or a prop's.
func aroundOf(s *gait.Step) (*bodies.Around, *world.Step) {
	step := world.Open((*world.Opaque[world.Step])(s))
	around, _ := step.Around.(*bodies.Around)
	return around, step
}

// Near returns the bodies whose surface is within a distance of the stepping character's, up to [MaxReach], nearest first.
// It leaves out those behind a wall. What the step does to them is predicted, and a command that refuses undoes it.
func Near(s *gait.Step, reach float64) (found []Body) {
	if around, step := aroundOf(s); around != nil {
		for _, b := range around.Near(step, reach) {
			found = append(found, Body{around, b.ID})
		}
	}
	return found
}

// Nearest returns the first of [Near] that is of the kind.
func (k *Kind) Nearest(s *gait.Step, reach float64) (Body, bool) {
	for _, b := range Near(s, reach) {
		if b.Is(k) {
			return b, true
		}
	}
	return Body{}, false
}

// Held returns the body that the stepping character holds.
func Held(s *gait.Step) (Body, bool) {
	if around, step := aroundOf(s); around != nil {
		if held, _ := bodies.TiedTo(around, step.Entity); held != nil {
			return Body{around, held.ID}, true
		}
	}
	return Body{}, false
}

// Ridden returns the body in which the stepping character has a seat.
func Ridden(s *gait.Step) (Body, bool) {
	if around, step := aroundOf(s); around != nil {
		if _, ridden := bodies.TiedTo(around, step.Entity); ridden != nil {
			return Body{around, ridden.ID}, true
		}
	}
	return Body{}, false
}

// Throw spawns a body of the kind from a step, such as a grenade. It leaves at once on the player's screen, starts on the
// character's side of any wall, and passes through the character until it is clear. A step can throw four.
// It reports false, and does nothing, past that or if a number is not finite.
func (k *Kind) Throw(s *gait.Step, at State) bool {
	around, step := aroundOf(s)
	return around != nil && at.check() == nil && around.Throw(step, k.decl.Spec, at.exact())
}
