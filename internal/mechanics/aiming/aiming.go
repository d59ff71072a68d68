// Package aiming ties a weapon's aim to its shooter's look, and keeps the seed of secret spread.
//
// The room does not ask whether a shooter was looking along its aim. It could not tell an honest flick between two
// inputs, or a lost input, from a lie, and a cheat can send any look. It turns the shooter instead, and sees that others are shown the turn.
package aiming

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
)

// NotLooking refuses a shot that is aimed where its player is not looking.
const NotLooking world.Refusal = "not looking"

// Declared stands for the mechanic in a game's rules.
type Declared struct {
	// within is how far each weapon's aim may be from the look, in radians, by the place of its command.
	within map[int]float64
}

// Require ties a command that has an Aim to the look. Call it within [world.Rules.Declare].
func Require(r *world.Rules, command int, within float64) {
	d := world.Use[Declared](r)
	if d.within == nil {
		d.within = map[int]float64{}
	}
	d.within[command] = within
}

// Turn has the stepping character look along its call's aim.
func Turn(s *world.Step) {
	look := upright(s.Call.Aimed)
	s.Input.Yaw, s.Input.Pitch = geom.WrapAngle(look.Yaw-s.Body.Turn), look.Pitch
}

// upright returns the same direction with no more pitch than straight up or down. Or a cheat could shoot backwards over its head.
func upright(l world.Look) world.Look {
	if math.Abs(l.Pitch) <= math.Pi/2 {
		return l
	}
	return world.Look{Yaw: geom.WrapAngle(l.Yaw + math.Pi), Pitch: geom.WrapAngle(math.Pi - l.Pitch)}
}
